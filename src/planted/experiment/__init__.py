"""Trials, stopping, the store and summaries."""
