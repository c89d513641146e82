"""Mean degree profiles, and the weights that tell communities apart best."""

import math

import numpy as np

from planted.arrays import Floats
from planted.errors import InputError
from planted.theory.divergence import chernoff_point, closest
from planted.theory.parameters import Blocks


def chances(model: Blocks) -> Floats:
    """(3, k, k): the probabilities that a pair is present, absent and censored."""
    alpha, P = model.alpha, model.P
    return np.array([alpha * P, alpha * (1 - P), np.full_like(P, 1 - alpha)])


def meeting_chances(model: Blocks, pair: tuple[int, int]) -> tuple[float, Floats]:
    """ξ, and the chances (3, k) of the vertex that is hardest to place in one community of the pair."""
    first, second = (chances(model)[:, i] for i in pair)
    xi, _ = chernoff_point(*((law[:2] * model.sizes).ravel().tolist() for law in (first, second)))
    xi = min(max(xi, 0.1), 0.9)  # it runs to 0 or 1 at the edges of a grid
    meeting = first**xi * second ** (1 - xi)
    return xi, meeting / np.maximum(meeting.sum(axis=0), 1e-300)


def mean_profiles(model: Blocks) -> Floats:
    """θ_i = (ρ_r P_ri for each r, ρ_r (1−P_ri) for each r), a row per community."""
    if not model.censored:
        raise InputError("an uncensored model has no t and no absent pairs; its threshold is signal = 1")
    return np.hstack([model.shares * model.P, model.shares * (1 - model.P)])


def critical_t(model: Blocks) -> float:
    """t_c = 1/min Δ₊(θ_i, θ_j), the threshold of exact recovery; infinite if two communities are alike."""
    divergence = closest(mean_profiles(model).tolist())
    return 1 / divergence if divergence else math.inf


def optimal_weights(model: Blocks) -> Floats:
    """w* = (log P_r0/P_r1 for each r, log (1−P_r0)/(1−P_r1) for each r), for P strictly inside (0, 1)."""
    theta = mean_profiles(model)
    return np.asarray(np.log(theta[0] / theta[1]))


def optimal_y(p: float, q: float) -> float:
    """y(p, q) = log((1−q)/(1−p)) / log(p/q): equation (2.2) of the dense-subgraph paper.

    >>> round(optimal_y(0.8, 0.2), 12), round(optimal_y(0.65, 0.4), 6)
    (1.0, 1.110171)
    """
    if not (0 < p < 1 and 0 < q < 1):
        raise InputError(f"y(p, q) needs p and q strictly between 0 and 1, not {p:g} and {q:g}")
    p, q = max(p, q), min(p, q)
    return math.log1p((p - q) / (1 - p)) / math.log1p((p - q) / q) if p > q else p / (1 - p)


def block_ys(model: Blocks) -> list[float]:
    """The y that weighs the pairs into community r correctly, for each two communities that r separates."""
    rows = model.P.tolist()
    return sorted({optimal_y(p, q) for row in rows for p in row for q in row if 0 < q < p < 1})
