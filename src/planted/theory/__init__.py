"""Thresholds, finite-n predictions and degree-profile geometry: parameters in, numbers out."""

from planted.theory.divergence import chernoff_hellinger, delta_plus, f
from planted.theory.one_matrix import one_matrix_threshold
from planted.theory.profiles import critical_t, optimal_weights, optimal_y

__all__ = [
    "chernoff_hellinger",
    "critical_t",
    "delta_plus",
    "f",
    "one_matrix_threshold",
    "optimal_weights",
    "optimal_y",
]
