"""The observed graph, and sampling it from a model."""
