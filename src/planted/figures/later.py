"""Modules that load when they are first used, so that checking a figure loads nothing heavy."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any


class _Later(ModuleType):
    """Stands for a module until it is used. It is not in `sys.modules`, all of which `inspect` would load."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module(self.__name__), name)


def on_first_use(package: str) -> Callable[[str], ModuleType]:
    """A `__getattr__` for a package, which hands out its modules without running them yet."""

    def module(name: str) -> ModuleType:
        if find_spec(f"{package}.{name}") is None:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return _Later(f"{package}.{name}")

    return module
