"""Dividing a run into jobs, and running them."""
