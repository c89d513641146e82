"""The one thing that removes stored trials."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from planted.errors import InputError
from planted.experiment.files import UNFINISHED, lock
from planted.experiment.holdings import Pinned, wanted_keys
from planted.experiment.store import STORE, Damaged, Run, read_segment, segments, write_segment
from planted.study.fingerprint import Fingerprint
from planted.study.resolved import Study

SEGMENT_ROWS = 5_000_000
SEGMENT_RUNS = 50_000


def prune(results: Path, keep: Sequence[Study] = (), dry_run: bool = False) -> str:
    """Drop damaged files and trials of code that has since changed, and merge the rest into few segments.

    With `keep`, drop also whatever those studies cannot reuse. Returns what was done, as text.
    """
    store = results / STORE
    if not store.is_dir():
        raise InputError(f"{results} has no store of trials")
    wanted = set(wanted_keys([Pinned.now(study) for study in keep]))
    held = lock(results)
    try:
        old = list(segments(store))
        code: dict[str, Fingerprint] = {}
        current: dict[str, bool] = {}
        waiting: list[Run] = []
        rows = kept = dropped = damaged = 0
        for path in old:
            try:
                segment = read_segment(path)
                code |= segment.fingerprints
                current |= {key: not code[key].outdated() for key in code.keys() - current.keys()}
                for run in segment.runs:
                    if run.key in wanted if keep else current[run.key.fingerprint]:
                        waiting.append(run._replace(rows=run.rows.copy()))
                        rows += len(run.rows)
                    else:
                        dropped += len(run.rows)
            except Damaged:
                damaged += 1
            if waiting and (rows > SEGMENT_ROWS or len(waiting) > SEGMENT_RUNS or path == old[-1]):
                if not dry_run:
                    write_segment(store / f"merged-{uuid.uuid4().hex[:12]}", waiting, code)
                waiting, rows, kept = [], 0, kept + rows
        if not dry_run:  # only now that all that is kept has been written again
            for path in (*old, *store.glob(f"*/.*{UNFINISHED}")):
                path.unlink()
                with suppress(OSError):
                    path.parent.rmdir()
    finally:
        held.release()
    verbs = ("Would keep", "remove") if dry_run else ("Kept", "removed")
    return f"{verbs[0]} {kept:,} trials, and {verbs[1]} {dropped:,} trials and {damaged:,} damaged files."
