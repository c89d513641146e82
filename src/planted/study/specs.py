"""From the lists of estimators and metrics to one spec for each, and for each value of a swept option."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from planted.errors import InputError
from planted.estimators.catalogue import ESTIMATORS
from planted.metrics.catalogue import METRICS
from planted.models.base import Model
from planted.models.numbers import exact
from planted.names import suggestion
from planted.study import limits
from planted.study.document import Numeral, plain
from planted.study.resolved import Cell, EstimatorSpec, MetricSpec, Option, Study, columns
from planted.study.schema import Entry, OwnMetric, Range, Simulation, listed, validate
from planted.usercode.finding import find_function


def resolve_estimators(entries: Sequence[str | Entry], folder: Path) -> tuple[EstimatorSpec, ...]:
    """The specs, in the order of their entries, once it is sure that they differ."""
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
    labels: dict[str, str] = {}
    for spec in specs:
        if labels.setdefault(spec.key, spec.label) != spec.label:
            raise InputError(f"{labels[spec.key]} and {spec.label} are the same estimator, {spec.key}")
    return specs


def resolve_metrics(entries: Sequence[str | OwnMetric], folder: Path) -> tuple[MetricSpec, ...]:
    specs = []
    for entry in entries:
        if isinstance(entry, OwnMetric):
            use = find_function(
                entry.use, folder, ("labels", "truth"), (), listed(entry.depends or []), entry.label
            )
            specs.append(MetricSpec(use.name, _label(entry.label, use.function), use))
        elif (name := entry.lower()) in METRICS:
            specs.append(MetricSpec(name, name))
        else:
            raise _unknown("metric", entry, METRICS)
    if len({spec.name for spec in specs}) < len(specs):
        raise InputError("a metric is listed twice")
    return tuple(specs)


def check_applicable(
    specs: Sequence[EstimatorSpec], models: Sequence[Model], almost_exact: bool = False
) -> None:
    """Refuse, with the reason, an estimator that cannot run on one of the models."""
    for spec in specs:
        if almost_exact and not spec.method.gives_labels:
            raise InputError(
                f"{spec.name} says only whether recovery is exact, so success cannot allow errors"
            )
        check, options = spec.method.check, dict(spec.options)
        for model in models if spec.use is None else ():
            check(model, **options)


def check_names(study: Study, cells: Sequence[Cell]) -> None:
    """Refuse names that would stand for two things, in the store or in the tables."""
    files: dict[str, Path] = {}
    for path in (use.path for use in study.functions if use.path):
        if (other := files.setdefault(path.name, path)) != path:
            raise InputError(f"{other} and {path} would share their trials, which go by name; rename one")
    taken = {*limits.COLUMNS, *columns(cells)}
    for metric in study.metrics:
        for name in (metric.label, f"{metric.label}_low", f"{metric.label}_high"):
            if name in taken:
                raise InputError(f"metrics: the tables have a column {name} already; give the metric a label")
            taken.add(name)


def python_arguments(**given: Any) -> Simulation:
    """What a Python caller passes, where a bare function or a NumPy value may stand too."""

    def entries(value: Any) -> Any:
        return (
            [*map(entries, value)]
            if isinstance(value, list)
            else {"use": value}
            if callable(value)
            else value
        )

    return validate(Simulation, {name: entries(value) for name, value in plain(given).items()})


def _sweep(entry: Entry, folder: Path) -> list[EstimatorSpec]:
    """One spec for each combination of the options' values. Equal y1 and y2 are left out."""
    spec = _named(entry, folder)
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
    if entry.depends is not None and not isinstance(entry.use, str):
        raise InputError("depends goes with use: file.py:function")
    if entry.use is not None:
        takes, options = ("graph", "model", "rng"), entry.model_extra or {}
        use = find_function(entry.use, folder, takes, options, listed(entry.depends or []), entry.label)
        return EstimatorSpec(use.name, _label(entry.label, use.function), use=use)
    if (name := str(entry.name).lower()) not in ESTIMATORS:
        raise _unknown("estimator", str(entry.name), ESTIMATORS)
    return EstimatorSpec(name, _label(entry.label, name))


def _unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    if "," in name:
        return InputError(f"write a list in brackets: [{name}]")
    hint = f"for your own, write {{use: {name}}}" if ".py" in name else suggestion(name.lower(), known)
    return InputError(f"there is no {kind} {name}; {hint}")


def _label(given: str | None, default: str) -> str:
    label = default if given is None else str(given)
    if not label.strip() or not label.isprintable():
        raise InputError(f"the label {label!r} must be one line of text")
    _check_inert(label, "the label")
    return label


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
