"""Loading a file of the user's, apart from every other, and following what its code imports and opens."""

import builtins
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from planted.digests import digest
from planted.usercode import inputs

_running: list[UserModule] = []


class UserModule:
    """A file as a module. It has its own `sys.path` and its own copies of the user's modules that it imports,
    so another study's folder may have modules of the same names.
    """

    def __init__(self, path: Path, depends: tuple[Path, ...]) -> None:
        self.path, self.home = path, path.parent
        self.module = ModuleType(f"planted_user_{digest([str(path), *map(str, depends)])}")
        self.module.__file__ = str(path)
        sys.modules[self.module.__name__] = self.module  # dataclasses and Numba look their module up
        self._search_path = [str(self.home), *sys.path]
        self._modules: dict[str, ModuleType] = {}
        self._files = {each: inputs.file_input(each, self.home) for each in (path, *depends)}
        self._libraries: dict[str, dict[str, str] | None] = {}
        self._threads: set[int | None] = set()  # that its code has started
        _listen()

    @property
    def used(self) -> dict[str, str]:
        """Each file as it was when it was first read, and each library."""
        for name, versions in self._libraries.items():
            self._libraries[name] = inputs.library_inputs(name) if versions is None else versions
        found = (*self._files.values(), *self._libraries.values())
        return {name: state for each in found for name, state in (each or {}).items()}

    def load(self) -> None:
        invalidate_caches()
        exec(compile(self.path.read_bytes(), self.path, "exec"), vars(self.module))

    def outdated(self) -> bool:
        """Whether a file has changed since it was read. A new version of a library needs a new process."""
        return any(inputs.changed(each, self.home) for each in self._files.values())

    @contextmanager
    def active(self) -> Iterator[None]:
        """Run the user's code inside this."""
        outer = sys.path, builtins.__import__, sys.dont_write_bytecode
        self._hidden = {name: sys.modules.pop(name) for name in self._modules if name in sys.modules}
        sys.modules.update(self._modules)
        sys.modules[self.module.__name__] = sys.modules.pop(self.module.__name__, self.module)  # a bookmark
        self._began, self._plain_import = time.time_ns(), outer[1]
        # No bytecode, which Python takes for current if an edit kept the file's size and its second.
        sys.path, builtins.__import__, sys.dont_write_bytecode = self._search_path, self._import, True
        self._bystanders = _other_threads() - self._threads  # such as a progress bar's
        _running.append(self)
        try:
            yield
        finally:
            _running.pop()
            self._threads = _other_threads() - self._bystanders
            self._search_path = sys.path
            sys.path, builtins.__import__, sys.dont_write_bytecode = outer
            self._take_new_modules()
            sys.modules.update(self._hidden)

    def note_open(self, path: Path, flags: int) -> None:
        if threading.get_ident() in self._bystanders:
            return
        if flags & (os.O_WRONLY | os.O_RDWR):  # what it writes is an output
            self._files[path] = {}
        elif path not in self._files and inputs.is_users(path):
            self._files[path] = {}  # first, since hashing the file opens it
            if not path.exists() or (path.is_file() and path.stat().st_ctime_ns < self._began):
                self._files[path] = inputs.file_input(path, self.home)

    def _import(self, name: str, globals: Any = None, *others: Any, **keywords: Any) -> Any:
        """Every import statement passes here, even of a module that was loaded before."""
        top, importer = name.partition(".")[0], (globals or {}).get("__file__")
        if top not in self._libraries and importer and inputs.is_users(Path(importer).resolve()):
            self._libraries[top] = None
            if top not in (*self._modules, "__main__") and _users_path(sys.modules.get(top)):
                # The calling program's copy may be older than the file.
                family = [each for each in sys.modules if each.partition(".")[0] == top]
                self._hidden |= {each: sys.modules.pop(each) for each in family}
        return self._plain_import(name, globals, *others, **keywords)

    def _take_new_modules(self) -> None:
        for name in reversed(sys.modules):
            if name == self.module.__name__:
                break
            if path := _users_path(sys.modules[name]):
                self._modules[name] = sys.modules[name]
                if path.is_file() and not self._files.get(path):
                    self._files[path] = inputs.file_input(path, self.home)
        for name in self._modules:
            sys.modules.pop(name, None)


def _other_threads() -> set[int | None]:
    return {thread.ident for thread in threading.enumerate()} - {threading.get_ident()}


def _users_path(module: object) -> Path | None:
    """The file of a module, or the folder of a package that has none, if it is the user's."""
    spec = (
        object.__getattribute__(module, "__dict__").get("__spec__")
        if isinstance(module, ModuleType)
        else None
    )
    origin = spec and (
        spec.origin if spec.has_location else next(iter(spec.submodule_search_locations or ()), "")
    )
    return path if origin and inputs.is_users(path := Path(origin).resolve()) else None


@cache
def _listen() -> None:
    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _running and not isinstance(arguments[0], int):
            _running[-1].note_open(Path(os.fsdecode(arguments[0])).resolve(), arguments[2])

    sys.addaudithook(audit)
