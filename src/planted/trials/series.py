"""The trials of one estimator on one cell, in memory."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from planted.arrays import Array

OUTCOMES = ("failure", "success", "undecided")
FAILURE, SUCCESS, UNDECIDED = range(3)
MISSING = -1  # the outcome of a trial that has not been run, and the errors of one without a labelling
UNMEASURED = np.inf  # a metric that has not been computed. One without a labelling is NaN
ROW = np.dtype([("outcome", np.int8), ("errors", np.int32), ("seconds", np.float32)])
FIELDS = ("outcome", "errors", "seconds")
NO_ROWS = np.empty(0, ROW)


def row_type(metrics: Iterable[str]) -> np.dtype[Any]:
    return np.dtype([*ROW.descr, *((name, np.float64) for name in metrics)])


def metrics_of(rows: Array) -> tuple[str, ...]:
    return (rows.dtype.names or ())[len(FIELDS) :]


@dataclass(slots=True)
class Series:
    """`rows[i]` is trial i. There may be gaps, since the jobs that share a cell finish in any order."""

    rows: Array = field(default_factory=lambda: NO_ROWS)
    constants: dict[str, float] | None = None
    allowed_errors: int = 0

    def add(self, first: int, rows: Array) -> None:
        """Take what it needs of these rows, which judge by exact recovery and may have other metrics."""
        last, metrics = first + len(rows), metrics_of(self.rows)
        if last > len(self.rows):
            room = np.empty(max(last, len(self.rows) * 5 // 4), self.rows.dtype)
            room[len(self.rows) :] = (MISSING, MISSING, 0, *[UNMEASURED] * len(metrics))
            room[: len(self.rows)] = self.rows
            self.rows = room
        place = self.rows[first:last]
        for name in set(self.rows.dtype.names or ()) & set(rows.dtype.names or ()):
            place[name] = rows[name]
        if self.allowed_errors:
            place["outcome"][(place["errors"] > 0) & (place["errors"] <= self.allowed_errors)] = SUCCESS

    def lacks(self, first: int, last: int) -> Array:
        """For each trial from `first` up to `last`, whether it has yet to be run."""
        lacking = np.ones(max(last - first, 0), dtype=bool)
        held = self.rows[first:last]
        lacking[: len(held)] = held["outcome"] == MISSING
        for name in metrics_of(held):
            lacking[: len(held)] |= held[name] == UNMEASURED
        return lacking

    def head(self, trials: int) -> Series:
        return Series(self.rows[:trials], self.constants, self.allowed_errors)
