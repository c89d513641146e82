"""From the `parameters` and `variables` of a study file to its grids, cells and searches."""

import keyword
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any

from planted.errors import InputError
from planted.models.users import UsersFamily
from planted.names import suggestion
from planted.study import limits, schema
from planted.study.formulas import FUNCTIONS, Formula, evaluated, names_in
from planted.study.grids import WHOLE, Family, Find, Grid
from planted.study.resolved import Cell, Search, Study, columns, in_order


def resolve_grids(
    family: Family,
    typed: Sequence[Mapping[str, Any]],
    variables: Mapping[str, Any],
    solve: schema.Solve | None,
    success: Fraction | Formula,
    options: Collection[str],
) -> tuple[Grid, ...]:
    """`options` are the estimators' swept ones, whose columns a parameter's other name must not take."""
    if solve and not any("signal" in each for each in typed):
        raise InputError("solve needs a signal to solve for")
    declared = {} if isinstance(family, UsersFamily) else family.declared
    for name in variables:
        if name in declared or any(name in each for each in typed):
            raise InputError(f"{name} is a parameter, so it cannot be a variable too")
    for name in [*variables, *(name for each in typed for name in each if not declared)]:
        if not name.isidentifier() or keyword.iskeyword(name) or name in (*FUNCTIONS, *limits.COLUMNS):
            raise InputError(f"the name {name} is taken, or cannot stand in a formula; choose another")
    count, grids = 0, list[Grid]()
    for each in typed:
        sweeps = {name: sweep for name, sweep in each.items() if name != "solve"}
        own = dict(_used(variables, [*sweeps.values(), success]))
        for name in [
            name for name in sweeps if name in options and name in declared and declared[name].convert
        ]:
            own[f"model_{name}"], sweeps[name] = sweeps[name], Formula(f"model_{name}")
        count += math.prod(_length(sweep) for sweep in (own | sweeps).values())
        if count <= limits.MAX_CELLS:
            how = each.get("solve") or (solve if "signal" in each else None)
            grids += _grids(family, own | sweeps, tuple(own), how)
    if count > limits.MAX_CELLS:
        raise InputError(f"there are {count:,} cells; the limit is {limits.MAX_CELLS:,}")
    if unused := [name for name in variables if not any(name in grid.variables for grid in grids)]:
        raise InputError(f"no formula uses the variable {unused[0]}")
    return tuple(grids)


def with_cells(study: Study) -> tuple[Study, list[Cell]]:
    """The study with the cells and searches of its grids; and those cells, with the ends of each search."""
    cells, searches = list[Cell](), list[Search]()
    for number, grid in enumerate(study.grids):
        for point in grid.points():
            if grid.search:
                searches.append(_search(number, grid, grid.search, point))
            else:
                cells.append(study.cell(number, point))
    study = replace(study, cells=in_order(cells), searches=tuple(searches))
    every = study.extreme_cells
    ends = every[len(study.cells) :]
    if any(low.model == high.model for low, high in zip(ends[::2], ends[1::2], strict=True)):
        raise InputError("the model is the same at both ends of the search, so there is nothing to find")
    if len({cell.model.k > 2 for cell in every}) > 1:
        raise InputError("a study cannot mix two communities with more, whose tables have other columns")
    for cell in every:
        cell.model.check_samplable()
    typed = {
        name for grid in study.grids for name in (*grid.axes, *grid.fixed, grid.search and grid.search.name)
    }
    if not isinstance(study.family, UsersFamily):  # a 2×2 matrix is held as its three entries
        matrices = [
            each for name, each in study.family.declared.items() if name in typed and each.kind == "matrix"
        ]
        typed |= {name for each in matrices for name in each.replaces}
    values = [cell.values | ({"signal": cell.signal} if "signal" in typed else {}) for cell in every]
    names = [*(name for name in columns(every) if name != "signal"), "signal"]
    swept = tuple(name for name in names if name in typed and len({each.get(name) for each in values}) > 1)
    return replace(study, swept=swept), every


def _search(number: int, grid: Grid, find: Find, point: Mapping[str, Any]) -> Search:
    known = grid.values(point)
    first, second, within = (evaluated(each, known) for each in (find.low, find.high, find.within))
    low, high = sorted((first, second))
    if find.name in WHOLE:
        low, high = Fraction(math.ceil(low)), Fraction(math.floor(high))
    if not (low < high and within > 0):
        raise InputError(
            f"the search on {find.name} needs a range and a within above 0, "
            f"not {float(first):g} to {float(second):g} within {float(within):g}"
        )
    return Search(number, point, low, high, within)


def _used(variables: Mapping[str, Any], sweeps: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    """The variables that these sweeps use, at first or second hand, in the order of the file."""
    names = [name for sweep in sweeps for name in _names(sweep)]
    for name in names:  # which grows
        names += sorted(_names(variables.get(name)) - set(names))
    return ((name, sweep) for name, sweep in variables.items() if name in names)


def _names(sweep: Any) -> frozenset[str]:
    if isinstance(sweep, schema.Find):
        return names_in((sweep.start, sweep.to, sweep.within))
    return frozenset() if isinstance(sweep, schema.Range) else names_in(_nested(sweep))


def _grids(
    family: Family, sweeps: Mapping[str, Any], variables: tuple[str, ...], solve: schema.Solve | None
) -> Iterator[Grid]:
    """One grid or, where a list holds formulas, one for each of them."""
    finds = [
        Find(name, sweep.find, sweep.start, sweep.to, sweep.within)
        for name, sweep in sweeps.items()
        if isinstance(sweep, schema.Find)
    ]
    if len(finds) > 1:
        raise InputError(f"a grid can search on one thing, not on both {finds[0].name} and {finds[1].name}")
    lists = {
        name: _values(name, sweep) for name, sweep in sweeps.items() if not isinstance(sweep, schema.Find)
    }
    for formula in (each for values in lists.values() for each in _formulas(values)):
        for name in sorted(formula.names - sweeps.keys()):
            raise InputError(
                f"the formula {formula} uses {name}, which is not given; {suggestion(name, sweeps)}"
            )
    _check_shares(family, lists)
    axes = {name: values for name, values in lists.items() if len(values) > 1 and not names_in(values)}
    others = {name: values for name, values in lists.items() if name not in axes}
    unknown, side = (tuple(schema.listed(solve.unknown)), solve.side) if solve else (None, None)
    for chosen in product(*others.values()):
        fixed = dict(zip(others, chosen, strict=True))
        yield Grid(family, axes, fixed, variables, unknown, side, next(iter(finds), None))


def _check_shares(family: Family, lists: Mapping[str, tuple[Any, ...]]) -> None:
    """A list of k shares beside a k×k matrix is a slip, since a list is a sweep."""
    rows = [len(values[0]) for values in lists.values() if _depth(values) == 3]
    for name, each in ({} if isinstance(family, UsersFamily) else family.declared).items():
        if each.kind == "shares" and rows and rows[0] > 2 and _depth(lists.get(name, ())) == 1:
            raise InputError(f"a list of {name} is a sweep; with a matrix, write {name}: {{shares: [...]}}")


def _length(sweep: Any) -> int:
    if isinstance(sweep, schema.Range | schema.Find):
        return sweep.steps if isinstance(sweep, schema.Range) else 1
    return len(_values("", sweep))


def _values(name: str, sweep: Any) -> tuple[Any, ...]:
    """The distinct values of a sweep. A vector or a matrix is one value."""
    if isinstance(sweep, schema.Range):
        values = [Fraction(round(x)) if name == "n" and sweep.steps > 1 else x for x in sweep.values()]
    else:
        is_matrix = isinstance(sweep, list) and isinstance(sweep[0], list) and _depth(_nested(sweep)) == 2
        values = [_nested(each) for each in ([sweep] if is_matrix else schema.listed(sweep))]
    return tuple(dict.fromkeys(values))


def _nested(value: Any) -> Any:
    if isinstance(value, schema.Shares | list):
        return tuple(map(_nested, value.shares if isinstance(value, schema.Shares) else value))
    return value


def _depth(value: Any) -> int:
    return 1 + _depth(value[0]) if isinstance(value, tuple) and value else 0


def _formulas(value: Any) -> Iterator[Formula]:
    if isinstance(value, Formula):
        yield value
    elif isinstance(value, tuple):
        for each in value:
            yield from _formulas(each)
