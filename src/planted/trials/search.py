"""The search for the value of a parameter at which a success rate crosses a level.

It only asks for outcomes and is told them, so it resumes and replays from stored trials. What it asks for
never depends on `within`, which only says when to stop. docs/boundaries.md describes it.
"""

import math
from collections import Counter
from collections.abc import Callable, Generator, Hashable, Sequence
from fractions import Fraction

import numpy as np

from planted.arrays import Array
from planted.trials.crossing import (
    HINT,
    Crossing,
    Location,
    Point,
    bracket,
    countings,
    hull,
    locate,
    reported,
)
from planted.trials.lattice import Lattice
from planted.trials.series import SUCCESS, UNDECIDED

Request = list[tuple[Fraction, int]]

STRIDE = 1 / 16  # the first step from a guess, as a share of the range
GROWTH = 0.14  # a round's trials, as a share of those so far
WINGS = 0.25  # the share of a round that measures the slope, away from the crossing
WING = 0.72  # how far away, in half-widths of the interval times the fourth root of the trials


def search(
    low: Fraction,
    high: Fraction,
    rate: Fraction,
    within: Fraction,
    most_trials: int,
    start: float | None = None,
    whole: bool = False,
    canonical: Callable[[Fraction], Hashable] | None = None,
) -> Generator[Request, Sequence[Array], Crossing]:
    """Find where the success rate crosses `rate` between `low` and `high`, to ±`within`, in `most_trials`.

    It yields lists of (x, trials), and is sent the outcomes of trials 0 to trials−1 at each x. `start` is a
    guess at the crossing. `whole` keeps x to whole numbers. `canonical(x)` names the model at x, where
    several x may give the same one.

    >>> steps = search(Fraction(0), Fraction(100), Fraction(1, 2), Fraction(1, 2), 1000, whole=True)
    >>> try:
    ...     request = next(steps)
    ...     while True:
    ...         request = steps.send([np.full(trials, x > 41, np.int8) for x, trials in request])
    ... except StopIteration as stop:
    ...     print(stop.value.ci_low, stop.value.ci_high, stop.value.status)
    41.0 42.0 found
    """
    lattice = Lattice(Fraction(low), Fraction(high), whole, canonical)
    design = Design(lattice, Fraction(rate), start)
    rows: dict[Fraction, tuple[float, int, int, int]] = {}  # x, successes, undecided, trials
    spent, wishes = 0, design.opening()
    while True:
        more: Counter[Fraction] = Counter()
        for x, trials in wishes:
            more[x] += min(trials, most_trials - spent - more.total())
        request = sorted((x, trials + (rows[x][3] if x in rows else 0)) for x, trials in (+more).items())
        for (x, trials), outcomes in zip(request, (yield request), strict=True):
            tally = np.bincount(outcomes[:trials], minlength=3).tolist()
            rows[x] = float(x), tally[SUCCESS], tally[UNDECIDED], trials
        spent += more.total()
        ways = countings(sorted(rows.values()))
        found = [locate(points, design.level) for points in ways]
        answer, final = _conclusion(found, lattice, 2 * float(within))
        if final or spent >= most_trials:
            break
        size = max(GROWTH * spent / len(ways), 2 * design.batch)
        wishes = [wish for each in zip(ways, found, strict=True) for wish in design.round(*each, size)]
    if not final and answer.status == "found":
        answer = answer._replace(status="budget spent")
    visited = {x: row[3] for x, row in sorted(rows.items())}
    return reported(answer, spent, sum(row[2] for row in rows.values()), visited)


def _conclusion(found: list[Location], lattice: Lattice, width: float) -> tuple[Location, bool]:
    """The answer so far, and whether it is final: narrow enough, or as narrow as more trials can make it."""
    located, settled = [], []
    for each in found:
        spread = each.marks[-1] - each.marks[0] if each.marks else 0.0
        if each.status == "found":
            low, high = lattice.enclosing(each.low, each.high)
            located.append(each._replace(value=min(max(each.value, low), high), low=low, high=high))
            # A crossing that sits on a whole number cannot be put to one side of it.
            settled.append(_fits(low, high, width) or (lattice.whole and spread <= 0.5))
        else:
            located.append(each)
            settled.append(spread <= width)
    answer = hull(located)
    if math.isfinite(answer.value) and _fits(answer.low, answer.high, width):
        return answer._replace(status="found"), True
    if not all(settled) or len(located) == 1 or math.isnan(answer.value):
        return answer, all(settled)
    if lattice.whole or abs(located[0].value - located[1].value) >= width / 2:
        same = (located[0].low, located[0].high) == (located[1].low, located[1].high)
        return answer._replace(status="found" if same else "undecided"), True
    return answer, False  # the undecided trials take under half of the width, so it can be reached


def _fits(low: float, high: float, width: float) -> bool:
    """Whether the interval is narrow enough as it will be printed."""
    if not high - low <= width * (1 + 1e-9):
        return False
    printed = reported(Location("found", True, low, low, high), 0, 0, {})
    return printed.ci_high - printed.ci_low <= width * (1 + 1e-9)


class Design:
    """Where the next trials go. Nothing here needs proof: a poor choice costs trials."""

    def __init__(self, lattice: Lattice, rate: Fraction, start: float | None) -> None:
        self.lattice, self.level = lattice, float(rate)
        #: Trials that are enough for a hint either way.
        self.batch = math.ceil(2 / min(rate, 1 - rate))
        self.span = lattice.high - lattice.low
        self.guess = None
        if start is not None and lattice.low < start < lattice.high:
            self.guess = float(lattice.near(float(f"{start:.6g}"), STRIDE * self.span / 6))

    def opening(self) -> Request:
        """Both ends, which give the direction, and the guess or the middle."""
        lattice = self.lattice
        middle = (lattice.low + lattice.high) / 2 if self.guess is None else self.guess
        points = lattice.near(lattice.low), lattice.near(lattice.high), lattice.near(middle, self.span / 8)
        return [(x, self.batch) for x in points]

    def round(self, points: list[Point], location: Location, size: float) -> Request:
        """About `size` more trials, or one batch at a new point while the search is still bisecting."""
        if not location.marks:  # settled, unless too few points have been seen
            return self.opening() if len(points) < 2 else []
        lattice, (low, *_, high) = self.lattice, location.marks
        before, after = bracket(points, self.level, location.rising, HINT)
        doubts = [before, after] if before - after > (high - low) / 2 else []  # it may cross more than once
        if math.isinf(after - before):  # or not at all
            doubts = [lattice.low, lattice.high]
        checks = [(lattice.near(x), self.batch) for x in doubts]
        if not any(low <= x <= high and 0 < successes < trials for x, successes, trials in points):
            x = self._bisection(points, location.marks)
            if all(float(x) != point.x for point in points):
                return [(x, self.batch), *checks]
        shares = self._refinement(points, location.marks)
        return [(x, math.ceil(share * size - 0.4)) for x, share in shares] + checks

    def _bisection(self, points: list[Point], marks: tuple[float, ...]) -> Fraction:
        """The median, or a shorter step from the guess. Those steps triple, so a bad guess costs little."""
        _, first, median, third, _ = marks
        if self.guess is not None:
            way = median - self.guess
            offsets = (point.x - self.guess for point in points)
            passed = max((abs(offset) for offset in offsets if 0 <= offset * way <= way * way), default=0)
            if abs(way) > (step := max(STRIDE * self.span, 3 * passed)):
                return self.lattice.near(self.guess + math.copysign(step, way), step / 4)
        return self.lattice.near(median, (third - first) / 3)

    def _refinement(self, points: list[Point], marks: tuple[float, ...]) -> list[tuple[Fraction, float]]:
        """Most trials go near the quartiles, where no shape of curve can mislead; the rest to two wings."""
        lattice, (low, first, median, third, high) = self.lattice, marks
        if lattice.whole:
            first, third = min(first, math.floor(median)), max(third, math.ceil(median))
        inner = [lattice.near(x, (marks[3] - marks[1]) / 2) for x in (first, third)]
        if lattice.stepped:  # the models at the two ends, and one between if there is any
            middle, gap = sum(ends := lattice.enclosing(low, high)) / 2, ends[1] - ends[0]
            inner += [*map(lattice.near, lattice.around(low, high)), lattice.near(middle, gap / 6)]
        wing = WING * (high - low) / 2 * math.sqrt(math.sqrt(sum(point.trials for point in points)))
        outer = [lattice.near(median + side * wing, 0.4 * wing) for side in (-1, 1)]
        return [(x, (1 - WINGS) / len(inner)) for x in inner] + [(x, WINGS / 2) for x in outer]
