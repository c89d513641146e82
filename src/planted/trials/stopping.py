"""Clopper–Pearson intervals, and how many trials a cell needs for its interval to be narrow enough."""

import math
from bisect import bisect_left
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from planted.arrays import Floats
from planted.study.resolved import Stopping
from planted.trials.series import FAILURE, MISSING, SUCCESS, Series


def interval(successes: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats]:
    """The 95% Clopper–Pearson interval: quantiles of Beta(s, n−s+1) and of Beta(s+1, n−s).

    >>> [round(float(end), 4) for end in interval(0, 20)]
    [0.0, 0.1684]
    """
    s, n = np.asarray(successes), np.asarray(trials)
    low = np.where(s == 0, 0.0, betaincinv(np.maximum(s, 1), n - s + 1, 0.025))
    high = np.where(s == n, 1.0, betaincinv(s + 1, np.maximum(n - s, 1), 0.975))
    return low, high


def rate_interval(successes: ArrayLike, undecided: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats]:
    """The interval for a success rate under any stopping rule, whatever the undecided trials hide."""
    return interval(successes, trials)[0], interval(np.add(successes, undecided), trials)[1]


def trials_needed(series: Series, stopping: Stopping) -> int:
    """The trial count at which the rule stops or, if trials before it are missing, the least it could be.

    The rule looks after every batch, and stops when the intervals for "success" and for "not failure" are
    both narrow. It reads trials in order, so whatever else the series holds makes no difference.
    """
    if stopping.failures is not None:
        return trials_for_failures(series, stopping.failures, stopping.max)
    if stopping.half_width is None:
        return stopping.max
    looks, limits = schedule(stopping.max, stopping.half_width)
    trials = rarer = 0
    # The count of the rarer outcome never falls, so the looks whose limit it exceeds can be skipped.
    while (look := looks[bisect_left(limits, rarer)]) > trials:
        trials = look
        outcomes = series.rows["outcome"][:trials].tobytes()
        if len(outcomes) < trials or MISSING % 256 in outcomes:
            break
        rarer = max(min(count, trials - count) for count in map(outcomes.count, (SUCCESS, FAILURE)))
    return trials


def trials_for_failures(series: Series, failures: int, most: int) -> int:
    """The first look by which so many trials have not succeeded, or the first that lacks a trial.

    Undecided trials count: once they are that many, more trials would hardly narrow the interval.
    """
    outcomes, before, count = series.rows["outcome"], 0, 0
    for look in failure_looks(failures, most):
        if look - before < failures - count and look < most:
            continue  # too few trials to stop here, even if all of them fail
        batch = outcomes[before:look].tobytes()
        count += len(batch) - batch.count(SUCCESS)
        if count >= failures or len(batch) < look - before or MISSING % 256 in batch:
            break
        before = look
    return look


@cache
def failure_looks(failures: int, most: int) -> list[int]:
    """Each is a tenth beyond the last, so that the wait for a rare failure can be shared among processes."""
    looks = [min(failures, most)]
    while looks[-1] < most:
        looks.append(min(looks[-1] + 1 + looks[-1] // 10, most))
    return looks


@cache
def schedule(most: int, half_width: float) -> tuple[list[int], list[int]]:
    """The trial counts at which the rule looks, and at each the most of the rarer outcome that lets it stop.

    A batch is 1/half_width trials. The limit is −1 where no count is narrow enough.
    """
    batch = math.ceil(1 / half_width - 1e-9)
    enough = math.ceil(1 / half_width**2) + 2 * batch  # by then every interval is narrow
    looks = np.append(np.arange(batch, min(most, enough), batch), min(most, enough))
    narrow, wide = np.full(len(looks), -1), looks // 2 + 1
    while (open_ := wide - narrow > 1).any():  # an interval widens as its count nears n/2
        middle = np.maximum((narrow + wide) // 2, 0)
        low, high = interval(middle, looks)
        passes = high - low <= 2 * half_width
        narrow, wide = np.where(open_ & passes, middle, narrow), np.where(open_ & ~passes, middle, wide)
    narrow[-1] = most
    return looks.tolist(), narrow.tolist()
