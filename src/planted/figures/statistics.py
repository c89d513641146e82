"""The two estimates that figures make from counts, each with its 95% interval."""

import math

import numpy as np
from scipy import optimize, special

from planted.arrays import Floats

Z = 1.959963984540054


def paired_interval(only_first: int, only_second: int, trials: int) -> tuple[float, float]:
    """Tango's score interval for the difference of two success rates on the same trials.

    Only the trials that one estimator alone recovers say anything about it.

    >>> [round(end, 4) for end in paired_interval(0, 0, 100)]
    [-0.037, 0.037]
    """
    return -_upper_end(only_second, only_first, trials), _upper_end(only_first, only_second, trials)


def _upper_end(b: int, c: int, n: int) -> float:
    def excess(d: float) -> float:
        # The chance that the second alone succeeds, at its most likely value for a difference of d.
        half = (b + c - (2 * n - b + c) * d) / (4 * n)
        q = half + math.sqrt(max(half * half + c * d * (1 - d) / (2 * n), 0))
        return n * d - (b - c) - Z * math.sqrt(max(n * (2 * q + d * (1 - d)), 0))

    return 1.0 if b == n else float(optimize.brentq(excess, (b - c) / n + 1e-9, 1))


def half_point(x: Floats, successes: Floats, trials: Floats) -> tuple[float, float, float]:
    """The x at which success has chance 1/2, and the two ends of its profile-likelihood interval.

    The fit is p = 2^(−exp(−β(x − m))), β > 0: the law of a minimum over many vertices. Where the counts
    scatter more than binomials would, the interval is widened in proportion. Nothing is extrapolated: if the
    interval does not close inside the range of x, all three are NaN.
    """
    low, high = float(x.min()), float(x.max())

    def log_chance(middle: float, log_slope: float) -> Floats:
        exponent = np.clip(-math.exp(log_slope) * (x - middle) / (high - low), -200, 200)
        return np.asarray(-math.log(2) * np.exp(exponent))

    def deviance(log_slope: float, middle: float) -> float:
        log_p = log_chance(middle, log_slope)
        return float(perfect - 2 * (successes @ log_p + (trials - successes) @ np.log(-np.expm1(log_p))))

    def profile(middle: float) -> float:
        return float(optimize.minimize_scalar(deviance, bounds=(-5, 8), args=(middle,), method="bounded").fun)

    if low == high:
        return math.nan, math.nan, math.nan
    rates = successes / trials
    perfect = 2 * np.sum(special.xlogy(successes, rates) + special.xlogy(trials - successes, 1 - rates))
    best = optimize.minimize_scalar(profile, bounds=(low, high), method="bounded", options={"xatol": 1e-7})
    # Cells at a rate of 0 or 1 fit any steep curve, so they are no evidence on the scatter.
    freedom = np.count_nonzero((rates > 0) & (rates < 1)) - 2
    limit = best.fun + Z**2 * (max(best.fun / freedom, 1) if freedom > 0 else 1)
    if min(profile(low), profile(high)) <= limit:
        return math.nan, math.nan, math.nan
    first, last = (optimize.brentq(lambda m: profile(m) - limit, best.x, end) for end in (low, high))
    return float(best.x), float(first), float(last)
