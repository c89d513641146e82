"""The files and libraries that a user's function has really used, each with a hash or a version."""

import os
import re
import site
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from hashlib import file_digest
from importlib import metadata
from pathlib import Path

from planted.digests import parse_source
from planted.places import KERNEL_CACHE, PACKAGE

FILE, LIBRARY, MISSING = "the file ", "the library ", "missing"
PLANTED = "planted"  # it imports this package
#: By the name of a function: the folder of its file, and what it used, with paths relative to that folder.
Inputs = Mapping[str, tuple[str, Mapping[str, str]]]

_SYSTEM = (
    "/dev",
    "/proc",
    "/sys",
    "/etc",
    "/usr/share",
    "/usr/lib",
    str(PACKAGE),
    str(Path(os.__file__).parent),
)
_NOT_THE_USERS = tuple(
    f"{Path(folder).resolve()}/" for folder in (*_SYSTEM, *site.getsitepackages(), site.getusersitepackages())
)


def is_users(path: Path) -> bool:
    """Whether a file is the user's own: no part of the system, a library or a cache of compiled code."""
    compiled = path.suffix in (".pyc", ".nbi", ".nbc") or KERNEL_CACHE in path.parts
    return not compiled and not str(path).startswith(_NOT_THE_USERS)


def file_input(path: Path, home: Path) -> dict[str, str]:
    name = FILE + os.path.relpath(path, home)
    return {name: state_of(name, home)}


def library_inputs(module: str) -> dict[str, str]:
    """The installed libraries that provide a top-level module, and those that they require."""
    if module == PLANTED:
        return {PLANTED: ""}
    found: dict[str, str] = {}
    waiting = [] if module in sys.stdlib_module_names else list(_providers().get(module, ()))
    for name in waiting:
        with suppress(metadata.PackageNotFoundError):
            library = metadata.distribution(name)
            if LIBRARY + library.name not in found:
                found[LIBRARY + library.name] = library.version
                always = (each for each in library.requires or () if "extra ==" not in each)
                waiting += [re.split(r"[^\w.-]", each)[0] for each in always]
    return found


def state_of(name: str, home: Path) -> str:
    """What an input is now: a library's version, or a file's hash, which leaves out Python's comments."""
    try:
        if name.startswith(LIBRARY):
            return metadata.version(name.removeprefix(LIBRARY))
        path = home / name.removeprefix(FILE)
        stat = path.stat()
        return _hash(path, stat.st_ctime_ns, stat.st_size)
    except OSError, metadata.PackageNotFoundError:
        return MISSING


def changed(used: Mapping[str, str], home: Path) -> list[str]:
    """The inputs that are no longer as they were."""
    return [name for name, state in used.items() if state_of(name, home) != state]


@lru_cache(maxsize=1024)
def _hash(path: Path, changed: int, size: int) -> str:
    if path.suffix == ".py":
        with suppress(SyntaxError, ValueError):
            return parse_source(path.read_bytes()).digest
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


@cache
def _providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()
