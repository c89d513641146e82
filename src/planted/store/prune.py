"""The one thing that removes stored trials."""

import json
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from planted.errors import InputError
from planted.files import UNFINISHED, lock
from planted.store.fingerprint import NUMPY, OWN, Fingerprint, fingerprints
from planted.store.index import StoredTrials
from planted.store.segments import STORE, Segment, Stretch, read_store, rewrite
from planted.store.versioned import Versioned, changed
from planted.study.resolved import Study


def prune(results: Path, keep: Sequence[Study] = (), dry_run: bool = False) -> str:
    """Drop damaged files and trials of code that has since changed, and merge the rest into few segments.

    With `keep`, drop also whatever those studies cannot reuse. Returns what was done, as text.
    """
    store = results / STORE
    if not store.is_dir():
        raise InputError(f"{results} has no store of trials")
    is_kept = _used_by(keep) if keep else _current()
    kept = dropped = damaged = 0

    def sifted(segment: Segment) -> Segment:
        nonlocal kept, dropped, damaged
        stretches = [each for each in segment.stretches if len(each.rows) and is_kept(each)]
        kept += (count := sum(len(each.rows) for each in stretches))
        dropped += sum(len(each.rows) for each in segment.stretches) - count
        damaged += segment.damaged
        return segment._replace(stretches=stretches)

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


def _used_by(studies: Sequence[Study]) -> Callable[[Stretch], bool]:
    stored = [StoredTrials(Versioned.now(study)) for study in studies]
    return lambda stretch: any(each.wants(*stretch.key) and each.usable(stretch) for each in stored)


def _current() -> Callable[[Stretch], bool]:
    code = fingerprints()

    @cache
    def edited(inputs: str) -> set[str]:
        """A function whose file is not where it was may have moved, or be a co-author's: it is spared."""
        return {
            name
            for name, (home, used) in json.loads(inputs).items()
            if Path(home, name.rpartition(":")[0]).is_file() and changed(used, Path(home))
        }

    def is_current(stretch: Stretch) -> bool:
        names = [text.partition("(")[0] for text in (stretch.key.cell, stretch.key.estimator)]
        now = code.get(" ".join(OWN if ".py" in name else name for name in names))
        # Another installation may have the NumPy that made it.
        code_then = Fingerprint({**stretch.fingerprint.parts, "NumPy": NUMPY})
        holds = now and (now.matches(code_then) or now.keeps_verdicts_of(code_then))
        return bool(holds) and not edited(stretch.inputs) - stretch.metrics.keys()

    return is_current
