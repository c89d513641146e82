"""Every trial ever computed, in immutable Parquet segments: `<results>/.store/<job>/<random>.parquet`.

A row of a segment is a run of consecutive trials of one series. Writers never share a file and take no lock,
so any number of nodes can add to one store. Rows with the same key are equal but for their timings.

Arrays cross to Arrow as raw buffers, because its converters would cost every job the import of pandas.
"""

import json
import uuid
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from planted.arrays import Array
from planted.experiment.files import replacing
from planted.experiment.series import ROW
from planted.study.fingerprint import Fingerprint

STORE = ".store"
FIELDS = ("outcome", "errors", "seconds")


class Key(NamedTuple):
    """What names a series: never a label or a budget."""

    cell: str
    seed: str
    estimator: str
    fingerprint: str


class Run(NamedTuple):
    key: Key
    first: int
    rows: Array
    constants: dict[str, float]
    platform: str  # the CPU and the libraries that computed it


class Damaged(Exception):
    """A segment that cannot be read. Its trials count as not yet computed."""


@dataclass(frozen=True)
class Segment:
    runs: list[Run]
    fingerprints: dict[str, Fingerprint]  # by digest, to say why a run cannot be reused


def segments(store: Path, folders: Iterable[str] = ("*",)) -> Iterator[Path]:
    for folder in folders:
        yield from sorted(store.glob(f"{folder}/*.parquet"))


def write_segment(folder: Path, runs: Sequence[Run], fingerprints: Mapping[str, Fingerprint]) -> None:
    columns = {name: _texts([run.key[i] for run in runs]) for i, name in enumerate(Key._fields)}
    columns["first"] = _numbers(np.array([run.first for run in runs], dtype=np.int64))
    columns["constants"] = _texts([json.dumps(run.constants) for run in runs])
    columns["platform"] = _texts([run.platform for run in runs])
    offsets = _numbers(_offsets([run.rows for run in runs]))
    for name in FIELDS:
        values = _numbers(np.concatenate([run.rows[name] for run in runs]))
        columns[name] = pa.LargeListArray.from_arrays(offsets, values)
    parts = {digest: fingerprints[digest].parts for digest in {run.key.fingerprint for run in runs}}
    table = pa.Table.from_arrays(list(columns.values()), names=list(columns))
    with replacing(folder / f"{uuid.uuid4().hex}.parquet") as path, path.open("wb") as file:
        table = table.replace_schema_metadata({"fingerprints": json.dumps(parts)})
        pq.write_table(table, file, compression="zstd", write_page_checksum=True)


def read_segment(path: Path, cells: Container[str] | None = None) -> Segment:
    """The runs of these cells, or of all. Where there are none, no trials are read."""
    try:
        with path.open("rb") as handle:
            file = pq.ParquetFile(handle, page_checksum_verification=True)
            named = file.read(["cell"], use_threads=False)["cell"].to_pylist()
            chosen = [i for i, cell in enumerate(named) if cells is None or cell in cells]
            if not chosen:
                return Segment([], {})
            table = file.read(use_threads=False)
        parts = json.loads(table.schema.metadata[b"fingerprints"])
        lists = {name: table[name].combine_chunks() for name in FIELDS}
        offsets = np.from_dlpack(lists["outcome"].offsets).tolist()
        rows = np.empty(offsets[-1], ROW)
        for name, column in lists.items():
            rows[name] = np.from_dlpack(column.values)
        described = table.select([*Key._fields, "first", "constants", "platform"])
        heads = list(zip(*described.to_pydict().values(), strict=True))
        runs = [_run(heads[i], rows[offsets[i] : offsets[i + 1]]) for i in chosen]
    except (OSError, ValueError, LookupError, TypeError, pa.ArrowException) as error:
        raise Damaged(f"{path} is damaged") from error
    return Segment(runs, {digest: Fingerprint(each) for digest, each in parts.items()})


def _run(head: tuple[Any, ...], rows: Array) -> Run:
    *key, first, constants, platform = head
    return Run(Key(*key), first, rows, json.loads(constants), platform)


def _offsets(items: Sequence[Any]) -> Array:
    return np.cumsum([0, *map(len, items)], dtype=np.int64)


def _numbers(values: Array) -> Any:
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])


def _texts(values: Sequence[str]) -> Any:
    encoded = [value.encode() for value in values]
    buffers = [None, pa.py_buffer(_offsets(encoded)), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(values), buffers)
