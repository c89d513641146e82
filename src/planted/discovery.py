"""Finding the models, estimators, metrics and kinds of figure, so that a new one needs only its own file."""

import pkgutil
from importlib import import_module
from typing import Any


def discover(package: str, base: type) -> dict[str, Any]:
    """By name, the subclasses of `base` that set a `name`, in a package's files and in its folders' roots."""
    modules = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    members = [member for module in modules for member in vars(import_module(module.name)).values()]
    # `isinstance` would touch each member, and so load a module of kernels.
    classes = [each for each in members if issubclass(type(each), type) and issubclass(each, base)]
    return dict(sorted({vars(each)["name"]: each for each in classes if "name" in vars(each)}.items()))
