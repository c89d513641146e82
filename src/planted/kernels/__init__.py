"""Every compiled loop: arrays in, arrays out.

Other code imports a kernel's module, as in `from planted.kernels.spectra import products`. The module, and
Numba with it, is loaded when it is first used, so a model or an estimator can be read about for free.
"""

import sys
from collections.abc import Callable
from importlib.util import LazyLoader, find_spec, module_from_spec
from types import ModuleType


def on_first_use(package: str) -> Callable[[str], ModuleType]:
    """A `__getattr__` for a package, which hands out its modules without running them yet."""

    def module(name: str) -> ModuleType:
        if (spec := find_spec(f"{package}.{name}")) is None or spec.loader is None:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        if spec.name not in sys.modules:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(sys.modules[spec.name])
        setattr(sys.modules[package], name, sys.modules[spec.name])
        return sys.modules[spec.name]

    return module
