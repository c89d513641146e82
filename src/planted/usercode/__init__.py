"""The user's own functions: finding them, calling them reproducibly, and noting all that they depend on."""
