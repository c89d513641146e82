"""The papers' spectral algorithms."""

from planted.estimators.spectral.algorithms import SpectralOne, SpectralTwo, TunedOne, TunedTwo
from planted.estimators.spectral.reduced import SpectralReduced

__all__ = ["SpectralOne", "SpectralReduced", "SpectralTwo", "TunedOne", "TunedTwo"]
