"""Running the trials that a cell still needs, in one process or several: for jobs and `simulate` alike."""

import math
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from planted.arrays import Array
from planted.estimators.base import Method
from planted.models.base import Model
from planted.scheduling import cost
from planted.study.resolved import Budget, EstimatorSpec
from planted.trials import clock
from planted.trials.series import Series
from planted.trials.stopping import trials_needed
from planted.trials.trial import run_trials
from planted.trials.user import method_for

CHUNK_SECONDS = 0.25  # how long a process works before it reports


@dataclass(frozen=True)
class Chunk:
    """Consecutive trials of some of a cell's estimators: `rows[:, j]` belongs to number `active[j]`."""

    active: tuple[int, ...]
    first: int
    rows: Array
    constants: Sequence[dict[str, float]]
    seconds: float
    cpu: float  # CPU seconds spent on the trials,
    building: float  # and on the estimators' constants


@dataclass(unsafe_hash=True)
class Bench:
    """A cell and its estimators, each built on first use. A copy in another process equals it."""

    model: Model = field(compare=False)
    specs: Sequence[EstimatorSpec] = field(compare=False)
    seed: int = field(compare=False)
    identity: uuid.UUID = field(default_factory=uuid.uuid4)
    built: dict[int, tuple[str, Method, dict[str, float]]] = field(
        default_factory=dict, init=False, compare=False
    )

    def run(self, active: tuple[int, ...], trials: range) -> Chunk:
        start = clock.cpu()
        for number in active:
            if number not in self.built:
                method = method_for(spec := self.specs[number], self.model)
                self.built[number] = (
                    spec.key,
                    method,
                    {name: float(x) for name, x in method.constants.items()},
                )
        keys, methods, constants = zip(*(self.built[number] for number in active), strict=True)
        ready, began = clock.cpu(), clock.wall()
        rows = run_trials(self.model, self.seed, dict(zip(keys, methods, strict=True)), trials)
        return Chunk(
            active, trials.start, rows, constants, clock.wall() - began, clock.cpu() - ready, ready - start
        )


@dataclass(frozen=True)
class Workers:
    count: int
    run: Callable[[Bench, tuple[int, ...], Iterator[range]], Iterator[Chunk]]


@contextmanager
def workers(count: int) -> Iterator[Workers]:
    """This process, or `count` others. Each has one BLAS thread, so that sums have one order everywhere."""
    if count == 1:
        with threadpool_limits(1):
            yield Workers(1, lambda bench, active, chunks: (bench.run(active, each) for each in chunks))
        return
    from joblib import Parallel, delayed, parallel_config

    def run(bench: Bench, active: tuple[int, ...], chunks: Iterator[range]) -> Any:
        return parallel(delayed(_run_there)(bench, active, each) for each in chunks)

    with (
        threadpool_limits(1),
        parallel_config("loky", inner_max_num_threads=1),
        Parallel(count, return_as="generator_unordered", batch_size=1) as parallel,
    ):
        yield Workers(count, run)


def complete(
    bench: Bench, series: Sequence[Series], budget: Budget, span: range, pool: Workers
) -> Iterator[Chunk]:
    """Add to each series the trials of `span` that it needs, yielding them as they come.

    Trials run in order, so each graph is sampled once for all the estimators that still want it.
    """
    first = span.start
    pace: dict[tuple[int, ...], float] = {}  # the seconds of a trial, as last measured
    needed = [min(trials_needed(each, budget), span.stop) for each in series]
    while first < (end := max(needed)):
        lacking = np.zeros((len(series), end - first), dtype=bool)
        for row, each, last in zip(lacking, series, needed, strict=True):
            row[: max(last - first, 0)] = each.lacks(first, last)
        changes = (lacking != lacking[:, :1]).any(axis=0)
        last = first + int(changes.argmax()) if changes.any() else end
        active = tuple(np.flatnonzero(lacking[:, 0]).tolist())
        if active and budget.half_width is not None:  # trials past a stop are kept, but never counted
            last = min(last + (first - last) % pool.count, span.stop)
        if active:
            for chunk in pool.run(bench, active, _chunks(range(first, last), pace, active, pool.count)):
                pace[active] = chunk.seconds / len(chunk.rows)
                for column, number in enumerate(active):
                    series[number].add(chunk.first, chunk.rows[:, column])
                    series[number].constants = chunk.constants[column]
                yield chunk
        for number in active:
            needed[number] = min(trials_needed(series[number], budget), span.stop)
        first = last


def run_cell(
    model: Model,
    specs: Sequence[EstimatorSpec],
    budget: Budget,
    seed: int,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> list[Series]:
    """Every trial that the budget calls for, from nothing. `progress` gets the trials done and expected."""
    cost.check_memory(model, specs, psutil.virtual_memory().total / jobs)
    series = [Series() for _ in specs]
    done = 0
    with workers(jobs) as pool:
        for chunk in complete(Bench(model, specs, seed), series, budget, range(budget.max), pool):
            done += len(chunk.rows)
            if progress:
                progress(done, max(done, *(trials_needed(each, budget) for each in series)))
    return [replace(each, rows=each.rows[: trials_needed(each, budget)]) for each in series]


def _chunks(
    trials: range, pace: dict[tuple[int, ...], float], active: tuple[int, ...], processes: int
) -> Iterator[range]:
    """Sized by the latest pace, and shorter towards the end so that the processes finish together."""
    while trials:
        size = int(CHUNK_SECONDS / pace.get(active, math.inf))
        size = max(1, min(size, math.ceil(len(trials) / processes)))
        yield trials[:size]
        trials = trials[size:]


def _run_there(bench: Bench, active: tuple[int, ...], trials: range) -> Chunk:
    return _first_copy(bench).run(active, trials)


@lru_cache(maxsize=1)
def _first_copy(bench: Bench) -> Bench:
    """The copy that has already built its estimators."""
    return bench
