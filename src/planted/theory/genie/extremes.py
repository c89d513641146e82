"""The chance that the least of some scores does not beat the greatest of some others."""

import math

import numpy as np
import scipy

from planted.arrays import Floats
from planted.theory.genie.counts import reweighted, trinomial
from planted.theory.pairs import Statuses

TIE = 1e-9  # log-likelihoods this close are equal
ACCURACY = 1e-6  # relative to the chance

# Tanh-sinh quadrature on (0, 1), which resolves a peak at either end.
_STEPS = np.linspace(-2.5, 2.5, 41)
_NODES = 1 / (1 + np.exp(-np.pi * np.sinh(_STEPS)))
_WEIGHTS = np.cosh(_STEPS) * _NODES * (1 - _NODES)
_WEIGHTS /= _WEIGHTS.sum()
_COMMON, _COMMON_WEIGHTS = np.polynomial.hermite_e.hermegauss(16)  # for a standard normal variable


def counts_outscored(
    laws: Statuses, weights: Floats, pairs: tuple[int, int], scores: tuple[int, int]
) -> float:
    """For `scores` (inside, elsewhere), each a sum of `weights` over so many `pairs`. Ties fall at random."""
    K, others = scores
    neglect = ACCURACY / (K * others)
    inside, inside_masses = _contested(laws, 0, weights, pairs[0], neglect)
    outside, outside_masses = _contested(laws, 1, weights, pairs[1], neglect)

    # Only the overlap of the two supports needs to be put in order.
    low, high = inside <= outside.max() + TIE, outside >= inside.min() - TIE
    if not low.any():
        return 0.0
    values = np.concatenate([inside[low], outside[high]])
    order = values.argsort()
    atom = np.empty_like(order)
    atom[order] = (np.diff(values[order], prepend=-np.inf) > TIE).cumsum() - 1
    split, atoms = np.count_nonzero(low), atom[order[-1]] + 1
    at_inside = np.bincount(atom[:split], inside_masses[low], atoms)
    at_outside = np.bincount(atom[split:], outside_masses[high], atoms)
    below = np.append(0, at_inside.cumsum())
    above = np.append(at_outside[::-1].cumsum()[::-1], 0)

    some_below, some_above = _some(below, K), _some(above, others)
    least = np.diff(some_below)  # the law of the least score inside
    losses = (some_above[:-1] + some_above[1:]) / 2
    # A tie of two is lost half of the time. Where more may tie, spread the atom evenly over (0, 1), and
    # average over where the least score falls.
    crowded = np.minimum(K * at_inside + others * at_outside, 1)
    tied = np.flatnonzero(-least * np.diff(some_above) * crowded > ACCURACY / 10 * (least @ losses))
    levels = some_below[tied, None] + least[tied, None] * _NODES
    place = (_some(levels, 1 / K) - below[tied, None]) / at_inside[tied, None]
    losses[tied] = _some(above[tied, None] - at_outside[tied, None] * place.clip(0, 1), others) @ _WEIGHTS
    return float(least @ losses)


def normals_outscored(mu: float, K: int, others: int) -> float:
    """For the row sums of a symmetric K×K matrix of N(μ, 1), against `others` sums of K entries N(0, 1).

    Two rows share one entry, so their sums are exactly a common N(0, 1) plus independent N((K−1)μ, K−2).
    """
    if K == 1:
        return 1 - 0.5**others
    z, step = np.linspace(-40, 10, 801, retstep=True)  # further out, no float is left
    least = K * np.exp((K - 1) * scipy.special.log_ndtr(-z) - z * z / 2) / math.sqrt(2 * math.pi)
    scores = (K - 1) * mu + math.sqrt(K - 2) * z + _COMMON[:, None]
    losses = -np.expm1(others * scipy.special.log_ndtr(scores / math.sqrt(K)))
    return float(_COMMON_WEIGHTS @ losses @ least * step / _COMMON_WEIGHTS.sum())


def _contested(
    laws: Statuses, side: int, weights: Floats, pairs: int, neglect: float
) -> tuple[Floats, Floats]:
    """The scores of one side that could be confused with the other's, and their probabilities.

    However rare a confusion is, it happens at the counts that are typical of √(P·Q), so those are listed.
    """
    meeting = np.maximum(np.sqrt(laws.inside * laws.elsewhere), np.minimum(laws[side], 0.1 / max(pairs, 1)))
    meeting /= meeting.sum()
    counts, masses = trinomial(pairs, meeting, neglect)
    return weights @ counts, reweighted(counts, masses, meeting, laws[side])


def _some(chance: Floats, count: float) -> Floats:
    """1 − (1 − chance)^count."""
    return np.asarray(-np.expm1(count * np.log1p(-np.minimum(chance, 1 - 1e-15))))
