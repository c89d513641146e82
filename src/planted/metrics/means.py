"""The mean of a metric or of the errors over some trials, with its 95% interval."""

import math

import numpy as np
import scipy
from numpy.typing import ArrayLike


def mean_interval(
    values: ArrayLike, least: float = -math.inf, most: float = math.inf, step: float | None = None
) -> tuple[float, float, float]:
    """The mean of the values that are not NaN, and the two ends of its 95% interval.

    Each end is a quantile of the mean under random weights (the Bayesian bootstrap), with one more value that
    lies beyond all the others on that side. So it suits skewed samples, and for zeros and ones it is Clopper
    and Pearson's. No sample can show a value that is both rare and far beyond all those seen.

    The values lie between `least` and `most`, and the extra one is at least `step` beyond those seen: by
    default 1 for whole numbers, else 0. An end that the sample says nothing about is its bound, or NaN.

    >>> [round(each, 3) for each in mean_interval([0] * 20, least=0)]
    [0.0, 0.0, 0.168]
    """
    sample = np.asarray(values, float)
    sample = sample[~np.isnan(sample)]
    if not sample.size or np.isinf(sample).any():
        return sum(sample.tolist()) or math.nan, math.nan, math.nan
    count, smallest, largest = sample.size, float(sample.min()), float(sample.max())
    mean = min(max(float(sample.mean()), smallest), largest)
    if step is None:
        step = float((sample == np.rint(sample)).all())
    if count == 1 or (smallest == largest and not step):
        return mean, least if math.isfinite(least) else math.nan, most if math.isfinite(most) else math.nan
    reach = 0.1 + 5 / (count - 1) + 9 / (count - 1) ** 2  # two normal values get about Student's interval
    below, above = (reach * distance + step for distance in (mean - smallest, largest - mean))
    squares = float(np.square(sample - mean).sum())
    low = _end(count, mean, squares, largest, max(smallest - below, least))
    return mean, low, _end(count, mean, squares, smallest, min(largest + above, most))


def _end(count: int, mean: float, squares: float, opposite: float, extra: float) -> float:
    """The weighted mean lies between `opposite` and `extra`. It is taken as beta, with its two moments."""
    width = extra - opposite
    if not width:
        return mean
    centre = ((mean - opposite) * count / width + 1) / (count + 1)
    variance = (squares + (extra - mean) ** 2 * count / (count + 1)) / (width**2 * (count + 1) * (count + 2))
    size = centre * (1 - centre) / variance - 1
    return opposite + width * float(scipy.special.betaincinv(centre * size, (1 - centre) * size, 0.975))
