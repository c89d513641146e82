"""What a study still needs, given the store, and what that will cost."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from planted.errors import InputError
from planted.scheduling import cost
from planted.scheduling.shards import Task
from planted.store.index import Holdings, Pinned
from planted.study.resolved import Study
from planted.trials.series import MISSING
from planted.trials.stopping import schedule, trials_needed

MAX_SERIES = 10**6  # cells × estimators: the rows of one summary.csv
MAX_ROWS = 10**9  # cells × estimators × trials: the rows of one trials.parquet
RESERVED_NAMES = ("theory", "report.html", "readme.md")


@dataclass
class Needs:
    """A trial counts once for each estimator, as in trials.parquet."""

    pinned: Pinned
    tasks: list[Task] = field(default_factory=list)
    guessed: bool = False  # whether the time of a user's function is unknown
    stored: int = 0
    expected: int = 0  # still to run
    #: Stored trials that other code computed, by the estimator's label and by what has changed since.
    stale: Counter[tuple[str, tuple[str, ...]]] = field(default_factory=Counter)

    @property
    def series(self) -> int:
        return len(self.pinned.study.cells) * len(self.pinned.study.estimators)

    @property
    def most_rows(self) -> int:
        budget = self.pinned.study.trials
        return self.series * (
            schedule(budget.max, budget.half_width)[0][-1] if budget.half_width else budget.max
        )


def check_limits(study: Study, memory: float) -> None:
    if study.name.lower() in RESERVED_NAMES or study.name.startswith("."):
        raise InputError("the results folder keeps this name for itself; rename the study's file")
    series = len(study.cells) * len(study.estimators)
    for count, what, limit in (
        (series, "cells × estimators", MAX_SERIES),
        (series * study.trials.max, "cells × estimators × trials", MAX_ROWS),
    ):
        if count > limit:
            raise InputError(f"{what} is {count:,}, and the limit for one study is {limit:,}")
    for cell in study.cells:
        cost.check_memory(cell, study.estimators, memory)


def find_needs(number: int, pinned: Pinned, held: Holdings) -> Needs:
    """`number` is the study's place in the run, by which its tasks name it."""
    study, budget = pinned.study, pinned.study.trials
    fixed = budget.half_width is None
    paces, guessed = _paces(pinned, held)
    needs = Needs(pinned, guessed=guessed)
    causes: dict[tuple[str, str], tuple[str, ...]] = {}
    for index, cell in enumerate(study.cells):
        guess = cost.expected_trials(cell, budget)
        seconds, graphs, first, last = 0.0, 0, budget.max, 0
        for spec, key, pace in zip(study.estimators, pinned.keys(cell), paces[index], strict=True):
            series = held.series[key]
            needed = trials_needed(series, budget)
            lacking = np.flatnonzero(series.lacks(0, needed)) if len(series.rows) else range(needed)
            needs.stored += needed - len(lacking)
            if len(lacking) == 0:
                continue
            trials = len(lacking) + max(guess - needed, 0)
            needs.expected += trials
            seconds += cost.cell_seconds(cell, spec.name) + trials * pace
            graphs, first, last = max(graphs, trials), min(first, lacking[0]), max(last, lacking[-1] + 1)
            for other, count in held.stale.get(key[:3], ()):
                pair = (key.fingerprint, other.digest)
                if pair not in causes:
                    causes[pair] = tuple(sorted(other.differences(pinned.code[key.estimator])))
                needs.stale[spec.label, causes[pair]] += count
        predict = held.series[pinned.prediction(cell)].constants is None
        if graphs or predict:
            seconds += graphs * cost.trial_seconds(cell, [cost.SAMPLING])[0]
            seconds += predict * cost.cell_seconds(cell, cost.PREDICTION)
            span = (int(first), int(last) if fixed else budget.max) if graphs else (0, 0)
            memory = cost.trial_bytes(cell, study.estimators)
            needs.tasks.append(Task(number, index, *span, graphs, seconds, memory, fixed, guessed))
    return needs


def _paces(pinned: Pinned, held: Holdings) -> tuple[list[list[float]], bool]:
    """The seconds of a trial, by cell and estimator, and whether any of a user's is no more than a guess.

    An estimator's own figure is scaled to agree with all its stored timings in the study. That counts as one
    more timing in each cell, so a cell with many goes by its own.
    """
    study = pinned.study
    names = [spec.name for spec in study.estimators]
    modelled = np.array([cost.trial_seconds(cell, names) for cell in study.cells])
    seconds, counts = np.zeros((2, *modelled.shape))
    for row, cell in enumerate(study.cells):
        for column, key in enumerate(pinned.keys(cell)):
            if len(rows := held.series[key].rows):
                timings = rows["seconds"][rows["outcome"] != MISSING]
                seconds[row, column], counts[row, column] = timings.sum(), len(timings)
    foreseen = (counts * modelled).sum(axis=0)
    factors = np.divide(seconds.sum(axis=0), foreseen, out=np.ones(len(names)), where=foreseen > 0)
    untimed = [spec for spec, count in zip(study.estimators, counts.sum(axis=0), strict=True) if not count]
    return ((seconds + factors * modelled) / (counts + 1)).tolist(), any(spec.use for spec in untimed)
