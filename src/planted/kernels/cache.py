"""Where compiled kernels are kept: a folder for each type of processor, and a file for each signature.

Numba's own cache numbers its files in an index, which two processes can leave pointing at the wrong code.
Here a file's name says all that it depends on, and a file that fails its checksum is compiled again.
"""

import hashlib
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from filelock import FileLock
from numba.core import serialize
from numba.core.registry import cpu_target

from planted.places import KERNEL_CACHE

PATIENCE = 60  # seconds to wait for another process that is compiling the same kernel


def path_of(function: Callable[..., Any], variant: object) -> Path:
    source = _sources_hash(Path(function.__code__.co_filename))
    return _folder() / f"{function.__module__}-{source}" / f"{function.__name__}-{_hash(variant)}"


def read(path: Path) -> Any:
    """What was written there, or None."""
    with suppress(OSError):
        data = path.read_bytes()
        if hashlib.sha256(data[32:]).digest() == data[:32]:
            return pickle.loads(data[32:])
    return None


def write(path: Path, value: object) -> None:
    """A torn write fails the checksum, and a full disk only means compiling again."""
    data = serialize.dumps(value)
    with suppress(OSError):
        path.write_bytes(hashlib.sha256(data).digest() + data)


@contextmanager
def turn(path: Path) -> Iterator[None]:
    """Wait for whoever is making that file. It only saves work, so a lock that cannot be had is let go."""
    with ExitStack() as stack:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(path.with_suffix(".lock"), PATIENCE, fallback_to_soft=False)
            stack.enter_context(lock.acquire(poll_interval=0.01))
        yield


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


@cache
def _sources_hash(path: Path) -> str:
    """Of a file and of every file of kernels that it can call."""
    source = path.read_text(encoding="utf-8")
    parts = [source]
    imports = r"^from planted\.kernels([\w.]*) import (\([^)]*\)|.+)"
    for module, names in re.findall(imports, source, flags=re.MULTILINE):
        home = Path(__file__).parent.joinpath(*module.split("."))
        files = [home / name for name in re.findall(r"(\w+)(?: as \w+)?", names)] if home.is_dir() else [home]
        parts += [_sources_hash(file.with_suffix(".py")) for file in files]
    return _hash(parts)


@cache
def _folder() -> Path:
    _, name, _ = processor = cpu_target.target_context.codegen().magic_tuple()
    versions = numba.__version__, llvmlite.__version__, np.__version__, sys.implementation.cache_tag
    settings = numba.config.BOUNDSCHECK, int(numba.config.OPT)
    return _root() / KERNEL_CACHE / f"{name}-{_hash((processor, versions, settings))}"


def _root() -> Path:
    try:
        root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("planted"))
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError, RuntimeError:  # a read-only home, as on many compute nodes, or none at all
        root = Path(tempfile.gettempdir()) / f"planted-{os.getuid()}"
        root.mkdir(mode=0o700, exist_ok=True)
        root.chmod(0o700)  # fails on a folder that another user has put there
    return root
