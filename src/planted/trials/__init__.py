"""One trial, and how many to run."""
