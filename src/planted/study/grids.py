"""A grid: sweeps, fixed values and formulas, which give a model at each point and between the points too."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import Any

from planted.errors import InputError
from planted.models.base import Model
from planted.models.numbers import exact
from planted.models.solving import WhichRoot
from planted.models.users import UsersFamily
from planted.study.formulas import Formula, evaluated, names_in

Family = type[Model] | UsersFamily
WHOLE = ("n", "K")  # a formula or a range for these is rounded


@dataclass(frozen=True)
class Find:
    """A search on `name`, from `low` to `high`, for where the success rate crosses `rate`."""

    name: str
    rate: Fraction
    low: Fraction | Formula
    high: Fraction | Formula
    within: Fraction | Formula


@dataclass(frozen=True)
class Grid:
    family: Family
    #: The values of each parameter or variable that has several.
    axes: Mapping[str, tuple[Any, ...]]
    #: Each of the others: a number, a formula, or a vector or matrix of them.
    fixed: Mapping[str, Any]
    variables: tuple[str, ...] = ()
    solve: tuple[str, ...] | None = None
    side: str | None = None
    search: Find | None = None

    def points(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.axes, values, strict=True)) for values in product(*self.axes.values()))

    def values(self, point: Mapping[str, Any]) -> dict[str, Any]:
        """All that the grid gives at a point, exactly, but for what needs a value that the point lacks."""
        known: dict[str, Any] = {}
        for name in self._order:
            given = point.get(name, self.fixed.get(name))
            if given is None or not names_in(given) <= known.keys():
                continue
            known[name] = value = evaluated(
                given if isinstance(given, tuple | Formula) else exact(given), known
            )
            if name == "K" or (name == "n" and isinstance(given, float | Formula)):
                known[name] = Fraction(math.floor(value + Fraction(1, 2)))
        return known

    def model(self, values: Mapping[str, Any]) -> Model:
        how = {"solve": self.solve, "side": self.side} if self.solve else {}
        try:
            return self.family(**{name: x for name, x in values.items() if name not in self.variables}, **how)
        except WhichRoot as error:
            advice = f"solve: {{for: {error.unknown}, side: above}} or below"
            raise InputError(f"to solve for {error.unknown}, say which root: {advice}") from None

    def at(self, /, **point: Any) -> Model:
        """The model where each sweep, and what is searched on, has the given value."""
        return self.model(self.values(point))

    @cached_property
    def _order(self) -> list[str]:
        """Every name, each after those that its formula uses."""
        needs = {
            name: frozenset[str]() for name in (*self.axes, *([self.search.name] if self.search else []))
        }
        needs |= {name: names_in(value) for name, value in self.fixed.items()}
        try:
            return [name for name in TopologicalSorter(needs).static_order() if name in needs]
        except CycleError as error:
            circle = " → ".join(reversed(error.args[1]))
            raise InputError(f"the formulas go round in a circle: {circle}") from None
