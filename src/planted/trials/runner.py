"""Running the trials that a cell still needs, in one process or several: for jobs and `simulate` alike."""

import math
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from planted.arrays import Array
from planted.estimators.base import Method
from planted.models.base import Model
from planted.study.resolved import EstimatorSpec, MetricSpec, Stopping, functions_of
from planted.trials import clock
from planted.trials.scorers import scorer
from planted.trials.series import Series, row_type
from planted.trials.stopping import trials_needed
from planted.trials.trial import Scorer, Trial, run_trial
from planted.usercode.calling import inputs_of
from planted.usercode.inputs import Inputs

CHUNK_SECONDS = 0.25  # how long a process works before it reports


@dataclass(frozen=True)
class Chunk:
    """Consecutive trials of some of a cell's estimators: `rows[:, j]` belongs to number `active[j]`."""

    active: tuple[int, ...]
    first: int
    rows: Array
    constants: Sequence[dict[str, float]]
    inputs: Inputs
    seconds: float
    cpu: float  # CPU seconds spent on the trials,
    building: float  # and on the estimators' constants
    stopped_by: BaseException | None  # what cut it short, to be raised once its trials are safe


@dataclass(unsafe_hash=True)
class CellRunner:
    """A model with its estimators, each built on first use. A copy in another process equals it."""

    model: Model = field(compare=False)
    specs: Sequence[EstimatorSpec] = field(compare=False)
    metrics: Sequence[MetricSpec] = field(compare=False)
    seed: int = field(compare=False)
    identity: uuid.UUID = field(default_factory=uuid.uuid4)
    built: dict[int, Method] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def scorers(self) -> list[Scorer]:
        return [scorer(spec) for spec in self.metrics]

    def run(self, active: tuple[int, ...], trials: range, seconds: float) -> Chunk:
        """As many of the trials as begin within `seconds`."""
        start = clock.cpu()
        for number in active:
            if number not in self.built:
                self.built[number] = self.specs[number].build(self.model)
        methods, scorers = {self.specs[number].key: self.built[number] for number in active}, self.scorers
        rows: list[tuple[float, ...]] = []
        ready, began, stopped_by = clock.cpu(), clock.wall(), None
        try:
            for number in trials:
                rows += run_trial(Trial(self.model, self.seed, number), methods, scorers)
                if clock.wall() - began > seconds:
                    break
        except (Exception, KeyboardInterrupt) as error:
            if not rows:
                raise
            stopped_by = error
        return Chunk(
            active,
            trials.start,
            np.array(rows, row_type(spec.name for spec in self.metrics)).reshape(-1, len(active)),
            [{name: float(x) for name, x in method.constants.items()} for method in methods.values()],
            inputs_of(functions_of(self.model, [*(self.specs[number] for number in active), *self.metrics])),
            seconds=clock.wall() - began,
            cpu=clock.cpu() - ready,
            building=ready - start,
            stopped_by=stopped_by,
        )


@dataclass(frozen=True)
class Workers:
    """`run` computes some of the trials, and at least the first."""

    count: int
    run: Callable[[CellRunner, tuple[int, ...], range], Iterator[Chunk]]


@contextmanager
def workers(count: int) -> Iterator[Workers]:
    """This process, or `count` others. Each has one BLAS thread, so that sums have one order everywhere."""
    if count == 1:
        with threadpool_limits(1):
            yield Workers(1, lambda runner, active, trials: iter([runner.run(active, trials, CHUNK_SECONDS)]))
        return
    from joblib import Parallel, delayed, parallel_config

    paces: dict[tuple[CellRunner, tuple[int, ...]], float] = {}  # the seconds of a trial, as last measured

    def pieces(runner: CellRunner, active: tuple[int, ...], trials: range) -> Iterator[Any]:
        """Sized by the latest pace, and shorter towards the end so that the processes finish together."""
        while trials:
            size = int(CHUNK_SECONDS / paces.get((runner, active), math.inf))
            size = max(1, min(size, math.ceil(len(trials) / count)))
            yield delayed(_run_there)(runner, active, trials[:size])
            trials = trials[size:]

    def run(runner: CellRunner, active: tuple[int, ...], trials: range) -> Iterator[Chunk]:
        for chunk in parallel(pieces(runner, active, trials)):
            paces[runner, active] = chunk.seconds / len(chunk.rows)
            yield chunk

    with (
        threadpool_limits(1),
        parallel_config("loky", inner_max_num_threads=1),
        Parallel(count, return_as="generator_unordered", batch_size=1) as parallel,
    ):
        yield Workers(count, run)


def complete(
    runner: CellRunner, series: dict[int, Series], stopping: Stopping, span: range, pool: Workers
) -> Iterator[Chunk]:
    """Add to each estimator's series the trials of `span` that it needs, yielding them as they come.

    Trials run in order, so each graph is sampled once for all the estimators that still want it.
    """
    first, numbers = span.start, np.array(list(series))
    needed = {number: min(trials_needed(each, stopping), span.stop) for number, each in series.items()}
    while first < (end := min(max(needed.values()), first + 100_000)):
        lacking = np.zeros((len(series), end - first), dtype=bool)
        for row, (number, each) in zip(lacking, series.items(), strict=True):
            row[: max(needed[number] - first, 0)] = each.lacks(first, min(needed[number], end))
        changes = (lacking != lacking[:, :1]).any(axis=0)
        last = first + int(changes.argmax()) if changes.any() else end
        if not (active := tuple(numbers[lacking[:, 0]].tolist())):
            first = last
            continue
        if not stopping.fixed:  # trials past a stop are kept, but never counted
            last = min(last + (first - last) % pool.count, span.stop)
        for chunk in pool.run(runner, active, range(first, last)):
            for column, number in enumerate(active):
                series[number].add(chunk.first, chunk.rows[:, column])
                series[number].constants = chunk.constants[column]
            first += len(chunk.rows) * (chunk.first == first)
            yield chunk
            if chunk.stopped_by:
                raise chunk.stopped_by
        for number in active:
            needed[number] = min(trials_needed(series[number], stopping), span.stop)


def _run_there(runner: CellRunner, active: tuple[int, ...], trials: range) -> Chunk:
    return _first_copy(runner).run(active, trials, 8 * CHUNK_SECONDS)


@lru_cache(maxsize=32)  # a search returns to its cells
def _first_copy(runner: CellRunner) -> CellRunner:
    """The copy that has already built its estimators."""
    return runner
