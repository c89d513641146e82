"""Thresholds, finite-n predictions and degree-profile geometry: parameters in, numbers out."""

from planted.theory import geometry
from planted.theory.divergence import chernoff_hellinger, delta_plus, f
from planted.theory.genie.prediction import half_success_signal, predicted_failure, predicted_success
from planted.theory.one_matrix import one_matrix_threshold
from planted.theory.profiles import critical_t, optimal_weights, optimal_y

__all__ = [
    "chernoff_hellinger",
    "critical_t",
    "delta_plus",
    "f",
    "geometry",
    "half_success_signal",
    "one_matrix_threshold",
    "optimal_weights",
    "optimal_y",
    "predicted_failure",
    "predicted_success",
]
