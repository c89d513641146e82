"""A study after it has been read and checked: what every later stage works from."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from planted.errors import InputError
from planted.estimators.base import Method
from planted.estimators.catalogue import ESTIMATORS
from planted.estimators.users import UsersEstimator
from planted.models.base import Model
from planted.models.numbers import as_floats
from planted.models.users import UsersFamily
from planted.study import limits
from planted.study.formulas import Formula, evaluated
from planted.study.grids import Family, Grid
from planted.usercode.finding import UserFunction

Option = bool | int | float | str


@dataclass(frozen=True)
class EstimatorSpec:
    """One estimator with one value for each option. A sweep gives several that share a label."""

    name: str  # a name in the catalogue, or "file.py:function"
    label: str
    options: tuple[tuple[str, Option], ...] = ()  # sorted by name
    use: UserFunction | None = None

    @cached_property
    def key(self) -> str:
        """What names its stream and its stored trials: never the label."""
        return f"{self.name}({','.join(f'{name}={value!r}' for name, value in self.options)})"

    @property
    def method(self) -> type[Method]:
        return UsersEstimator if self.use else ESTIMATORS[self.name]

    def build(self, model: Model) -> Method:
        options = dict(self.options)
        return UsersEstimator(self.use, model, **options) if self.use else self.method(model, **options)


@dataclass(frozen=True)
class MetricSpec:
    name: str  # a name in the catalogue, or "file.py:function"
    label: str  # its column
    use: UserFunction | None = None


@dataclass(frozen=True)
class Stopping:
    """`max` trials, or fewer once the 95% interval has this `half_width` or after this many `failures`."""

    max: int
    half_width: float | None = None
    failures: int | None = None

    @property
    def fixed(self) -> bool:
        return self.half_width is None and self.failures is None


@dataclass(frozen=True)
class Cell:
    """One point of a study."""

    model: Model
    #: What else the study gives there: variables, and `signal`, `K` or `alpha` as they were asked for.
    given: Mapping[str, Any] = field(default_factory=dict, hash=False)
    #: The most misclassified vertices that count as a success.
    allowed_errors: int = 0
    #: Which of the study's grids it is from.
    grid: int = field(default=0, compare=False)

    @property
    def values(self) -> dict[str, Any]:
        """Its columns in the tables, but for a signal that was not asked for."""
        return {**self.model.parameters, **self.given}

    @property
    def signal(self) -> float:
        """As it was asked for, if it was. The model's own differs from that in the ninth digit."""
        return float(self.given["signal"]) if "signal" in self.given else self.model.signal


@dataclass(frozen=True)
class Search:
    """The search of one grid, at one point of its sweeps. Each estimator makes it separately."""

    grid: int
    point: Mapping[str, Any] = field(hash=False)
    low: Fraction
    high: Fraction
    within: Fraction


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    family: Family
    cells: tuple[Cell, ...]  # distinct, in an order that the file's layout does not affect
    estimators: tuple[EstimatorSpec, ...]
    trials: Stopping
    seed: int = 0
    #: The typed parameters and variables that vary; "signal" stands in place of what it solves for.
    swept: tuple[str, ...] = ()
    caption: str = ""  # the author's own words on the study
    figures: tuple[Mapping[str, Any], ...] = ()  # as typed. Empty: they follow from the sweeps
    style: Mapping[str, Any] = field(default_factory=dict)
    grids: tuple[Grid, ...] = field(default=(), compare=False)
    searches: tuple[Search, ...] = ()
    metrics: tuple[MetricSpec, ...] = ()
    #: The errors that a success may have.
    success: Fraction | Formula = Fraction(0)
    text: str = field(default="", compare=False)

    @property
    def model(self) -> str:
        return self.family.name

    @property
    def models(self) -> list[Model]:
        return list(dict.fromkeys(cell.model for cell in self.cells))

    @property
    def distinct_cells(self) -> list[Cell]:
        """One of each set of cells that need the same trials."""
        return list({(cell.model, cell.allowed_errors): cell for cell in self.cells}.values())

    @property
    def functions(self) -> list[UserFunction]:
        """All of the user's that it calls."""
        signal = self.family.signal if isinstance(self.family, UsersFamily) else None
        return functions_of(self.family, [*self.estimators, *self.metrics]) + ([signal] if signal else [])

    @cached_property
    def extreme_cells(self) -> list[Cell]:
        """Its cells, and those at both ends of each search."""
        return [
            *self.cells,
            *(self.searched(each, x) for each in self.searches for x in (each.low, each.high)),
        ]

    @property
    def runs_user_code(self) -> bool:
        return bool(self.functions)

    @cached_property
    def option_columns(self) -> dict[str, str]:
        """The column of each swept option: its own name, unless the tables have that already."""
        taken = limits.COLUMNS | set(columns(self.extreme_cells))
        taken |= {metric.label + end for metric in self.metrics for end in ("", "_low", "_high")}
        return {name: f"{name}_option" if name in taken else name for name in swept_options(self.estimators)}

    def cell(self, grid: int, point: Mapping[str, Any]) -> Cell:
        """The cell at any point of a grid."""
        try:
            values = self.grids[grid].values(point)
            model = self.grids[grid].model(values)
            allowed = evaluated(self.success, {**model.parameters, **values} | _size(model))
            if allowed < 0:
                raise InputError(f"success allows {float(allowed):g} errors")
        except InputError as error:
            shown = ", ".join(f"{name}={float(x):g}" for name, x in point.items() if not isinstance(x, tuple))
            raise InputError(f"{error} (in the cell with {shown})" if shown else str(error)) from None
        variables = self.grids[grid].variables
        given = {
            name: int(value) if name == "K" else value
            for name, value in values.items()
            if name not in model.parameters
            and not isinstance(value, tuple)
            and f"model_{name}" not in variables
        }
        return Cell(model, given, math.floor(allowed), grid)

    def searched(self, search: Search, x: Fraction) -> Cell:
        """The cell that a search visits at x."""
        find = self.grids[search.grid].search
        assert find is not None
        return self.cell(search.grid, {**search.point, find.name: x})


def functions_of(model: object, specs: Iterable[EstimatorSpec | MetricSpec]) -> list[UserFunction]:
    """The user's functions behind the trials of a model, or a family, with these estimators and metrics."""
    family = getattr(model, "family", model)
    uses = [family.use if isinstance(family, UsersFamily) else None, *(spec.use for spec in specs)]
    return [use for use in dict.fromkeys(uses) if use]


def swept_options(specs: Iterable[EstimatorSpec]) -> list[str]:
    """The options that tell apart the specs of one label."""
    seen = defaultdict(set)
    for spec in specs:
        for name, value in spec.options:
            seen[spec.label, name].add(repr(value))
    return sorted({name for (_, name), values in seen.items() if len(values) > 1})


def in_order(cells: Sequence[Cell]) -> tuple[Cell, ...]:
    """Each cell once, by increasing parameters."""
    names = columns(cells)
    distinct: dict[Any, Cell] = {}
    for cell in sorted(cells, key=lambda cell: "signal" not in cell.given):
        values = cell.values
        place = [(as_floats(values[name]),) if name in values else () for name in names if name != "signal"]
        distinct.setdefault((cell.model.k, *place, cell.model.key, cell.allowed_errors), cell)
    return tuple(distinct[place] for place in sorted(distinct))


def columns(cells: Sequence[Cell]) -> list[str]:
    """The names of the cells' values: the model's parameters, then the rest."""
    parameters = dict.fromkeys(name for cell in cells for name in cell.model.parameters)
    return [*parameters, *sorted({name for cell in cells for name in cell.given} - parameters.keys())]


def _size(model: Model) -> dict[str, int]:
    return {"K": model.K} if hasattr(model, "K") else {}
