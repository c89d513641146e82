"""The chance of exact recovery at the model's own n.

It is the genie's chance, with the scores of different vertices taken as independent. Each score has its exact
law, and ties are broken at random. It is computed as the chance of failure, which keeps its digits.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import Self

import numpy as np

from planted.arrays import Floats
from planted.errors import InputError
from planted.theory.genie.counts import reweighted, trinomial
from planted.theory.genie.extremes import ACCURACY, TIE, counts_outscored
from planted.theory.pairs import Statuses, log_chances
from planted.theory.parameters import Blocks, Predicted
from planted.theory.profiles import chances, meeting_chances
from planted.theory.weights import pair_weights

POINTS = 2**15  # of the quadrature for k ≥ 3
PRIMES = 2, 3, 5, 7, 11, 13  # one for each of its dimensions, which are the communities


class _Complement(float):
    """1 − x, which remembers x: floats near 1 are 1e-16 apart, and failure can be far rarer than that."""

    small: float

    @classmethod
    def of(cls, small: float) -> Self:
        chance = cls(1 - Fraction(repr(small)))  # with no stray digits
        chance.small = small
        return chance

    def __rsub__(self, other: float) -> float:
        return self.small if other == 1 else other - float(self)


def predicted_failure(model: Predicted) -> float:
    """The chance that a genie, who labels each vertex knowing all the others, gets some vertex wrong.

    Args:
        model: any built-in model, at any n.

    Returns:
        The chance, rounded to six significant digits however small it is. It is NaN for more than six
        communities, unless they are all alike. `model.predicted_failure()` is the same number, but is also
        NaN where the genie says nothing about other estimators.

    >>> import planted
    >>> f"{predicted_failure(planted.PDS(n=1000, rho=0.25, a=100, b=2)):.2e}"
    '4.04e-90'
    """
    return float(f"{min(model.genie_failure, 1):.6g}")


def predicted_success(model: Predicted) -> float:
    """The chance that a genie, who labels each vertex knowing all the others, gets every vertex right.

    Args:
        model: any built-in model, at any n.

    Returns:
        The chance. Subtracting it from 1 gives `predicted_failure(model)`, however near 1 it is.

    >>> import planted
    >>> round(predicted_success(planted.PDS(n=1000, rho=0.25, a=10, b=1)), 3)
    0.472
    >>> f"{1 - predicted_success(planted.PDS(n=1000, rho=0.25, b=2, signal=3)):.2e}"
    '1.50e-16'
    """
    failure = predicted_failure(model)
    return failure if math.isnan(failure) else _Complement.of(failure)


def half_success_signal(family: Callable[[float], Predicted], low: float, high: float) -> float:
    """The signal at which the genie's predicted success is 1/2.

    Args:
        family: a function from one parameter to a model.
        low, high: values of that parameter at which the prediction is below 1/2, and at least 1/2.

    Returns:
        The signal of the model between them whose prediction is 1/2.

    >>> import planted
    >>> round(half_success_signal(lambda a: planted.PDS(n=1000, rho=0.25, a=a, b=2), 5, 25), 2)
    0.6
    """
    if not predicted_success(family(low)) < 0.5 <= predicted_success(family(high)):
        raise InputError(f"predicted success does not rise through 1/2 between {low:g} and {high:g}")
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if predicted_success(family(middle)) < 0.5 else (low, middle)
    return family((low + high) / 2).signal


@lru_cache(maxsize=2**14)
def block_failure(model: Blocks) -> float:
    """The genie's chance of failure in a block model."""
    law = chances(model)
    if model.planted:
        K, others = (int(size) for size in model.sizes)
        return counts_outscored(Statuses(*law[:, 0].T), pair_weights(model)[:, 0, 0], (K - 1, K), (K, others))
    if model.k == 2:
        error = float(model.shares @ _errors_of_two(model))
    elif _all_alike(model):
        # A vertex's score for each community then depends on its pairs into that one alone.
        pairs, logs = _others(model)[0], log_chances(law[:, 0])
        laws = Statuses(law[:, 0, 0], law[:, 0, 1])
        error = counts_outscored(laws, logs[:, 0] - logs[:, 1], (pairs, pairs), (1, model.k - 1))
    elif model.k <= len(PRIMES):
        error = float(model.shares @ _errors_of_many(model))
    else:
        return math.nan
    return -math.expm1(model.n * math.log1p(-min(error, 1 - 1e-9)))


def _all_alike(model: Blocks) -> bool:
    inside = np.eye(model.k, dtype=bool)
    return not any(np.ptp(values) for values in (model.shares, model.P[inside], model.P[~inside]))


def _errors_of_two(model: Blocks) -> Floats:
    """The chance that a vertex of each community has the higher posterior in the other.

    However rare that is, it happens at the counts that are typical of the law where the two meet.
    """
    law, (_, meeting) = chances(model), meeting_chances(model, (0, 1))
    logs, scores, masses = log_chances(law), [], []
    for r, pairs in enumerate(_others(model)):
        counts, listed = trinomial(pairs, meeting[:, r], ACCURACY / model.n)
        score = (logs[:, 0, r] - logs[:, 1, r]) @ counts
        order = score.argsort()
        scores.append(score[order])
        masses.append([reweighted(counts, listed, meeting[:, r], law[:, i, r])[order] for i in range(2)])
    needed = math.log(model.shares[1] / model.shares[0]) - scores[0]
    ends = scores[1].searchsorted([needed - TIE, needed + TIE])
    below, above = np.append(0, masses[1][0].cumsum()), np.append(masses[1][1][::-1].cumsum()[::-1], 0)
    return np.array([masses[0][0] @ below[ends].mean(axis=0), masses[0][1] @ above[ends].mean(axis=0)])


def _errors_of_many(model: Blocks) -> Floats:
    """The same for k ≥ 3, where the profiles are too many to list.

    The chance that i is taken for j, or j for i, is integrated over a fixed low-discrepancy set of profiles
    from the law at which those two meet, each reweighted by its likelihood ratio.
    """
    logs, errors = log_chances(chances(model)), np.zeros(model.k)
    quantiles = np.outer(np.sqrt(PRIMES[: model.k]), np.arange(POINTS) + 0.5) % 1
    for i, j in combinations(range(model.k), 2):
        _, meeting = meeting_chances(model, (i, j))
        ratios = np.zeros((model.k, POINTS))
        for r, pairs in enumerate(_others(model)):
            counts, masses = trinomial(pairs, meeting[:, r], ACCURACY / 10)
            terms = (logs[:, :, r].T - log_chances(meeting[:, r])) @ counts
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
