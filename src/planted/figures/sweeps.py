"""What a study varies, by the names of the tables' columns: all that checking a figure needs to know."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from planted.estimators.base import Method
from planted.models.base import Model
from planted.models.numbers import as_floats
from planted.study.formulas import Formula, names_in
from planted.study.grids import Grid
from planted.study.resolved import Study, swept_options


def labels(study: Study) -> list[str]:
    return list(methods(study))


def methods(study: Study) -> dict[str, type[Method]]:
    return {spec.label: spec.method for spec in study.estimators}


def verdicts(study: Study) -> list[str]:
    """The labels of those that give no labelling."""
    return [label for label, method in methods(study).items() if not method.gives_labels]


def options(study: Study, among: Sequence[str]) -> list[str]:
    """The columns of the options that some of the labels sweep."""
    return [
        study.option_columns[name]
        for name in swept_options(each for each in study.estimators if each.label in among)
    ]


def fixed_cells(study: Study) -> bool:
    """Whether some cells are given, and not chosen by a search."""
    return not study.grids or any(grid.search is None for grid in study.grids)


def searched(study: Study) -> list[str]:
    return list(dict.fromkeys(grid.search.name for grid in study.grids if grid.search))


def has_signal(study: Study) -> bool:
    return not math.isnan(study.extreme_cells[0].signal)


def swept(study: Study, *, searching: bool = False) -> list[str]:
    """What takes several typed values, among the grids that search or among the others."""
    if not study.grids:  # results of format version 1
        return [] if searching else list(study.swept)
    values: dict[str, set[Any]] = {}
    for grid, given in zip(study.grids, typed(study), strict=True):
        for name, each in given.items() if bool(grid.search) == searching else ():
            values.setdefault(name, set()).update(each)
    return [name for name, each in values.items() if len(each) > 1]


def typed(study: Study) -> list[dict[str, set[Any]]]:
    """For each grid, the values that it gives outright, as the tables hold them. Not those that follow."""
    found = []
    for number, grid in enumerate(study.grids):
        given = {**grid.axes, **{name: (x,) for name, x in grid.fixed.items() if not _has_formula(x)}}
        own: dict[str, set[Any]] = {}
        for name, values in given.items():
            if not any(isinstance(value, tuple) for value in values):
                own[name] = {_as_in_tables(name, value) for value in values}
                continue
            # A model may hold a matrix as its entries, and two shares as one.
            for cell in (cell for cell in study.extreme_cells if cell.grid == number):
                for column in [name] if name in cell.values else cell.model.declared[name].replaces:
                    own.setdefault(column, set()).add(_as_in_tables(column, cell.values[column]))
        found.append(own)
    return found


def formulas(grid: Grid) -> dict[str, str]:
    return {name: _text(value) for name, value in grid.fixed.items() if _has_formula(value)}


def differences(grids: Sequence[Grid]) -> list[str]:
    """For each grid, what tells it from the others though no column does, such as "side = below"."""
    traits = [_traits(grid) for grid in grids]
    for number, grid in enumerate(grids):
        twins = [
            other for other in grids if other.search and (other.fixed, other.axes) == (grid.fixed, grid.axes)
        ]
        if (
            grid.search
            and len({(other.search.low, other.search.high) for other in twins if other.search}) > 1
        ):
            traits[number]["range"] = f"from {_text(grid.search.low)} to {_text(grid.search.high)}"
    differing = {name for each in traits for name in each if len({other.get(name) for other in traits}) > 1}
    return [", ".join(text for name, text in each.items() if name in differing) for each in traits]


def one_plane(grids: Iterable[Grid], axes: Sequence[str]) -> bool:
    """Whether searches differ only in how they cross a plane, so that their boundaries are parts of one."""
    others = ({name: text for name, text in formulas(grid).items() if name not in axes} for grid in grids)
    return len(set(map(str, others))) < 2


def value_of(model: Model | None, name: str, otherwise: Mapping[Any, Any]) -> float:
    """A number of a model by the name of its column, or else from a row."""
    if model is None:
        return math.nan
    own = name == "signal" or name in getattr(model, "declared", ())
    value = model.parameters.get(name, getattr(model, name, None) if own else otherwise.get(name))
    return float(value) if isinstance(value, int | float | Fraction) else math.nan


def _traits(grid: Grid) -> dict[str, str]:
    found = {f"formula of {name}": f"{name} = {text}" for name, text in formulas(grid).items()}
    given = {*grid.axes, *grid.fixed, grid.search and grid.search.name}
    if "signal" in given:
        left_out = (
            each.names for each in getattr(grid.family, "solvable", ()) if given.isdisjoint(each.names)
        )
        found["solve"] = f"solved for {' and '.join(grid.solve or next(left_out, ()))}"
        found["side"] = f"side = {grid.side or 'above'}"
    if grid.search:
        found |= {"search": f"search on {grid.search.name}", "rate": f"rate {_text(grid.search.rate)}"}
    return found


def _has_formula(value: Any) -> bool:
    return bool(names_in(value)) or isinstance(value, Formula)


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_text, value))}]"
    return value if isinstance(value, str) else f"{float(value):g}"


def _as_in_tables(name: str, value: Any) -> Any:
    if isinstance(value, tuple):
        return json.dumps(as_floats(value))
    return value if isinstance(value, str) else float(f"{float(value):.6g}" if name == "signal" else value)
