"""Writing a file so that a reader, or a run that follows a crash, sees all of it or none."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from planted.errors import InputError

UNFINISHED = ".unfinished"


def scratch(path: Path) -> Path:
    """A name beside `path` that no other process, on any node, will choose."""
    return path.with_name(f".{uuid.uuid4().hex}{UNFINISHED}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once it is safely on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    new = scratch(path)
    try:
        yield new
        with new.open("rb") as file:
            os.fsync(file.fileno())
        new.replace(path)
    finally:
        new.unlink(missing_ok=True)


@contextmanager
def lock(results: Path) -> Iterator[None]:
    """Take the results folder. The system lets go of it when this process ends, however that happens."""
    try:
        results.mkdir(parents=True, exist_ok=True)
        held = FileLock(results / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is using {results}: wait for it, or choose another folder") from None
    except OSError as error:
        raise InputError(f"cannot write to {results}: {error.strerror}") from None
    with held:
        yield
