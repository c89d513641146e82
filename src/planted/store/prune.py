"""The one thing that removes stored trials."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from planted.errors import InputError
from planted.files import UNFINISHED, lock
from planted.store.index import Pinned, wanted_keys
from planted.store.segments import STORE, Run, Segment, read_store, rewrite
from planted.study.resolved import Study


def prune(results: Path, keep: Sequence[Study] = (), dry_run: bool = False) -> str:
    """Drop damaged files and trials of code that has since changed, and merge the rest into few segments.

    With `keep`, drop also whatever those studies cannot reuse. Returns what was done, as text.
    """
    store = results / STORE
    if not store.is_dir():
        raise InputError(f"{results} has no store of trials")
    wanted = set(wanted_keys([Pinned.now(study) for study in keep]))
    current: dict[str, bool] = {}
    kept = dropped = damaged = 0

    def sifted(segment: Segment) -> Segment:
        nonlocal kept, dropped, damaged
        for digest in segment.fingerprints.keys() - current.keys():
            current[digest] = not segment.fingerprints[digest].outdated()
        runs: list[Run] = []
        for run in segment.runs:
            if run.key in wanted if keep else current[run.key.fingerprint]:
                runs.append(run._replace(rows=run.rows.copy()))
                kept += len(run.rows)
            else:
                dropped += len(run.rows)
        damaged += segment.damaged
        return segment._replace(runs=runs)

    with lock(results):
        segments = map(sifted, read_store(store))
        if dry_run:
            for _ in segments:
                pass
        else:
            rewrite(segments, store / f"merged-{uuid.uuid4().hex[:12]}")
            for path in store.glob(f"*/.*{UNFINISHED}"):
                path.unlink()
            for shelf in store.iterdir():
                with suppress(OSError):  # unless it is empty
                    shelf.rmdir()
    verbs = ("Would keep", "remove") if dry_run else ("Kept", "removed")
    return f"{verbs[0]} {kept:,} trials, and {verbs[1]} {dropped:,} trials and {damaged:,} damaged files."
