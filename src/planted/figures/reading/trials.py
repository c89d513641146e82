"""The little that figures need from trials.parquet, which can be too large to unpack whole.

Its trials are in the order of the summary's rows, and each row's are numbered from 0.
"""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from pyarrow import compute, parquet

from planted.arrays import Array


def first_failures(content: bytes, summary: pd.DataFrame) -> Array:
    """For each row of the summary, the lowest trial number that failed, or −1."""
    found = np.full(len(summary), -1)
    for rows, batch in _batches(content, summary, ["trial", "outcome"]):
        failed = np.asarray(compute.equal(batch["outcome"], "failure"))
        failing, first = np.unique(rows[failed], return_index=True)
        new = found[failing] < 0
        found[failing[new]] = np.asarray(batch["trial"])[failed][first[new]]
    return found


def column(content: bytes, summary: pd.DataFrame, name: str, wanted: pd.Index) -> dict[int, Array]:
    """The values of one column in the trials of some rows of the summary."""
    pieces: dict[int, list[Array]] = {row: [] for row in wanted}
    for rows, batch in _batches(content, summary, [name]):
        present, starts = np.unique(rows, return_index=True)
        values = np.split(batch[name].to_numpy(zero_copy_only=False), starts[1:])
        for row, piece in zip(present.tolist(), values, strict=True):
            if row in pieces:
                pieces[row].append(piece.copy())
    return {row: np.concatenate(each) for row, each in pieces.items()}


def _batches(content: bytes, summary: pd.DataFrame, columns: list[str]) -> Iterator[tuple[Array, Any]]:
    ends, done = np.cumsum(summary["trials"].to_numpy()), 0
    with BytesIO(content) as file:
        for batch in parquet.ParquetFile(file).iter_batches(1 << 18, columns=columns, use_threads=False):
            yield np.searchsorted(ends, np.arange(done, done := done + len(batch)), side="right"), batch
