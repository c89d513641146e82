"""Every trial ever computed, in immutable Parquet segments: `<results>/.store/<shelf>/<hash>.parquet`.

A row of a segment is a stretch of consecutive trials of one series. A segment is named by the hash of its
bytes, so damage is always seen. Each job has a folder of its own, its shelf, and takes no lock, so any number
of nodes can add to one store. Two copies of a trial are equal but for their timings, and count once.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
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
from planted.trials.series import FIELDS, ROW, row_type

STORE = ".store"
SEGMENT_ROWS = 2_000_000  # merging stops at about this many trials,
SEGMENT_STRETCHES = 50_000  # or stretches


class Key(NamedTuple):
    """What names a series: never a label, nor how many trials were asked for."""

    cell: str
    seed: str
    estimator: str


class Stretch(NamedTuple):
    key: Key
    fingerprint: Fingerprint
    first: int
    rows: Array
    constants: dict[str, float]
    platform: str  # the CPU and the libraries that computed it
    inputs: str = "{}"  # what the user's functions used, as JSON
    metrics: Mapping[str, str] = {}  # the behaviour behind each one in the rows

    @property
    def origin(self) -> tuple[Any, ...]:
        """Equal for stretches that differ in nothing but the numbers of their trials."""
        return self.key, self.fingerprint.digest, self.inputs, tuple(self.metrics.items())


class Segment(NamedTuple):
    path: Path
    stretches: list[Stretch]
    damaged: bool = False  # then it has no stretches, and its trials count as not yet computed


def write_segment(shelf: Path, stretches: Iterable[Stretch]) -> Path:
    joined = _joined(stretches)
    heads, rows = [each[0] for each in joined], [[piece.rows for piece in each] for each in joined]
    columns: dict[str, Any] = {name: [head.key[i] for head in heads] for i, name in enumerate(Key._fields)}
    columns |= {name: [getattr(head, name) for head in heads] for name in ("first", "platform", "inputs")}
    columns |= {
        name: [json.dumps(getattr(head, name)) for head in heads] for name in ("constants", "metrics")
    }
    columns["fingerprint"] = [head.fingerprint.digest for head in heads]
    for name in FIELDS:
        columns[name] = _lists([[piece[name] for piece in each] for each in rows], ROW[name])
    values = [
        [piece[name] for name in head.metrics for piece in each]
        for head, each in zip(heads, rows, strict=True)
    ]
    columns["values"] = _lists(values, np.float64)
    parts = {head.fingerprint.digest: head.fingerprint.parts for head in heads}
    table = pa.table(columns, metadata={"fingerprints": json.dumps(parts)})
    pq.write_table(table, sink := pa.BufferOutputStream(), compression="zstd")
    content = sink.getvalue().to_pybytes()
    with replacing(path := shelf / _name(content)) as new:
        new.write_bytes(content)
    return path


def read_store(
    store: Path, shelves: Iterable[str] | None = None, wanted: Callable[[str, str, str], bool] | None = None
) -> Iterator[Segment]:
    """The segments of these shelves, or of all, with the stretches whose keys are wanted, or with all."""
    for shelf in sorted(store.glob("*/") if shelves is None else (store / name for name in shelves)):
        seen: set[Path] = set()
        # A job may merge its shelf meanwhile. It writes before it removes, so another look finds the trials.
        while unread := sorted(set(shelf.glob("*.parquet")) - seen):
            seen.update(unread)
            for path in unread:
                with suppress(FileNotFoundError):
                    yield read_segment(path, wanted)


def read_segment(path: Path, wanted: Callable[[str, str, str], bool] | None = None) -> Segment:
    content = path.read_bytes()  # a file that cannot be opened is an error, and is never taken for damaged
    if path.name != _name(content):
        return Segment(path, [], damaged=True)
    file = pq.ParquetFile(pa.BufferReader(content))
    keys = zip(*file.read(Key._fields, use_threads=False).to_pydict().values(), strict=True)
    if not (chosen := {i: Key(*key) for i, key in enumerate(keys) if wanted is None or wanted(*key)}):
        return Segment(path, [])
    table = file.read(use_threads=False)
    lists = {name: table[name].combine_chunks() for name in table.column_names if name in (*FIELDS, "values")}
    offsets = {name: column.offsets.to_pylist() for name, column in lists.items()}
    flat = {name: np.from_dlpack(column.values) for name, column in lists.items()}
    heads = table.drop_columns([*lists, *Key._fields]).to_pylist()
    code = {
        name: Fingerprint(parts) for name, parts in json.loads(table.schema.metadata[b"fingerprints"]).items()
    }
    stretches = []
    for i, key in chosen.items():
        head, own = heads[i], {name: flat[name][ends[i] : ends[i + 1]] for name, ends in offsets.items()}
        metrics = json.loads(head.get("metrics", "{}"))  # format 1 has neither metrics nor inputs
        rows = np.empty(len(own["outcome"]), row_type(metrics) if metrics else ROW)
        own |= zip(metrics, own["values"].reshape(len(metrics), -1), strict=True) if metrics else {}
        for name in rows.dtype.names or ():
            rows[name] = own[name]
        described = json.loads(head["constants"]), head["platform"], head.get("inputs", "{}"), metrics
        stretches.append(Stretch(key, code[head["fingerprint"]], head["first"], rows, *described))
    return Segment(path, stretches)


def merge_shelf(shelf: Path) -> None:
    """Make one file of many, or a long run on a cluster would leave millions."""
    if len(paths := sorted(shelf.glob("*.parquet"))) > 1:
        with suppress(FileNotFoundError):  # another attempt at this job is doing the same
            rewrite((segment for segment in map(read_segment, paths) if not segment.damaged), shelf)


def rewrite(segments: Iterable[Segment], shelf: Path) -> None:
    """Write the segments' trials into few files, and only then remove the files that they came from."""
    old: set[Path] = set()

    def stretches() -> Iterator[Stretch]:
        for segment in segments:
            old.add(segment.path)
            yield from segment.stretches

    new = write_segments(shelf, stretches())
    for path in old - new:
        path.unlink(missing_ok=True)


def write_segments(shelf: Path, stretches: Iterable[Stretch]) -> set[Path]:
    """As few files as can each be held in memory."""
    written, waiting, rows = set(), [], 0
    for stretch in stretches:
        waiting.append(stretch)
        rows += len(stretch.rows)
        if rows > SEGMENT_ROWS or len(waiting) > SEGMENT_STRETCHES:
            written.add(write_segment(shelf, waiting))
            waiting, rows = [], 0
    return written | ({write_segment(shelf, waiting)} if waiting else set())


def _name(content: bytes) -> str:
    return f"{sha256(content).hexdigest()[:32]}.parquet"


def _joined(stretches: Iterable[Stretch]) -> list[list[Stretch]]:
    """Grouped so that each group continues one series without a gap."""
    groups: list[list[Stretch]] = []
    end = None
    for stretch in sorted(stretches, key=lambda stretch: (stretch.origin, stretch.first)):
        if (stretch.origin, stretch.platform, stretch.first) != end:
            groups.append([])
        groups[-1].append(stretch)
        end = stretch.origin, stretch.platform, stretch.first + len(stretch.rows)
    return groups


def _lists(groups: list[list[Array]], kind: Any) -> Any:
    """A list for each group, of all its arrays' values."""
    offsets = np.cumsum([0, *(sum(map(len, group)) for group in groups)])
    values = np.concatenate([np.empty(0, kind), *(array for group in groups for array in group)])
    return pa.LargeListArray.from_arrays(offsets, values)
