"""Every trial ever computed, in immutable Parquet segments: `<results>/.store/<shelf>/<hash>.parquet`.

A row of a segment is a run of consecutive trials of one series. A segment is named by the hash of its bytes,
so damage is always seen. Each job has a shelf of its own and takes no lock, so any number of nodes can add to
one store. Trials with the same key are equal but for their timings, so a second copy does no harm.

Arrays cross to Arrow as raw buffers, because its converters would cost every job the import of pandas.
"""

import json
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from planted.arrays import Array
from planted.files import replacing
from planted.store.fingerprint import Fingerprint
from planted.trials.series import ROW

STORE = ".store"
FIELDS = ("outcome", "errors", "seconds")
SEGMENT_ROWS = 2_000_000  # merging stops at about this many trials,
SEGMENT_RUNS = 50_000  # or runs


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


class Segment(NamedTuple):
    path: Path
    runs: list[Run]
    fingerprints: dict[str, Fingerprint]  # by digest, to say why a run cannot be reused
    damaged: bool = False  # then it has no runs, and its trials count as not yet computed


def write_segment(shelf: Path, runs: Iterable[Run], fingerprints: Mapping[str, Fingerprint]) -> Path:
    stretches = _stretches(runs)
    heads, pieces = [each[0] for each in stretches], [run.rows for each in stretches for run in each]
    columns = {name: _texts([run.key[i] for run in heads]) for i, name in enumerate(Key._fields)}
    columns["first"] = _numbers(np.array([run.first for run in heads], dtype=np.int64))
    columns["constants"] = _texts([json.dumps(run.constants) for run in heads])
    columns["platform"] = _texts([run.platform for run in heads])
    offsets = _offsets(sum(len(run.rows) for run in each) for each in stretches)
    rows = np.frombuffer(b"".join(piece.tobytes() for piece in pieces), ROW)
    for name in FIELDS:
        columns[name] = pa.LargeListArray.from_arrays(offsets, _numbers(rows[name].copy()))
    parts = {digest: fingerprints[digest].parts for digest in sorted({run.key.fingerprint for run in heads})}
    table = pa.Table.from_arrays(
        [*columns.values()], [*columns], metadata={"fingerprints": json.dumps(parts)}
    )
    pq.write_table(table, sink := pa.BufferOutputStream(), compression="zstd")
    content = sink.getvalue().to_pybytes()
    with replacing(path := shelf / _name(content)) as new:
        new.write_bytes(content)
    return path


def read_store(
    store: Path, shelves: Iterable[str] | None = None, cells: Container[str] | None = None
) -> Iterator[Segment]:
    """The segments of these shelves, or of all, with the runs of these cells, or of all."""
    for shelf in sorted(store.glob("*/") if shelves is None else (store / name for name in shelves)):
        seen: set[Path] = set()
        # A job may merge its shelf meanwhile. It writes before it removes, so another look finds the trials.
        while unread := sorted(set(shelf.glob("*.parquet")) - seen):
            seen.update(unread)
            for path in unread:
                with suppress(FileNotFoundError):
                    yield read_segment(path, cells)


def read_segment(path: Path, cells: Container[str] | None = None) -> Segment:
    content = path.read_bytes()  # a file that cannot be opened is an error, and is never taken for damaged
    if path.name != _name(content):
        return Segment(path, [], {}, damaged=True)
    file = pq.ParquetFile(pa.BufferReader(content))
    named = file.read(["cell"], use_threads=False)["cell"].to_pylist()
    chosen = [i for i, cell in enumerate(named) if cells is None or cell in cells]
    if not chosen:
        return Segment(path, [], {})
    table = file.read(use_threads=False)
    lists = {name: table[name].combine_chunks() for name in FIELDS}
    offsets = np.from_dlpack(lists["outcome"].offsets).tolist()
    rows = np.empty(offsets[-1], ROW)
    for name, column in lists.items():
        rows[name] = np.from_dlpack(column.values)
    described = table.select([*Key._fields, "first", "constants", "platform"])
    heads = list(zip(*described.to_pydict().values(), strict=True))
    runs = [_run(heads[i], rows[offsets[i] : offsets[i + 1]]) for i in chosen]
    parts = json.loads(table.schema.metadata[b"fingerprints"])
    return Segment(path, runs, {digest: Fingerprint(each) for digest, each in parts.items()})


def merge_shelf(shelf: Path) -> None:
    """Make one file of many, or a long run on a cluster would leave millions."""
    if len(paths := sorted(shelf.glob("*.parquet"))) > 1:
        with suppress(FileNotFoundError):  # another attempt at this job is doing the same
            rewrite((segment for segment in map(read_segment, paths) if not segment.damaged), shelf)


def rewrite(segments: Iterable[Segment], shelf: Path) -> None:
    """Write the segments' runs into few files, and only then remove the files that they came from."""
    old, new, rows = set[Path](), set[Path](), 0
    runs: list[Run] = []
    code: dict[str, Fingerprint] = {}
    for segment in segments:
        old.add(segment.path)
        runs += segment.runs
        code |= segment.fingerprints
        rows += sum(len(run.rows) for run in segment.runs)
        if rows > SEGMENT_ROWS or len(runs) > SEGMENT_RUNS:
            new.add(write_segment(shelf, runs, code))
            runs, rows = [], 0
    if runs:
        new.add(write_segment(shelf, runs, code))
    for path in old - new:
        path.unlink(missing_ok=True)


def _name(content: bytes) -> str:
    return f"{sha256(content).hexdigest()[:32]}.parquet"


def _stretches(runs: Iterable[Run]) -> list[list[Run]]:
    """Runs grouped so that each group continues one series without a gap."""
    stretches: list[list[Run]] = []
    end = None
    for run in sorted(runs, key=lambda run: run[:2]):
        if (run.key, run.platform, run.first) != end:
            stretches.append([])
        stretches[-1].append(run)
        end = run.key, run.platform, run.first + len(run.rows)
    return stretches


def _run(head: tuple[Any, ...], rows: Array) -> Run:
    *key, first, constants, platform = head
    return Run(Key(*key), first, rows, json.loads(constants), platform)


def _offsets(lengths: Iterable[int]) -> Any:
    return _numbers(np.cumsum([0, *lengths], dtype=np.int64))


def _numbers(values: Array) -> Any:
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])


def _texts(values: Sequence[str]) -> Any:
    encoded = [value.encode() for value in values]
    buffers = [None, _offsets(map(len, encoded)).buffers()[1], pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(values), buffers)
