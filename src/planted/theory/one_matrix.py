"""The threshold of the best spectral algorithm that uses one matrix.

Theorem 1.7 of the two-matrix paper says that it exceeds t_c, and gives no value. One matrix reaches exactly
the profile weights w = (z_0, z_1, −y·z_0, −y·z_1), so with K_i(w) = Σ θ_i (e^w − 1),

    1/t_one = max over y, ξ, z of −[ξ·K_0(−(1−ξ)w) + (1−ξ)·K_1(ξw)].
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from planted.arrays import Floats
from planted.errors import InputError
from planted.theory.divergence import chernoff_point
from planted.theory.parameters import Blocks
from planted.theory.profiles import block_ys, critical_t, mean_profiles
from planted.theory.small import first_best


class OneMatrix(NamedTuple):
    """Put a vertex in community 0 where A(y)·z exceeds `threshold`·t·log n; this succeeds for t above `t`."""

    t: float
    y: float
    z: Floats
    threshold: float


def one_matrix_threshold(model: Blocks) -> float:
    """t_one: some spectral algorithm on one matrix recovers the communities, as n grows, where t exceeds it.

    Args:
        model: a censored model of two communities. Its own n and t play no part.

    Returns:
        t_one, which is at least `critical_t`, and equals it where one matrix loses nothing.

    >>> import planted
    >>> round(one_matrix_threshold(planted.CSBM(n=1000, rho=0.5, t=1, p1=0.9, p2=0.1, q=0.5)), 4)
    11.9782
    """
    if model.k != 2:
        raise InputError(f"the one-matrix threshold is defined for two communities, not {model.k}")
    return best_one_matrix(model).t if len(block_ys(model)) > 1 and model.censored else critical_t(model)


def best_one_matrix(model: Blocks, y: float | None = None) -> OneMatrix:
    """The constants that attain t_one, or the best ones for a given y. They depend on neither n nor t."""
    # What a block contributes falls away on both sides of its own y, so the best y lies between the two.
    ys = block_ys(model) if y is None else [y]
    return _search(tuple(mean_profiles(model).ravel().tolist()), ys[0], ys[-1])


@lru_cache(maxsize=4096)
def _search(means: tuple[float, ...], low: float, high: float) -> OneMatrix:
    theta = np.reshape(means, (2, 2, 2))  # community, present or absent, block
    y = low
    if low < high:
        ys: Floats = np.geomspace(low, high, 33)
        heights = np.pad(_best_weights(theta, ys)[0], 1)
        peaks = np.flatnonzero((heights[1:-1] >= heights[:-2]) & (heights[1:-1] > heights[2:]))
        centres, step = ys[peaks], math.log(high / low) / 32
        for _ in range(3):
            ys = centres[:, None] * np.exp(np.linspace(-step, step, 33))
            heights = _best_weights(theta, ys.ravel())[0].reshape(ys.shape)
            centres = np.array([row[first_best(h, 1e-13)] for row, h in zip(ys, heights, strict=True)])
            step /= 16
        y = float(f"{centres[first_best(heights.max(axis=1), 1e-9)]:.9g}")
    height, z, threshold = _best_weights(theta, np.array([y]))
    return OneMatrix(1 / height.item() if height > 0 else math.inf, y, z[:, 0], threshold.item())


def _best_weights(theta: Floats, ys: Floats) -> tuple[Floats, Floats, Floats]:
    """The maximum over ξ and z, with its z and threshold, for each y, by Newton's method."""
    values = np.array([np.ones_like(ys), -ys])[:, None]
    start = min(max(chernoff_point(theta[1].ravel(), theta[0].ravel())[0], 0.05), 0.95)
    xi = np.full_like(ys, 1 - start)
    theta = theta[..., None]
    # Start from the least-squares fit to w* at the profile where the communities meet.
    meeting = theta[0] ** xi * theta[1] ** (1 - xi) * values
    z = (meeting * np.log(theta[0] / theta[1])).sum(axis=0) / (meeting * values).sum(axis=0)
    reach = 1 / np.maximum(1, ys)
    for _ in range(200):
        w = values * z
        rises = theta * np.expm1(np.array([xi - 1, xi])[:, None, None] * w)
        K0, K1 = rises.sum(axis=(1, 2))
        first = (theta + rises) * values
        (slope0, slope1), (bend0, bend1) = first.sum(axis=1), (first * values).sum(axis=1)
        bend = (1 - xi) * bend0 + xi * bend1
        step_z = (slope0 - slope1) / bend
        slope_xi = K1 - K0 - (z * (xi * slope0 + (1 - xi) * slope1)).sum(axis=0)
        bend_xi = (z * z * (xi * bend0 + (1 - xi) * bend1)).sum(axis=0) + 1e-300
        step_xi = np.clip(slope_xi / bend_xi, -xi / 2, (1 - xi) / 2)
        if np.all(np.maximum(np.abs(step_z), np.abs(step_xi * z)) <= 1e-9 * reach):
            break
        z, xi = z + np.clip(step_z, -2 * reach, 2 * reach), xi + step_xi
    return -(xi * K0 + (1 - xi) * K1), z, K1 - K0
