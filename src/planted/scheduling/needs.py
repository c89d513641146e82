"""What a study still needs, given the store, and what that will cost."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from planted.errors import InputError
from planted.scheduling import cost
from planted.scheduling.shards import Task
from planted.store.index import StoredTrials
from planted.study.resolved import Cell, Study, functions_of
from planted.trials.boundary import Tracer
from planted.trials.series import MISSING
from planted.trials.stopping import schedule, trials_needed

MAX_SERIES = 10**6  # cells × estimators: the rows of one summary.csv
MAX_ROWS = 10**9  # cells × estimators × trials: the rows of one trials.parquet
RESERVED_NAMES = ("theory", "report.html", "readme.md")


@dataclass
class Needs:
    """A trial counts once for each estimator, as in trials.parquet."""

    held: StoredTrials
    #: The distinct cells, and then for each search the cells that it has come to. A task names one by place.
    places: list[Sequence[Cell]] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    guessed: bool = False  # whether the time of a user's function is unknown
    stored: int = 0
    expected: int = 0  # still to run
    unmeasured: int = 0  # of those, how many are stored but for a metric
    #: Stored trials that other code computed, by the estimator's label and by what has changed since.
    stale: Counter[tuple[str, tuple[str, ...]]] = field(default_factory=Counter)

    @property
    def study(self) -> Study:
        return self.held.study

    @property
    def series(self) -> int:
        return (len(self.study.cells) + cost.SEARCH_CELLS * len(self.study.searches)) * len(
            self.study.estimators
        )

    @property
    def most_rows(self) -> int:
        study, most = self.study, self.study.trials.max
        most = schedule(most, study.trials.half_width)[0][-1] if study.trials.half_width else most
        return (len(study.cells) + len(study.searches)) * len(study.estimators) * most

    def note(self, cell: Cell, number: int, needed: int) -> Sequence[int]:
        """Count what is stored of an estimator's first trials in a cell. Returns those that are not."""
        spec, series = self.study.estimators[number], self.held.series(cell)[number]
        lacking = np.flatnonzero(series.lacks(0, needed)).tolist() if len(series.rows) else range(needed)
        self.stored += needed - len(lacking)
        if lacking:
            self.unmeasured += int(np.sum(series.rows["outcome"][:needed] != MISSING)) - needed + len(lacking)
            self.stale.update({(spec.label, cause): n for cause, n in self.held.stale(cell, spec).items()})
        return lacking


def check_limits(study: Study, memory: float) -> None:
    if study.name.lower() in RESERVED_NAMES or study.name.startswith("."):
        raise InputError("the results folder keeps this name for itself; rename the study's file")
    series = (len(study.cells) + len(study.searches)) * len(study.estimators)
    for count, what, limit in (
        (series, "cells × estimators", MAX_SERIES),
        (series * study.trials.max, "cells × estimators × trials", MAX_ROWS),
    ):
        if count > limit:
            raise InputError(f"{what} is {count:,}, and the limit for one study is {limit:,}")
    for cell in study.extreme_cells:
        cost.check_memory(cell.model, study.estimators, memory)


def find_needs(number: int, held: StoredTrials) -> Needs:
    """`number` is the study's place in the run, by which its tasks name it."""
    study, cells = held.study, held.study.distinct_cells
    tracers = [Tracer(study, search, held.series) for search in study.searches]
    for tracer in tracers:
        for column in range(len(study.estimators)):
            tracer.finished(column)
    # For each estimator, the cell of its search's middle trial stands for all that it will visit.
    typical = [_middle(asked) for tracer in tracers for asked in tracer.asked.values()]
    paces, guessed = _paces(held, cells + typical)
    columns = range(len(study.estimators))
    needs = Needs(held, [[cell] for cell in cells], guessed=guessed)
    for place, cell in enumerate(cells):
        _cell_task(needs, (number, place), cell, paces[place])
    for place, tracer in enumerate(tracers):
        needs.places.append(list({each: 0 for asked in tracer.asked.values() for each in asked}))
        first = place * len(columns)
        own = [paces[len(cells) + first + column][column] for column in columns]
        _search_task(needs, (number, len(cells) + place), tracer, typical[first], own)
    return needs


def _middle(asked: Mapping[Cell, int]) -> Cell:
    totals = np.cumsum(list(asked.values()))
    return list(asked)[int(np.searchsorted(totals, totals[-1] / 2))]


def _cell_task(needs: Needs, name: tuple[int, int], cell: Cell, paces: Sequence[float]) -> None:
    study, stopping = needs.study, needs.study.trials
    guess = cost.expected_trials(cell.model, stopping)
    seconds, graphs, first, last = 0.0, 0, stopping.max, 0
    for column, (spec, series) in enumerate(zip(study.estimators, needs.held.series(cell), strict=True)):
        if lacking := needs.note(cell, column, needed := trials_needed(series, stopping)):
            trials = len(lacking) + max(guess - needed, 0)
            needs.expected += trials
            seconds += spec.method.cost.cell + trials * paces[column]
            graphs, first, last = max(graphs, trials), min(first, lacking[0]), max(last, lacking[-1] + 1)
    if graphs:
        seconds += graphs * cost.SAMPLING.seconds(cell.model)
        span = first, last if stopping.fixed else stopping.max
        memory = cost.trial_bytes(cell.model, study.estimators)
        needs.tasks.append(Task(*name, *span, graphs, seconds, memory, stopping.fixed, needs.guessed))


def _search_task(
    needs: Needs, name: tuple[int, int], tracer: Tracer, typical: Cell, paces: Sequence[float]
) -> None:
    study, seconds, graphs = needs.study, 0.0, 0
    guess = min(study.trials.max, cost.search_trials(tracer))
    for column, spec in enumerate(study.estimators):
        asked = tracer.asked[column]
        lacking = sum(len(needs.note(cell, column, trials)) for cell, trials in asked.items())
        if column not in tracer.crossings:
            graphs += (trials := lacking + max(guess - sum(asked.values()), 0))
            seconds += cost.SEARCH_CELLS * spec.method.cost.cell + cost.SEARCH_SECONDS
            seconds += trials * (paces[column] + cost.SAMPLING.seconds(typical.model))
    if graphs:
        needs.expected += graphs
        ends = (tracer.cell(x).model for x in (tracer.which.low, tracer.which.high))
        memory = max(cost.trial_bytes(model, study.estimators) for model in ends)
        needs.tasks.append(Task(*name, 0, study.trials.max, graphs, seconds, memory, False, needs.guessed))


def _paces(held: StoredTrials, cells: Sequence[Cell]) -> tuple[list[list[float]], bool]:
    """The seconds of a trial, by cell and estimator, and whether any of a user's is no more than a guess.

    An estimator's own figure is scaled to agree with all its stored timings in the study. That counts as one
    more timing in each cell, so a cell with many goes by its own.
    """
    study, specs = held.study, held.study.estimators
    modelled = np.array([[spec.method.seconds(cell.model) for spec in specs] for cell in cells])
    seconds, counts = np.zeros((2, *modelled.shape))
    for row, cell in enumerate(cells):
        for column, series in enumerate(held.series(cell)):
            if len(rows := series.rows):
                timings = rows["seconds"][rows["outcome"] != MISSING]
                seconds[row, column], counts[row, column] = timings.sum(), len(timings)
    foreseen = (counts * modelled).sum(axis=0)
    factors = np.divide(seconds.sum(axis=0), foreseen, out=np.ones(len(specs)), where=foreseen > 0)
    untimed = [spec for spec, count in zip(specs, counts.sum(axis=0), strict=True) if not count]
    guessed = bool(untimed) and bool(functions_of(study.family, untimed))
    return ((seconds + factors * modelled) / (counts + 1)).tolist(), guessed
