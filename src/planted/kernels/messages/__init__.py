"""Belief propagation, and its approximation for dense graphs."""

from planted.kernels import on_first_use

__getattr__ = on_first_use(__name__)
