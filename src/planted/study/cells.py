"""From a study's grids to its distinct cells."""

import inspect
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

from planted.errors import InputError
from planted.models import MODELS, BlockModel
from planted.study import limits
from planted.study.schema import Grid, Range, Shares, Solve, listed
from planted.study.solving import COMPARED_WITH, solver

Axes = dict[str, list[Any]]


@dataclass(frozen=True)
class Cells:
    models: tuple[BlockModel, ...]
    signals: tuple[float, ...]
    swept: tuple[str, ...]


def resolve_cells(name: str, grids: Sequence[Grid], solve: Solve | None = None) -> Cells:
    """The cells of all the grids, once each, in increasing order of their parameters."""
    count = sum(math.prod(_length(key, sweep) for key, sweep in _sweeps(grid).items()) for grid in grids)
    if count > limits.MAX_CELLS:
        raise InputError(f"there are {count:,} cells; the limit is {limits.MAX_CELLS:,}")
    if solve and all(grid.signal is None for grid in grids):
        raise InputError("solve needs a signal to solve for")
    asked: dict[BlockModel, Fraction | None] = {}
    typed: set[str] = set()
    for grid in grids:
        axes = {key: _values(key, sweep) for key, sweep in _sweeps(grid).items()}
        typed |= axes.keys()
        for model, signal in _models(name, axes, grid.solve or (solve if "signal" in axes else None)):
            if asked.get(model) is None:
                asked[model] = signal
    if len({model.k > 2 for model in asked}) > 1:
        raise InputError("a study cannot mix two communities with more, whose tables have other columns")
    models = tuple(sorted(asked, key=lambda model: (model.k, _floats(tuple(model.parameters.values())))))
    signals = tuple(
        model.signal if (signal := asked[model]) is None else float(signal)
        for model in models
        if "signal" in typed
    )
    if typed & {"P", "Q"}:  # a 2×2 matrix is held as its three entries
        typed |= {"p1", "p2", "q", "a1", "a2", "b"}
    columns = {key: [model.parameters[key] for model in models] for key in models[0].parameters}
    swept = [
        key
        for key, values in (columns | {"signal": signals}).items()
        if key in typed and any(value != values[0] for value in values)
    ]
    return Cells(models, signals if "signal" in swept else (), tuple(swept))


def _sweeps(grid: Grid) -> dict[str, Any]:
    return {key: sweep for key, sweep in grid if sweep is not None and key != "solve"}


def _length(key: str, sweep: Any) -> int:
    return sweep.steps if isinstance(sweep, Range) else len(_values(key, sweep))


def _values(key: str, sweep: Any) -> list[Any]:
    if isinstance(sweep, Range):
        return (
            [round(value) for value in sweep.values()] if key == "n" and sweep.steps > 1 else sweep.values()
        )
    if key in ("P", "Q"):
        return sweep if isinstance(sweep[0][0], list) else [sweep]
    return [value.shares if isinstance(value, Shares) else value for value in listed(sweep)]


def _floats(value: Any) -> Any:
    return tuple(map(_floats, value)) if isinstance(value, tuple) else float(value)


def _models(name: str, axes: Axes, solve: Solve | None) -> Iterator[tuple[BlockModel, Fraction | None]]:
    """One grid's models, each with the signal that was asked of it."""
    unknown = _unknown(name, axes, solve)
    known = [key for key in axes if key != "signal"]
    for values in product(*(axes[key] for key in known)):
        point = dict(zip(known, values, strict=True))
        signal = None
        try:
            if not unknown:
                yield MODELS[name](**point), None
                continue
            with_signal = solver(name, point, unknown, solve.side if solve else "above")
            for signal in axes["signal"]:
                yield with_signal(signal), signal
        except InputError as error:
            place = {key: point[key] for key in known if len(axes[key]) > 1}
            place |= {} if signal is None else {"signal": signal}
            shown = ", ".join(f"{key}={float(x):g}" for key, x in place.items() if not isinstance(x, list))
            raise InputError(f"{error} (in the cell with {shown})" if shown else str(error)) from None


def _unknown(name: str, axes: Axes, solve: Solve | None) -> tuple[str, ...]:
    """The parameters to solve for, once it is sure that the grid gives exactly the others."""
    accepted = list(inspect.signature(MODELS[name]).parameters)
    for key in axes:
        if key not in (*accepted, "signal"):
            raise InputError(f"{name} has no parameter {key}; choose from {', '.join(accepted)}")
    rho = axes.get("rho", [None])
    shares = isinstance(rho[0], list)
    matrix = bool(axes.keys() & {"P", "Q"}) or (shares and len(rho[0]) > 2)
    if shares and MODELS[name].planted:
        raise InputError(f"rho is the planted set's share in {name}, so it takes no list of shares")
    if matrix and len(rho) > 2 and not shares and len(axes[accepted[-1]][0]) > 2:
        raise InputError("a list of rho is a sweep; with a matrix, write rho: {shares: [...]}")
    scalars = accepted[-4:-1]
    if accepted[-1] in axes and matrix and axes.keys() & scalars:
        raise InputError(f"give either {', '.join(scalars)} or the matrix {accepted[-1]}, not both")
    needed = [key for key in accepted if key not in (scalars if matrix else ("P", "Q"))]
    missing = tuple(key for key in needed if key not in axes)
    unknown: tuple[str, ...] = ()
    if "signal" in axes:
        choices = [each for each in COMPARED_WITH[name] if set(each) <= set(needed)]
        if not choices:
            raise InputError("signal cannot stand in place of a whole matrix Q")
        unknown = tuple(sorted(listed(solve.unknown))) if solve else _usual_unknown(name, missing, choices)
        if unknown not in choices:
            shown = ", ".join(each[0] if len(each) == 1 else f"[{', '.join(each)}]" for each in choices)
            raise InputError(f"cannot solve for {' and '.join(unknown)} here; choose from {shown}")
        if given := [key for key in unknown if key in axes]:
            raise InputError(f"signal stands in place of {given[0]}, so give only one of them")
    elif solve:
        raise InputError("solve needs a signal to solve for")
    if absent := [key for key in missing if key not in unknown]:
        raise InputError(f"{absent[0]} is missing; {name} needs {', '.join(needed)}")
    return unknown


def _usual_unknown(name: str, missing: tuple[str, ...], choices: list[tuple[str, ...]]) -> tuple[str, ...]:
    if name == "sbm" and missing in (("a1",), ("a2",), ("a1", "a2")):
        return missing
    if missing in choices[1:]:
        shown = missing[0] if len(missing) == 1 else f"[{', '.join(missing)}]"
        raise InputError(
            f"to solve for {shown}, say which root: solve: {{for: {shown}, side: above}} or below"
        )
    return choices[0]
