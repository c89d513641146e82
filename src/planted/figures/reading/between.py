"""The models between a panel's cells, through which its analytic and predicted lines run."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from planted.errors import InputError
from planted.figures.reading.table import GRID, MODEL, cell_columns, is_number
from planted.models.base import Model
from planted.study.grids import Grid

_CHECKED = 12  # cells at which a way to make models is tried


@dataclass
class Between:
    """Called with a number for each of some columns, it gives the model there, or None if there is none."""

    names: Sequence[str]
    make: Callable[..., Model]
    models: dict[tuple[float, ...], Model | None] = field(default_factory=dict)
    #: What has been traced through these models, so that panels share it.
    traced: dict[Any, Any] = field(default_factory=dict)

    def __call__(self, *point: float) -> Model | None:
        if point not in self.models:
            values = {name: round(x) if name == "n" else x for name, x in zip(self.names, point, strict=True)}
            self.models[point] = None
            with suppress(InputError):
                self.models[point] = self.make(**values)
        return self.models[point]


def of_grid(grid: Grid, point: Mapping[str, Any], names: Sequence[str]) -> Between:
    """The grid's models as the named columns vary from a point. An option among them changes nothing."""
    return Between(names, lambda **values: grid.at(**{**point, **values}))


def of_cells(rows: pd.DataFrame, names: Sequence[str], grids: Sequence[Grid]) -> Between | None:
    """The first way to make models that gives back the cells' own, if there is one.

    The study's grid knows its ties and formulas. Without it, the first cell's parameters are replaced.
    """
    if not all(isinstance(model, Model) for model in rows[MODEL]) or not is_number(
        rows[list(names)].to_numpy().flat
    ):
        return None
    spread = rows.iloc[np.linspace(0, len(rows) - 1, _CHECKED).astype(int)]
    checked = pd.concat([spread, rows.drop_duplicates(GRID)])
    points = checked[list(names)].to_numpy(float).tolist()
    for way in _ways(rows, names, grids):
        if all(_same(way(*point), model) for point, model in zip(points, checked[MODEL], strict=True)):
            return way
    return None


def _ways(rows: pd.DataFrame, names: Sequence[str], grids: Sequence[Grid]) -> Iterator[Between]:
    first = rows.iloc[0]
    model: Model = first[MODEL]
    if first[GRID] >= 0:
        grid = grids[first[GRID]]
        given = [*grid.axes, *([grid.search.name] if grid.search else [])]
        # A row holds a vector or a matrix inexactly, so each of the grid's own is tried.
        choices = [
            grid.axes[name] if tuple in map(type, grid.axes.get(name, ())) else [first[name]]
            for name in given
        ]
        yield from (of_grid(grid, dict(zip(given, point, strict=True)), names) for point in product(*choices))
        if rows[GRID].nunique() == 1:
            return
    columns = [name for name in cell_columns(rows) if name in model.parameters]
    follows = {other: name for name in names for other in columns if rows[other].equals(rows[name])}

    def replaced(**values: float) -> Model:
        return model.replace(**{other: values[name] for other, name in follows.items()})

    if follows:
        yield Between(names, replaced)
    for unknown, side in product(model.solvable if "signal" in names else (), ("above", "below")):

        def solved(signal: float, unknown: Any = unknown, side: str = side, **values: float) -> Model:
            given = {
                name: x for name, x in {**model.parameters, **values}.items() if name not in unknown.names
            }
            return type(model)(**given, signal=signal, solve=unknown.names, side=side)

        yield Between(names, solved)


def _same(made: Model | None, model: Model) -> bool:
    """To the six digits with which a table gives a signal."""
    if made is None or made.parameters.keys() != model.parameters.keys():
        return False
    return all(_close(made.parameters[name], value) for name, value in model.parameters.items())


def _close(first: Any, second: Any) -> bool:
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(_close, first, second, strict=True))
    return math.isclose(first, second, rel_tol=1e-4) if is_number([first, second]) else bool(first == second)
