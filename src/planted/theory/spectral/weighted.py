"""The plan for a planted set in a weighted graph, inside which entries are μ standard deviations higher."""

import math

import numpy as np

from planted.theory.genie.extremes import normals_outscored
from planted.theory.spectral.constants import Encoding, Plan
from planted.theory.spectral.spectrum import LOST


def plan(n: int, K: int, mu: float) -> Plan:
    """The K largest entries of the top eigenvector.

    A share n/(Kμ)² of that vector's energy is noise, so its entries are the genie's scores for a weaker μ.
    """
    radius = n / (K * mu) ** 2 if mu else math.inf
    weaker = mu * math.sqrt(max(1 - radius, 0))
    constants = {
        "radius": min(radius, LOST),
        "exponent": K * weaker**2 / 8,
        "predicted_spectral": round(max(1 - normals_outscored(weaker, K, n - K), 0), 6),
    }
    top = Encoding(1.0, 0.0, np.array([K * mu]), np.array([[1 / math.sqrt(K), 0]]), np.ones((1, 1)))
    return Plan((top,) if mu else (), np.zeros(1), constants)
