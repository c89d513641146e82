"""Mean degree profiles, and the weights that tell communities apart best."""

import math

import numpy as np

from planted.arrays import Floats
from planted.errors import InputError
from planted.theory.divergence import chernoff_point, closest
from planted.theory.parameters import Blocks


def chances(model: Blocks) -> Floats:
    """(3, k, k): the probabilities that a pair is present, absent and censored."""
    (present, absent), P = model.revealed, model.P
    return np.array([present * P, absent * (1 - P), 1 - absent - (present - absent) * P])


def meeting_chances(model: Blocks, pair: tuple[int, int]) -> tuple[float, Floats]:
    """ξ, and the chances (3, k) of the vertex that is hardest to place in one community of the pair."""
    first, second = (chances(model)[:, i] for i in pair)
    xi, _ = chernoff_point(*((law[:2] * model.sizes).ravel().tolist() for law in (first, second)))
    xi = min(max(xi, 0.1), 0.9)  # it runs to 0 or 1 at the edges of a grid
    meeting = first**xi * second ** (1 - xi)
    return xi, meeting / np.maximum(meeting.sum(axis=0), 1e-300)


def mean_profiles(model: Blocks) -> Floats:
    """θ_i = (ρ_r P_ri for each r, ρ_r (1−P_ri) for each r), a row per community, in units of t·log n.

    If t_present and t_absent differ, t is the larger, and the other half of θ shrinks in proportion.
    """
    if not model.censored:
        raise InputError("an uncensored model has no t and no absent pairs; its threshold is signal = 1")
    most = max(model.revealed)
    present, absent = (chance / most if most else 1 for chance in model.revealed)
    return np.hstack([model.shares * model.P * present, model.shares * (1 - model.P) * absent])


def critical_t(model: Blocks) -> float:
    """t_c = 1/min Δ₊(θ_i, θ_j): exact recovery is possible, as n grows, where t exceeds it.

    Args:
        model: a censored model. Its own n and t play no part.

    Returns:
        t_c, which is infinite if two communities are alike. If t_present and t_absent differ, it is the
        critical value of the larger, with their ratio kept.

    >>> import planted
    >>> round(critical_t(planted.CSBM(n=1000, rho=0.5, t=1, p1=0.9, p2=0.1, q=0.5)), 4)
    9.4721
    """
    divergence = closest(mean_profiles(model))
    return 1 / divergence if divergence else math.inf


def optimal_weights(model: Blocks) -> Floats:
    """w*: the weights of a vertex's counts that best tell community 0 from community 1.

    Args:
        model: a censored model whose probabilities lie strictly between 0 and 1.

    Returns:
        log(P_r0/P_r1) for a present pair into each community r, then the same of 1−P for an absent one.

    >>> import planted
    >>> optimal_weights(planted.CSBM(n=1000, rho=0.5, t=1, p1=0.8, p2=0.8, q=0.2)).round(3).tolist()
    [1.386, -1.386, -1.386, 1.386]
    """
    theta = mean_profiles(model)
    return np.asarray(np.log(theta[0] / theta[1]))


def optimal_y(p: float, q: float) -> float:
    """y(p, q) = log((1−q)/(1−p)) / log(p/q): equation (2.2) of the dense-subgraph paper.

    Args:
        p, q: the edge probabilities inside the planted set and elsewhere, strictly between 0 and 1.

    Returns:
        The y for which the count (present − y·absent) inside a set orders sets as their likelihood does.

    >>> round(optimal_y(0.8, 0.2), 12), round(optimal_y(0.65, 0.4), 6)
    (1.0, 1.110171)
    """
    if not (0 < p < 1 and 0 < q < 1):
        raise InputError(f"y(p, q) needs p and q strictly between 0 and 1, not {p:g} and {q:g}")
    p, q = max(p, q), min(p, q)
    return math.log1p((p - q) / (1 - p)) / math.log1p((p - q) / q) if p > q else p / (1 - p)


def block_ys(model: Blocks) -> list[float]:
    """The y that weighs the pairs into community r correctly, for each two communities that r separates."""
    rows = [set(row) for row in model.P.tolist()]
    return sorted({optimal_y(p, q) for row in rows for p in row for q in row if 0 < q < p < 1})
