"""From folders named by a hash of their inputs to the fixed names that people open.

A folder is built out of sight and published file by file, so a failed run leaves the old results whole.
"""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from planted.files import replacing, scratch
from planted.store.fingerprint import digest

REPORT = "report.html"
RECORD = ".published"  # in each published folder: where it came from, and which of its files are ours
SIZES = ".sizes"  # in each built folder


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """An empty folder, with `figures` inside, that becomes `folder` if all goes well."""
    new = scratch(folder)
    (new / "figures").mkdir(parents=True)
    try:
        yield new
        (new / SIZES).write_text(json.dumps(_sizes(new)))
        if not folder.exists():  # else a job that outlived its run has built the same
            new.rename(folder)
    finally:
        shutil.rmtree(new, ignore_errors=True)


def whole(folder: Path) -> bool:
    """Whether a built folder is as it was made. A kill can leave one half removed."""
    try:
        return bool(json.loads((folder / SIZES).read_bytes()) == _sizes(folder))
    except (OSError, ValueError):
        return False


def publish(built: Mapping[str, Path], results: Path) -> None:
    """Copy every file first, then rename them all, so that a full disk changes nothing."""
    stale = set[Path]()
    with ExitStack() as renames:
        for name, source in built.items():
            target = results / name
            files = list(_sizes(source))
            stale |= {target / old for old in records(results).get(name, {}).get("files", ())}
            stale -= {target / file for file in files}
            record = {"built": source.name, "files": files}
            renames.enter_context(replacing(target / RECORD)).write_text(json.dumps(record))
            for file in files:
                shutil.copyfile(source / file, renames.enter_context(replacing(target / file)))
    for path in stale:
        path.unlink(missing_ok=True)


def records(results: Path) -> dict[str, Any]:
    return {path.parent.name: json.loads(path.read_bytes()) for path in results.glob(f"*/{RECORD}")}


def state(results: Path) -> str:
    """A hash that changes whenever a published file is replaced, edited or removed."""
    published = sorted(records(results).items())
    paths = [results / REPORT, *(results / name / file for name, each in published for file in each["files"])]
    stats = [path.stat() for path in paths if path.exists()]
    return digest([published, [(stat.st_size, stat.st_mtime_ns) for stat in stats]])


def _sizes(folder: Path) -> dict[str, int]:
    files = sorted(path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}
