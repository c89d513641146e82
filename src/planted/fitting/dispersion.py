"""How much more vertices differ from their community than a fitted model allows."""

import math

import numpy as np
import scipy

from planted.fitting.beliefs import Beliefs
from planted.fitting.observations import Observations
from planted.fitting.partition import Partition

SAMPLE = 4000  # vertices: the first ones, since their order is random


def dispersion(seen: Observations, found: Partition) -> float:
    """The variance of a vertex's counts towards each community, over the model's: about 1 if it is right."""
    counted = (
        found if found.probabilities is None else Beliefs(seen, found.form, found.labels, found.k).partition
    )
    observed, present, absent = seen.profiles(found.labels, found.k, SAMPLE)
    own, terms = found.labels[: len(observed)], []
    if found.form.pairs:
        activity = seen.degrees if found.form.corrected else np.ones(seen.n)
        others = (
            np.bincount(found.labels, activity, found.k) - np.eye(found.k)[own] * activity[: own.size, None]
        )
        mean = variance = activity[: own.size, None] * counted.pairs.rates(found.pairs.ties)[0][own] * others
        if found.form.corrected:  # the counts must add up to the degree
            shares = mean / np.maximum(mean.sum(axis=1, keepdims=True), 1e-300)
            mean = shares * observed.sum(axis=1, keepdims=True)
            variance = mean * (1 - shares)
        terms.append((observed - mean, variance))
    if found.answers and counted.answers:
        p, total = counted.answers.rates(found.answers.ties)[0][own], present + absent
        terms.append((present - total * p, total * p * (1 - p)))
    # The 1 keeps a lone pair, where hardly any were expected, from outweighing the rest.
    ratios = [(error**2 / (var + 1)).sum() / max((var / (var + 1)).sum(), 1e-9) for error, var in terms]
    return float(max(ratios))


def degrees_vary(seen: Observations, found: Partition) -> bool:
    """Whether the degrees inside communities vary enough more than Poisson counts to pay for a parameter."""
    assert found.probabilities is not None
    degrees = seen.degrees
    sizes, first, second = np.array([np.ones(seen.n), degrees, degrees**2]) @ found.probabilities
    means = first / np.maximum(sizes, 1e-9)
    excess, variance = (second - first * means - first).sum(), 2 * sizes @ means**2
    return bool(excess > 0 and excess**2 > variance * max(math.log(seen.n), 4))


def uneven_degrees_score(seen: Observations) -> float:
    """How much likelier the degrees are as negative binomial counts than as Poisson ones, as a logarithm."""
    degrees, mean = seen.degrees, seen.degrees.mean()
    if degrees.var() <= mean:
        return 0.0
    shape = mean**2 / (degrees.var() - mean)
    gains = scipy.special.gammaln(degrees + shape) - math.lgamma(shape) - degrees * math.log(shape + mean)
    return float(gains.sum() + seen.n * (mean - shape * math.log1p(mean / shape)))
