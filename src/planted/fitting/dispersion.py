"""How much more vertices differ from their community than a fitted model allows."""

import math

import numpy as np
import scipy

from planted.arrays import Floats
from planted.fitting.beliefs import Beliefs
from planted.fitting.observations import Observations
from planted.fitting.partition import Partition

SAMPLE = 4000  # vertices: the first ones, since their order is random


def dispersion(seen: Observations, found: Partition) -> tuple[float, float]:
    """The variance of a vertex's counts towards each community over the model's, and its standard error.

    It is about 1 if the model is right. A model of both pairs and answers is judged by the worse of the two.
    """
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
    return max(_ratio(*term) for term in terms)


def _ratio(deviations: Floats, variances: Floats) -> tuple[float, float]:
    weights = 1 / (
        variances + 1
    )  # the 1 keeps a lone pair, where none was expected, from outweighing the rest
    expected = max(float((weights * variances).sum()), 1e-9)
    noise = (weights**2 * (2 * variances**2 + variances)).sum()  # as for Poisson counts
    return float((weights * deviations**2).sum()) / expected, math.sqrt(noise) / expected


def degrees_vary(seen: Observations, found: Partition) -> bool:
    """Whether the degrees inside communities vary enough more than Poisson counts to pay for a parameter."""
    assert found.probabilities is not None
    degrees = seen.degrees
    sizes, first, second = np.array([np.ones(seen.n), degrees, degrees**2]) @ found.probabilities
    means = first / np.maximum(sizes, 1e-9)
    excess = ((second - first * means - first) / np.maximum(means, 1)).sum()  # whose variance is about 2n
    return bool(excess > math.sqrt(2 * seen.n * max(math.log(seen.n), 4)))


def uneven_degrees_score(seen: Observations) -> float:
    """How much likelier the degrees are as negative binomial counts than as Poisson ones, as a logarithm."""
    degrees, mean = seen.degrees, seen.degrees.mean()
    if degrees.var() <= mean:
        return 0.0
    shape = mean**2 / (degrees.var() - mean)
    gains = scipy.special.gammaln(degrees + shape) - math.lgamma(shape) - degrees * math.log(shape + mean)
    return float(gains.sum() + seen.n * (mean - shape * math.log1p(mean / shape)))
