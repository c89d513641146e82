"""From a list of estimators to one spec for each value of each swept option."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from planted.errors import InputError
from planted.estimators.catalogue import ESTIMATORS
from planted.models.base import Model
from planted.models.numbers import exact
from planted.names import suggestion
from planted.study import limits
from planted.study.document import Numeral
from planted.study.resolved import EstimatorSpec, Option
from planted.study.schema import Entry, Estimators, Range, listed, validate
from planted.study.userfiles import find_function


def resolve_estimators(
    entries: Sequence[str | Entry], cells: Sequence[Model], folder: Path
) -> tuple[EstimatorSpec, ...]:
    """The specs, in the order of their entries, once it is sure that they differ and apply to every cell."""
    sweeps = [_sweep(Entry(name=entry) if isinstance(entry, str) else entry, folder) for entry in entries]
    specs = tuple(spec for sweep in sweeps for spec in sweep)
    if len(specs) > limits.MAX_ESTIMATORS:
        raise InputError(f"there are {len(specs):,} estimators; the limit is {limits.MAX_ESTIMATORS:,}")
    places: dict[str, int] = {}
    for place, (spec, *_) in enumerate(sweeps):
        if (first := places.setdefault(spec.label, place)) != place:
            raise InputError(
                f"entries {first + 1} ({sweeps[first][0].name}) and {place + 1} ({spec.name}) are both "
                f"labelled {spec.label}; give one a label of its own"
            )
    files: dict[str, Path] = {}
    for path in (spec.use.path for spec in specs if spec.use):
        if (other := files.setdefault(path.name, path)) != path:
            raise InputError(f"{other} and {path} would share their trials, which go by name; rename one")
    labels: dict[str, str] = {}
    kinds = {(cell.k, cell.n, getattr(cell, "alpha", 1)): cell for cell in cells}.values()
    for spec in specs:
        if labels.setdefault(spec.key, spec.label) != spec.label:
            raise InputError(f"{labels[spec.key]} and {spec.label} are the same estimator, {spec.key}")
        if taken := sorted(dict(spec.options).keys() & (limits.COLUMNS | cells[0].parameters.keys())):
            raise InputError(
                f"{spec.label} cannot have an option {taken[0]}, which is a column of the tables"
            )
        for cell in kinds if spec.name in ESTIMATORS else ():
            ESTIMATORS[spec.name].check(cell, **dict(spec.options))
    return specs


def python_estimators(entries: object, model: Model) -> tuple[EstimatorSpec, ...]:
    """The same for what a Python caller passes, where functions and NumPy values may stand too."""

    def plain(entry: object) -> object:
        if isinstance(entry, Mapping):
            arrays = {key: x.tolist() for key, x in entry.items() if isinstance(x, np.ndarray | np.generic)}
            return {**entry, **arrays}
        return {"use": entry} if callable(entry) else entry

    given = [*map(plain, entries)] if isinstance(entries, list | tuple) else plain(entries)
    return resolve_estimators(listed(validate(Estimators, {"estimators": given}).estimators), [model], Path())


def _sweep(entry: Entry, folder: Path) -> list[EstimatorSpec]:
    """One spec for each combination of the options' values. Equal y1 and y2 are left out."""
    spec = _named(entry, folder)
    if entry.label is not None:
        spec = replace(spec, label=entry.label)
    if not spec.label.strip() or not spec.label.isprintable():
        raise InputError(f"the label {spec.label!r} must be one line of text")
    _check_inert(spec.label, "the label")
    options = entry.model_extra or {}
    if (count := math.prod(map(_length, options.values()))) > limits.MAX_ESTIMATORS:
        raise InputError(f"{spec.label} sweeps {count:,} settings; the limit is {limits.MAX_ESTIMATORS:,}")
    axes = {option: _values(spec.name, option, options[option]) for option in sorted(options)}
    settings = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    if method := ESTIMATORS.get(spec.name):
        reason = method.skips(**settings[0])
        if not (settings := [setting for setting in settings if not method.skips(**setting)]):
            raise InputError(f"{spec.label} {reason}")
    return [replace(spec, options=tuple(setting.items())) for setting in settings]


def _named(entry: Entry, folder: Path) -> EstimatorSpec:
    if (entry.name is None) == (entry.use is None):
        raise InputError("give each estimator either a name (one of ours) or use (your own function)")
    if isinstance(entry.use, str):
        use = find_function(entry.use, listed(entry.depends or []), folder, entry.model_extra or {})
        return EstimatorSpec(f"{use.path.name}:{use.function}", use.function, use=use)
    if entry.depends is not None:
        raise InputError("depends goes with use: file.py:function")
    if entry.use is not None:
        return _callable(entry.use, entry.label)
    name = str(entry.name).lower()
    if "," in name:
        raise InputError(f"write a list in brackets: [{entry.name}]")
    if name not in ESTIMATORS:
        hint = f"for your own, write {{use: {entry.name}}}" if ".py" in name else suggestion(name, ESTIMATORS)
        raise InputError(f"there is no estimator {entry.name}; {hint}")
    return EstimatorSpec(name, name)


def _callable(function: Callable[..., Any], label: str | None) -> EstimatorSpec:
    """Named as a study would name it, so that it draws the same random numbers there."""
    name = getattr(function, "__name__", type(function).__name__)
    # Lambdas, closures and partials share their names, so only a label can tell two apart.
    own = name if getattr(function, "__qualname__", "").isidentifier() else label or name
    module = str(getattr(function, "__module__", None)).rpartition(".")[2]
    return EstimatorSpec(f"{module}.py:{own}", name, function=function)


def _length(sweep: Any) -> int:
    return sweep.steps if isinstance(sweep, Range) else len(listed(sweep))


def _values(name: str, option: str, sweep: Any) -> list[Option]:
    values: list[Any] = sweep.values() if isinstance(sweep, Range) else listed(sweep)
    if name in ESTIMATORS:
        readers = ESTIMATORS[name].options
        if option not in readers:
            raise InputError(f"{name} has no option {option}; {suggestion(option, [*readers, 'label'])}")
        return sorted({readers[option](value, f"{option} of {name}") for value in values})
    typed = [_as_typed(value, option) for value in values]
    if all(type(value) in (int, float) for value in typed) and float in map(type, typed):
        typed = list(map(float, typed))
    if len(set(map(type, typed))) > 1:
        raise InputError(f"the values of {option} must be all numbers, all text, or true and false")
    return sorted(set(typed))


def _as_typed(value: object, option: str) -> Option:
    """A user's option: 3 is an int; 3.0, 1e3 and 1/4 are floats; "3" is text."""
    if isinstance(value, str) and not isinstance(value, Numeral):
        _check_inert(value, f"the value of {option}")
        return value
    if isinstance(value, bool | float):
        return value
    return float(exact(value)) if set(str(value)) & set("./eE") else int(exact(value))


def _check_inert(text: str, what: str) -> None:
    if text.lstrip().startswith(("=", "+", "-", "@")):
        raise InputError(f"{what}, {text}, starts with {text.lstrip()[0]}, so a spreadsheet would run it")
