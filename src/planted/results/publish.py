"""Putting tables and figures under the names that people open, without harm to a file of the user's.

Each published folder has a record of the files that are ours, their hashes, and what they were made from.
"""

import json
import shutil
from collections.abc import Callable, Iterable
from hashlib import file_digest
from itertools import count
from pathlib import Path
from typing import Any

from planted.digests import digest
from planted.errors import InputError
from planted.files import replacing, scratch

REPORT = "report.html"
REPORT_MARK = b"<title>Exact recovery, from simulation</title>"  # how our page is told from another
RECORD = ".published"
#: The two parts of a published folder, by their place in it. New tables withdraw the figures of the old.
TABLES, FIGURES = "", "figures/"


def publish(folder: Path, part: str, source: str, make: Callable[[Path], object]) -> list[str]:
    """Replace a part with what `make` writes into an empty folder. Returns what the user should be told.

    `source` is a hash of all that the part is made from. If `make` fails, nothing changes.
    """
    (new := scratch(folder / RECORD)).mkdir(parents=True)
    try:
        make(new)
        made = {part + path.name: path for path in sorted(new.iterdir())}
        check_free(folder, made)
        old = _record(folder)
        replaced = [name for name in old["files"] if name.startswith(part)]
        notes = [_set_aside(folder / name) for name in replaced if _edited(folder, name, old)]
        hashes = {name: each for name, each in old["hashes"].items() if name not in replaced}
        sources = {name: each for name, each in old["sources"].items() if not name.startswith(part)}
        # Claimed first, so that a kill among the renames leaves no file that looks like the user's.
        _write_record(folder, {*old["files"], *made}, hashes, sources)
        (folder / part).mkdir(exist_ok=True)
        for name, path in made.items():
            hashes[name] = _hash(path)
            path.replace(folder / name)
        for name in set(replaced) - set(made):
            (folder / name).unlink(missing_ok=True)
        _write_record(folder, hashes, hashes, sources | {part: source})
        return notes
    finally:
        shutil.rmtree(new, ignore_errors=True)


def is_current(folder: Path, part: str, source: str) -> bool:
    """Whether a part was made from this source, and is still as it was written."""
    record = _record(folder)
    return record["sources"].get(part) == source and all(
        (folder / name).is_file() and not _edited(folder, name, record)
        for name in record["files"]
        if name.startswith(FIGURES) == (part == FIGURES)
    )


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Stop if publishing these files would overwrite any that we did not write."""
    if folder.exists() and not folder.is_dir():
        raise _in_the_way(folder)
    for name in sorted(set(names) - set(_record(folder)["files"])):
        if (folder / name).exists():
            raise _in_the_way(folder / name)


def check_report_free(results: Path) -> None:
    if (path := results / REPORT).exists():
        with path.open("rb") as file:
            if REPORT_MARK not in file.read(1000):
                raise _in_the_way(path)


def state(results: Path) -> str:
    """A hash that changes whenever a published file is replaced, edited or removed."""
    records = sorted(results.glob(f"*/{RECORD}"))
    files = [each.parent / name for each in records for name in _record(each.parent)["files"]]
    stats = [path.stat() for path in (results / REPORT, *records, *files) if path.exists()]
    return digest([(stat.st_size, stat.st_mtime_ns) for stat in stats])


def _in_the_way(path: Path) -> InputError:
    return InputError(f"{path} is in the way, and planted did not write it: move it, or use another folder")


def _record(folder: Path) -> dict[str, Any]:
    empty: dict[str, Any] = {"files": [], "hashes": {}, "sources": {}}
    try:
        return empty | dict(json.loads((folder / RECORD).read_bytes()))
    except FileNotFoundError, ValueError:
        return empty


def _write_record(
    folder: Path, files: Iterable[str], hashes: dict[str, str], sources: dict[str, str]
) -> None:
    with replacing(folder / RECORD) as path:
        path.write_text(json.dumps({"files": sorted(files), "hashes": hashes, "sources": sources}))


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _edited(folder: Path, name: str, record: dict[str, Any]) -> bool:
    path = folder / name
    return name in record["hashes"] and path.is_file() and _hash(path) != record["hashes"][name]


def _set_aside(path: Path) -> str:
    names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    return f"{path} had been changed since it was written. That version is now {kept.name}."
