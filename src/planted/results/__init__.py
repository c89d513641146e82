"""A study's tables and provenance: writing, loading and replaying them."""
