"""A study's searches, followed through whatever trials are known."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, cached_property

from planted.study.grids import WHOLE
from planted.study.resolved import Cell, Search, Study
from planted.trials.crossing import Crossing
from planted.trials.search import search
from planted.trials.series import Series


class Tracer:
    """One search. It depends on outcomes alone, so planning, the jobs and the tables all take one path."""

    def __init__(self, study: Study, which: Search, series_of: Callable[[Cell], list[Series]]) -> None:
        find = study.grids[which.grid].search
        assert find is not None
        self.study, self.which, self.find, self.series_of = study, which, find, series_of
        self.cell = cache(lambda x: study.searched(which, x))
        #: By estimator's number: the trials asked for so far in each cell, and the answer once it is known.
        self.asked: dict[int, dict[Cell, int]] = {}
        self.crossings: dict[int, Crossing] = {}

    def wants(self, estimator: int) -> Iterator[tuple[Cell, int]]:
        """Each cell that has too few trials for the search to go on, and how many it must then be given."""
        which, asked = self.which, self.asked.setdefault(estimator, {})
        steps = search(
            which.low,
            which.high,
            self.find.rate,
            which.within,
            self.study.trials.max,
            start=self.predicted,
            whole=self.find.name in WHOLE,
            canonical=lambda x: (self.cell(x).model, self.cell(x).allowed_errors),
        )
        try:
            request = next(steps)
            while True:
                cells = [(self.cell(x), trials) for x, trials in request]
                asked.update(cells)
                series = [self.series_of(cell)[estimator] for cell, _ in cells]
                yield from (
                    want for want, each in zip(cells, series, strict=True) if each.lacks(0, want[1]).any()
                )
                request = steps.send(
                    [each.rows["outcome"][:n] for each, (_, n) in zip(series, cells, strict=True)]
                )
        except StopIteration as stop:
            self.crossings[estimator] = stop.value

    def cell_near(self, x: Fraction) -> Cell:
        """The cell at x, or at the nearest value that the search could take."""
        x = min(max(x, self.which.low), self.which.high)
        return self.cell(Fraction(round(x)) if self.find.name in WHOLE else x)

    def finished(self, estimator: int) -> bool:
        return next(self.wants(estimator), None) is None

    @cached_property
    def predicted(self) -> float | None:
        """Where the model predicts the crossing, if it does, to a 64th of the range."""

        def excess(x: Fraction) -> float:
            return self.cell_near(x).model.prediction() - self.find.rate

        low, high = self.which.low, self.which.high
        if self.study.success != 0 or not (first := excess(low)) * excess(high) < 0:
            return None
        for _ in range(5):
            if math.isnan(found := excess(middle := (low + high) / 2)):
                return None
            low, high = (middle, high) if found * first > 0 else (low, middle)
        return float(low + high) / 2
