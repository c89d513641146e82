"""The trials of one estimator on one cell, in memory."""

from dataclasses import dataclass, field

import numpy as np

from planted.arrays import Array

OUTCOMES = ("failure", "success", "undecided")
FAILURE, SUCCESS, UNDECIDED = range(3)
MISSING = -1  # the outcome of a trial that has not been run, and the errors of one without a labelling
ROW = np.dtype([("outcome", np.int8), ("errors", np.int32), ("seconds", np.float32)])
NO_ROWS = np.empty(0, ROW)


@dataclass(slots=True)
class Series:
    """`rows[i]` is trial i. There may be gaps, since the jobs that share a cell finish in any order."""

    rows: Array = field(default_factory=lambda: NO_ROWS)
    constants: dict[str, float] | None = None

    def add(self, first: int, rows: Array) -> None:
        last = first + len(rows)
        if last > len(self.rows):
            room = np.empty(max(last, len(self.rows) * 5 // 4), ROW)
            room["outcome"] = MISSING
            room[: len(self.rows)] = self.rows
            self.rows = room
        self.rows[first:last] = rows

    def outline(self, first: int, last: int) -> tuple[int, str]:
        """The outcomes alone, as text: all that a job needs to know of the trials that are already stored."""
        return first, self.rows["outcome"][first:last].tobytes().rstrip(bytes([MISSING % 256])).hex()

    def add_outline(self, first: int, outcomes: str) -> None:
        if outcomes:
            rows = np.zeros(len(outcomes) // 2, ROW)
            rows["outcome"] = np.frombuffer(bytes.fromhex(outcomes), np.int8)
            self.add(first, rows)

    def lacks(self, first: int, last: int) -> Array:
        """For each trial from `first` up to `last`, whether it has yet to be run."""
        lacking = np.ones(max(last - first, 0), dtype=bool)
        held = self.rows["outcome"][first:last]
        lacking[: len(held)] = held == MISSING
        return lacking
