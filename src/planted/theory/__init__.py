"""Thresholds, finite-n predictions and degree-profile geometry: parameters in, numbers out."""
