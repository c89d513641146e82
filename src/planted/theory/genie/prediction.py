"""The chance of exact recovery at the model's own n.

It is the genie's chance, with the scores of different vertices taken as independent. Each score has its exact
law, and ties are broken at random.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations

import numpy as np

from planted.arrays import Floats
from planted.errors import InputError
from planted.theory.genie.counts import trinomial
from planted.theory.parameters import Blocks
from planted.theory.profiles import chances, meeting_chances

NEGLECTED = 1e-7  # the mean number of vertices in a tail that is left out
TIE = 1e-9  # log-likelihoods this close are equal
POINTS = 2**15  # of the quadrature for k ≥ 3

# Tanh-sinh quadrature on (0, 1), which resolves a peak at either end.
_STEPS = np.linspace(-2.5, 2.5, 41)
_NODES = 1 / (1 + np.exp(-np.pi * np.sinh(_STEPS)))
_WEIGHTS = np.cosh(_STEPS) * _NODES * (1 - _NODES)
_WEIGHTS /= _WEIGHTS.sum()


@lru_cache(maxsize=2**14)
def predicted_success(model: Blocks) -> float:
    """The probability, to six decimals, that the genie classifies every vertex correctly."""
    if model.planted:
        return round(_planted(model), 6)
    errors = _errors_of_two(model) if model.k == 2 else _errors_of_many(model)
    return round(math.exp(model.n * math.log1p(-min(float(model.shares @ errors), 1 - 1e-9))), 6)


def half_success_signal(family: Callable[[float], Blocks], low: float, high: float) -> float:
    """The signal at which predicted success is 1/2, as the family's parameter goes from `low` to `high`."""
    if not predicted_success(family(low)) < 0.5 <= predicted_success(family(high)):
        raise InputError(f"predicted success does not rise through 1/2 between {low:g} and {high:g}")
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if predicted_success(family(middle)) < 0.5 else (low, middle)
    return family((low + high) / 2).signal


def _planted(model: Blocks) -> float:
    """P(the least of K scores inside beats the greatest of n−K outside)."""
    K, others = (int(size) for size in model.sizes)
    law, weights = chances(model)[:, :, 0], _planted_weights(model)
    counts, inside_masses = trinomial(K - 1, law[:, 0], NEGLECTED / model.n)
    inside = weights @ counts
    counts, outside_masses = trinomial(K, law[:, 1], NEGLECTED / model.n)
    outside = weights @ counts

    # Only the overlap of the two supports needs to be put in order.
    low, high = inside <= outside.max() + TIE, outside >= inside.min() - TIE
    if not low.any():
        return 1.0
    scores = np.concatenate([inside[low], outside[high]])
    order = scores.argsort()
    atom = np.empty_like(order)
    atom[order] = (np.diff(scores[order], prepend=-np.inf) > TIE).cumsum() - 1
    at_inside = np.bincount(atom[: low.sum()], inside_masses[low], atom.max() + 1)
    at_outside = np.bincount(atom[low.sum() :], outside_masses[high], atom.max() + 1)
    below = np.append(0, at_inside.cumsum())
    above = np.append(at_outside[::-1].cumsum()[::-1], 0)

    none_below, none_above = _none(below, K), _none(above, others)
    least = none_below[:-1] - none_below[1:]  # the law of the least score inside
    wins = (none_above[:-1] + none_above[1:]) / 2
    # Where a tie matters, spread its atom evenly over (0, 1), and average over where the least score falls.
    tied = np.flatnonzero(least * (none_above[1:] - none_above[:-1]) > 1e-7)
    levels = none_below[tied + 1, None] + least[tied, None] * _NODES
    place = (-np.expm1(np.log(levels) / K) - below[tied, None]) / at_inside[tied, None]
    wins[tied] = _none(above[tied, None] - at_outside[tied, None] * place.clip(0, 1), others) @ _WEIGHTS
    return float(none_below[-1] + least @ wins)


def _planted_weights(model: Blocks) -> Floats:
    """What a present, an absent and a censored pair into the planted set add to a score."""
    p, q = model.P[0].tolist()
    if not model.censored or p == q:
        return np.array([np.sign(p - q), 0, 0])
    if 0 < p < 1 and 0 < q < 1:
        return np.array([math.log(p / q), math.log((1 - p) / (1 - q)), 0])
    # A status that one side cannot have outweighs any number of the other.
    decisive = 2.0 ** math.ceil(math.log2(2 * model.alpha * model.n + 100))
    weights = [decisive if 0 in (p, q) else 1, -decisive if 1 in (p, q) else -1, 0]
    return np.array([weight if p > q else -weight for weight in weights])


def _none(chance: Floats, count: int) -> Floats:
    """(1 − chance)^count."""
    return np.asarray(np.exp(count * np.log1p(-np.minimum(chance, 1 - 1e-15))))


def _errors_of_two(model: Blocks) -> Floats:
    """The chance that a vertex of each community has the higher posterior in the other."""
    law, logs = chances(model), _log_chances(model)
    errors = []
    for i in range(2):
        blocks = [trinomial(m, law[:, i, r], NEGLECTED / model.n) for r, m in enumerate(_others(model))]
        first, second = ((logs[:, i, r] - logs[:, 1 - i, r]) @ blocks[r][0] for r in range(2))
        order = second.argsort()
        second, below = second[order], np.append(0, blocks[1][1][order].cumsum())
        needed = math.log(model.shares[1 - i] / model.shares[i]) - first
        losing = below[second.searchsorted(needed - TIE)] + below[second.searchsorted(needed + TIE)]
        errors.append(blocks[0][1] @ losing / 2)
    return np.array(errors)


def _errors_of_many(model: Blocks) -> Floats:
    """The same for k ≥ 3, where the profiles are too many to list.

    The chance that i is taken for j, or j for i, is integrated over a fixed low-discrepancy set of profiles
    from the law at which those two meet, each reweighted by its likelihood ratio.
    """
    logs, errors = _log_chances(model), np.zeros(model.k)
    quantiles = np.outer(np.sqrt([2, 3, 5, 7, 11, 13][: model.k]), np.arange(POINTS) + 0.5) % 1
    for i, j in combinations(range(model.k), 2):
        _, meeting = meeting_chances(model, (i, j))
        ratios = np.zeros((model.k, POINTS))
        for r, pairs in enumerate(_others(model)):
            counts, masses = trinomial(pairs, meeting[:, r], NEGLECTED)
            terms = (logs[:, :, r].T - np.log(np.maximum(meeting[:, r], 1e-300))) @ counts
            order = (terms[i] - terms[j]).round(6).argsort(kind="stable")
            ratios += terms[:, order[masses[order].cumsum()[:-1].searchsorted(quantiles[r])]]
        posteriors = ratios + np.log(model.shares)[:, None]
        best = posteriors >= posteriors.max(axis=0) - TIE
        for own, other in (i, j), (j, i):
            errors[own] += (np.exp(ratios[own, best[other]]) / best.sum(axis=0)[best[other]]).sum() / POINTS
    return errors


def _others(model: Blocks) -> list[int]:
    """How many other vertices each community holds. With i.i.d. labels, this says nothing of one's own."""
    return [round((model.n - 1) * share) for share in model.shares.tolist()]


def _log_chances(model: Blocks) -> Floats:
    return np.asarray(np.log(np.maximum(chances(model), 1e-300)))
