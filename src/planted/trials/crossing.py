"""Where a success rate crosses a level, with a 95% interval, from counts at some values of a parameter.

docs/boundaries.md gives the method and its coverage.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from planted.arrays import Floats
from planted.errors import InputError
from planted.trials.posterior import distribution

STATUSES = {
    "found": "the crossing was found",
    "budget spent": "the trials ran out before the interval was as narrow as was asked",
    "undecided": "undecided trials keep the interval wide: it allows for each to be a success or a failure",
    "always above": "the rate is above the level at both ends of the range, and no crossing was seen between",
    "always below": "the rate is below the level at both ends of the range, and no crossing was seen between",
    "not bracketed": "the trials do not show the rate on both sides of the level inside the range",
    "not monotone": "the rate crosses the level more than once in the range",
}

# Log-likelihood ratios against the level. At 1/2 they take 3, 8 and 18 failures in a row.
HINT, CLEAR, OVERWHELMING = 2.0, 5.5, 12.0
SMOOTH_TAIL, ROUGH_TAIL = 0.025, 0.05  # the chance that each prior may leave beyond an end of the interval
UNPOOLED = 40  # points, beyond which the far ones are merged: the work grows as their square
STEP_CHANCE = 0.2  # a gap that is this likely to hold a step is kept whole


@dataclass(frozen=True)
class Crossing:
    """A crossing and the ends of its 95% interval. Whichever of them the trials do not establish is NaN."""

    value: float
    ci_low: float
    ci_high: float
    trials: int
    undecided: int
    status: str  # one of STATUSES
    #: The trials that a search used at each point.
    visited: Mapping[Fraction, int] = field(default_factory=dict, repr=False)


class Point(NamedTuple):
    x: float
    successes: float
    trials: float


class Location(NamedTuple):
    """What one way of counting the undecided trials shows. An end that is not established is infinite."""

    status: str
    rising: bool
    value: float = math.nan
    low: float = -math.inf
    high: float = math.inf
    #: The interval's ends with the quartiles between them, even outside the range: a search steers by them.
    marks: tuple[float, ...] = ()


def crossing(
    x: ArrayLike, successes: ArrayLike, trials: ArrayLike, undecided: ArrayLike = 0, rate: float = 0.5
) -> Crossing:
    """Where the success rate of a sweep crosses `rate`, rising or falling. Nothing is extrapolated.

    `successes`, `trials` and `undecided` are the counts at each `x`, in any order.

    >>> half = crossing([1, 2, 3, 4, 5], [0, 9, 41, 77, 98], 100)
    >>> [round(each, 1) for each in (half.ci_low, half.value, half.ci_high)], half.status
    ([3.0, 3.2, 3.6], 'found')
    >>> crossing([1, 2, 3], [0, 0, 1], 20).status
    'always below'
    """
    table = np.array(np.broadcast_arrays(x, successes, undecided, trials), float).reshape(4, -1)
    xs, won, open_, counts = table
    if not (
        0 < rate < 1 and np.isfinite(table).all() and (table[1:] >= 0).all() and all(won + open_ <= counts)
    ):
        raise InputError("a crossing needs a rate between 0 and 1, finite x, and counts from 0 to the trials")
    distinct, places = np.unique(xs, return_inverse=True)
    sums = (np.bincount(places, each).tolist() for each in table[1:])
    rows = [row for row in zip(distinct.tolist(), *sums, strict=True) if row[3]]
    located = [locate(points, float(rate)) for points in countings(rows)]
    return reported(hull(located), int(counts.sum()), int(open_.sum()), {})


def countings(rows: Sequence[tuple[float, float, float, float]]) -> list[list[Point]]:
    """From (x, successes, undecided, trials): the undecided trials as failures and, if any, as successes."""
    shares = (0, 1) if any(row[2] for row in rows) else (0,)
    return [[Point(x, won + share * open_, trials) for x, won, open_, trials in rows] for share in shares]


def hull(located: Sequence[Location]) -> Location:
    """What holds however the undecided trials would have come out."""
    least, most = located[0], located[-1]
    value, low, high = (least.value + most.value) / 2, min(least.low, most.low), max(least.high, most.high)
    if least.status != most.status and "found" in (least.status, most.status):
        # The true rate lies between the two, so the one that crosses still bounds the crossing on one side.
        known = least if least.status == "found" else most
        low, high = (low, known.high) if (known is least) == known.rising else (known.low, high)
    elif least.rising != most.rising:
        value, low, high = math.nan, -math.inf, math.inf
    apart = least.status != most.status or abs(least.value - most.value) > (high - low) / 2
    status = "undecided" if apart or (least.status == "found" and math.isnan(value)) else least.status
    return Location(status, least.rising, value, low, high)


def reported(location: Location, trials: int, undecided: int, visited: Mapping[Fraction, int]) -> Crossing:
    """Without the digits that are noise. The interval is only ever widened."""
    value, low, high = location.value, location.low, location.high
    if math.isfinite(value + high - low) and high > low:
        scale = Fraction(10) ** (2 - _exponent(high - low))
        ends = math.floor(Fraction(repr(low)) * scale), math.ceil(Fraction(repr(high)) * scale)
        value, low, high = (float(each / scale) for each in (round(Fraction(value) * scale), *ends))
    value, low, high = (each if math.isfinite(each) else math.nan for each in (value, low, high))
    return Crossing(value, low, high, trials, undecided, location.status, visited)


def locate(points: Sequence[Point], rate: float) -> Location:
    """The crossing, from points in order of x."""
    if len(points) < 2:
        return Location("not bracketed", True)
    rising = _rises(points, rate)
    for below, status in ((True, "always below"), (False, "always above")):
        ends = (_shown([point], rate, below, CLEAR) for point in (points[0], points[-1]))
        if None not in ends and _shown(points, rate, not below, HINT) is None:
            return Location(status, rising)
    before, after = bracket(points, rate, rising, OVERWHELMING)
    if before > after:
        low = bracket([point for point in points if point.x < after], rate, rising, CLEAR)[0]
        high = bracket([point for point in points if point.x > before], rate, rising, CLEAR)[1]
        return Location("not monotone", rising, math.nan, low, high)
    marks = _marks(points, rate, rising)
    low, value, high = marks[::2]
    if points[0].x <= low and high <= points[-1].x:
        return Location("found", rising, value, low, high, marks)
    # One end may be known, if the rate is clearly on the side of the level that the direction implies.
    before, after = bracket(points, rate, rising, CLEAR)
    low = min(low, points[-1].x) if low >= points[0].x and math.isfinite(before) else -math.inf
    high = max(high, points[0].x) if high <= points[-1].x and math.isfinite(after) else math.inf
    return Location("not bracketed", rising, math.nan, low, high, marks)


def bracket(points: Sequence[Point], rate: float, rising: bool, strength: float) -> tuple[float, float]:
    """The last point shown to lie before the crossing and the first shown to lie after it, for any shape."""
    before, after = _shown(points, rate, rising, strength), _shown(points[::-1], rate, not rising, strength)
    return -math.inf if before is None else before, math.inf if after is None else after


def _shown(points: Sequence[Point], rate: float, below: bool, strength: float) -> float | None:
    """The last point to begin a run whose pooled rate is below the level (or above), with this evidence."""
    for first in reversed(range(len(points))):
        rare = trials = 0.0
        for _, successes, count in points[first:]:
            rare, trials = rare + (successes if below else count - successes), trials + count
            expected = (rate if below else 1 - rate) * trials
            if rare >= expected:
                break
            evidence = (trials - rare) * math.log((trials - rare) / (trials - expected))
            if evidence + (rare and rare * math.log(rare / expected)) >= strength:
                return points[first].x
    return None


def _rises(points: Sequence[Point], rate: float) -> bool:
    """The direction whose best division into "below" and "above" suits the counts better."""
    sums = [0.0, *accumulate(successes - rate * trials for _, successes, trials in points)]
    lead = sums[-1] - min(sums) - max(sums)
    if abs(lead) > 1e-6:
        return lead > 0
    return points[0].successes * points[-1].trials <= points[-1].successes * points[0].trials


def _marks(points: Sequence[Point], rate: float, rising: bool) -> tuple[float, ...]:
    x, successes, trials = np.array(points, float).T
    if not rising:
        successes, rate = trials - successes, 1 - rate
    if x.size > UNPOOLED:
        x, successes, trials = _pooled(x, successes, trials, rate)
    knots, (smooth, rough, steps) = distribution(x, successes, trials, rate)
    gaps = np.flatnonzero(np.diff(np.interp(x, knots, steps)) > STEP_CHANCE)
    ends = [
        *np.interp([SMOOTH_TAIL, 1 - SMOOTH_TAIL], smooth, knots),
        *np.interp([ROUGH_TAIL, 1 - ROUGH_TAIL], rough, knots),
    ]
    quartiles = np.interp([0.25, 0.5, 0.75], (smooth + rough) / 2, knots).tolist()
    # Rounded, so that the last bits of a processor's sums and logarithms cannot steer a search.
    digits = 4 - _exponent(max(ends) - min(ends))
    low, *quartiles, high = (round(float(each), digits) for each in (min(ends), *quartiles, max(ends)))
    return min([low, *x[gaps].tolist()]), *quartiles, max([high, *x[gaps + 1].tolist()])


def _pooled(x: Floats, successes: Floats, trials: Floats, rate: float) -> tuple[Floats, Floats, Floats]:
    """Neighbours merged into groups that grow away from where a rising rate crosses. The ends stay apart."""
    split = int(np.argmin(np.append(0, np.cumsum(successes - rate * trials))))
    offsets = np.geomspace(1, x.size, UNPOOLED // 2).astype(int)
    starts = np.unique(np.r_[0, 1, split - offsets, split, split + offsets, x.size - 1].clip(0, x.size - 1))
    distances, successes, pooled = np.add.reduceat([(x - x[0]) * trials, successes, trials], starts, axis=1)
    return np.where(pooled == trials[starts], x[starts], x[0] + distances / pooled), successes, pooled


def _exponent(width: float) -> int:
    return int(f"{width:.3e}".split("e")[1])
