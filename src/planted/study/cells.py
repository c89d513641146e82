"""From a study's grids to its distinct cells."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

from planted.errors import InputError
from planted.models.base import Model
from planted.models.catalogue import MODELS
from planted.models.solving import WhichRoot
from planted.study import limits
from planted.study.schema import Grid, Range, Shares, Solve, listed

Axes = dict[str, list[Any]]


@dataclass(frozen=True)
class Cells:
    models: tuple[Model, ...]
    signals: tuple[float, ...]
    swept: tuple[str, ...]


def resolve_cells(name: str, grids: Sequence[Grid], solve: Solve | None = None) -> Cells:
    """The cells of all the grids, once each, in increasing order of their parameters."""
    count = sum(math.prod(_length(key, sweep) for key, sweep in _sweeps(grid).items()) for grid in grids)
    if count > limits.MAX_CELLS:
        raise InputError(f"there are {count:,} cells; the limit is {limits.MAX_CELLS:,}")
    if solve and all(grid.signal is None for grid in grids):
        raise InputError("solve needs a signal to solve for")
    asked: dict[Model, Fraction | None] = {}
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


def _models(name: str, axes: Axes, solve: Solve | None) -> Iterator[tuple[Any, Fraction | None]]:
    """One grid's models, each with the signal that was asked of it."""
    how = {"solve": solve.unknown, "side": solve.side} if solve else {}
    for values in product(*axes.values()):
        point = dict(zip(axes, values, strict=True))
        try:
            yield MODELS[name](**point, **how), point.get("signal")
        except WhichRoot as error:
            unknown = error.unknown
            raise InputError(
                f"to solve for {unknown}, say which root: solve: {{for: {unknown}, side: above}} or below"
            ) from None
        except InputError as error:
            place = {key: point[key] for key in axes if len(axes[key]) > 1}
            shown = ", ".join(f"{key}={float(x):g}" for key, x in place.items() if not isinstance(x, list))
            raise InputError(f"{error} (in the cell with {shown})" if shown else str(error)) from None
