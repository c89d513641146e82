"""Adding the stored trials of one results folder to another's."""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from planted.errors import InputError
from planted.files import lock
from planted.store.segments import STORE, Stretch, read_store, write_segments


def merge(sources: Sequence[Path], results: Path) -> str:
    """Copy each trial that `results` lacks, and say how many there were.

    Nothing is removed and each new file appears whole, so a merge that is killed can simply be run again.
    """
    for source in sources:
        if not (source / STORE).is_dir():
            raise InputError(f"{source} has no store of trials; give a results folder, which holds {STORE}")
    held: dict[Any, list[tuple[int, int]]] = defaultdict(list)
    added = known = damaged = 0

    def new_parts(stretch: Stretch) -> Iterator[Stretch]:
        nonlocal added, known
        spans, lacking = held[_identity(stretch)], np.ones(len(stretch.rows), dtype=bool)
        for first, last in spans:
            lacking[max(first - stretch.first, 0) : max(last - stretch.first, 0)] = False
        spans.append((stretch.first, stretch.first + len(lacking)))
        added, known = added + int(lacking.sum()), known + int((~lacking).sum())
        for start, end in (
            np.flatnonzero(np.diff(lacking, prepend=False, append=False)).reshape(-1, 2).tolist()
        ):
            yield stretch._replace(first=stretch.first + start, rows=stretch.rows[start:end])

    def theirs() -> Iterator[Stretch]:
        nonlocal damaged
        for segment in (each for source in sources for each in read_store(source / STORE)):
            damaged += segment.damaged
            yield from (part for stretch in segment.stretches for part in new_parts(stretch))

    with lock(results):
        for stretch in (each for segment in read_store(results / STORE) for each in segment.stretches):
            held[_identity(stretch)].append((stretch.first, stretch.first + len(stretch.rows)))
        write_segments(results / STORE / f"merged-{uuid.uuid4().hex[:12]}", theirs())
    skipped = f" {damaged:,} damaged files were left out." * bool(damaged)
    return f"Added {added:,} trials; {known:,} were there already.{skipped} Rerun the studies for new tables."


def _identity(stretch: Stretch) -> tuple[Any, ...]:
    code = stretch.fingerprint.behaviour, stretch.fingerprint.parts["NumPy"]
    return stretch.key, code, _anywhere(stretch.inputs), tuple(sorted(stretch.metrics.items()))


@cache
def _anywhere(inputs: str) -> str:
    """The inputs without the folders that they were in, which differ between co-authors."""
    return json.dumps({name: used for name, (_, used) in json.loads(inputs).items()}, sort_keys=True)
