"""The one way in which a function becomes a kernel, and where its machine code is kept."""

import getpass
import hashlib
import os
import re
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching

Function = TypeVar("Function", bound=Callable[..., Any])

# `fastmath` is stated because a kernel would otherwise inherit it from whichever caller compiled it first.
SETTINGS: dict[str, object] = {"cache": True, "nogil": True, "error_model": "numpy", "fastmath": False}
SETTINGS["no_cfunc_wrapper"] = True  # nothing calls a kernel from C, and each wrapper takes time to compile


def kernel(function: Function) -> Function:
    """Compile with IEEE arithmetic, in the order written."""
    return _compile(function)


def vector_kernel(function: Function) -> Function:
    """Compile with leave to reorder sums and fuse products, so that reductions use vector lanes."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


def inline_kernel(function: Function) -> Function:
    """Compile into each caller: for the few lines at the heart of a loop."""
    return _compile(function, forceinline=True)


def _compile(function: Function, **options: object) -> Function:
    previous, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, f"{__name__}.Locator"
    try:
        return cast(Function, numba.njit(**(SETTINGS | options))(function))
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = previous


class Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    """Numba notices an edit to a function's own file only, so the folder is named by all that it can call."""

    def get_cache_path(self) -> str:
        return str(_cache_root() / _sources_hash(Path(self._py_file)))


@cache
def _sources_hash(path: Path) -> str:
    source = path.read_text(encoding="utf-8")
    parts = [source]
    for module, names in re.findall(
        r"^from planted\.kernels([\w.]*) import (.+)", source, flags=re.MULTILINE
    ):
        home = Path(__file__).parent.joinpath(*module.split("."))
        files = [home / name for name in names.split(", ")] if home.is_dir() else [home]
        parts += [_sources_hash(file.with_suffix(".py")) for file in files]
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]


@cache
def _cache_root() -> Path:
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("planted"))
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:  # a read-only home, as on many compute nodes
        root = Path(tempfile.gettempdir()) / f"planted-{getpass.getuser()}"
        root.mkdir(mode=0o700, exist_ok=True)
        root.chmod(0o700)  # fails on a folder that another user has put there
    return root
