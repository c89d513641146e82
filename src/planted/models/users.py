"""A model of the user's own: `sample(rng, n, **parameters)` returns a graph and its labels."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from numbers import Real
from typing import Any, Self

import numpy as np

from planted.arrays import Counts, Labels
from planted.errors import InputError, NotConverged
from planted.graphs.graph import Graph
from planted.graphs.reading import numbered_graph
from planted.graphs.weighted import WeightedGraph
from planted.models import checks
from planted.models.base import Model
from planted.models.numbers import Parameter, exact
from planted.seeds import Stream
from planted.usercode.calling import NO_STREAM, prepared
from planted.usercode.finding import UserFunction


@dataclass(frozen=True)
class UsersFamily:
    """What a study says of the model. Like a built-in model's class, it is called with the parameters."""

    use: UserFunction
    k: int
    planted: bool = False
    signal: UserFunction | None = None
    axes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.use.name

    def __call__(self, **parameters: Any) -> UsersModel:
        return UsersModel(self, **parameters)


class UsersModel(Model):
    """Its parameters are also its attributes. Its `shares` are unknown, and K is known from K or rho."""

    def __init__(self, family: UsersFamily, /, **given: Any) -> None:
        parameters = self.setup(**given)
        self.n, self.k, self.family = checks.order(given["n"]), family.k, family
        self.shares = self.sizes = np.full(self.k, math.nan)
        self.arguments = {name: _plain(value) for name, value in parameters.items() if name != "n"}
        if "rho" in given:
            self.K = math.floor(exact(given["rho"]) * self.n)
        vars(self).update(
            {name: x for name, x in self.arguments.items() if not hasattr(self, name) or name == "K"}
        )
        vars(self).update(name=family.name, planted=family.planted, axes=family.axes, parameters=parameters)
        vars(self)["key"] = f"{self.key} {self.k} {'planted' if self.planted else 'communities'}"
        self._frozen = True

    def setup(self, n: Any, **others: Any) -> dict[str, Parameter]:
        return {"n": checks.order(n), **{name: exact(others[name], name) for name in sorted(others)}}

    @cached_property
    def signal(self) -> float:
        if self.family.signal is None:
            return math.nan
        value = prepared(self.family.signal)(NO_STREAM, self.n, **self.arguments)
        if not isinstance(value, Real):
            raise InputError(f"{self.family.signal.name} must return a number, not {value!r}")
        return float(value)

    @property
    def expected_pairs(self) -> tuple[float, float]:
        return min(10 * math.log(self.n), self.n / 2) * self.n, 0.0  # a guess

    def draw(self, stream: Stream) -> tuple[Graph, Labels]:
        try:
            drawn = self._sample(stream, stream.child("sample").generator(), self.n, **self.arguments)
        except NotConverged:
            raise InputError(f"{self.name} raised NotConverged, which is for estimators") from None
        if not isinstance(drawn, tuple | list) or len(drawn) != 2:
            raise InputError(f"{self.name} must return a graph and its labels, not a {type(drawn).__name__}")
        truth = self._numbered(checks.labels(drawn[1], self.n, self.planted, f"the labels of {self.name}"))
        try:
            graph = numbered_graph(drawn[0], self.n)
        except InputError as error:
            raise InputError(f"the graph of {self.name}: {error}") from None
        order = stream.child("shuffle").generator().permutation(self.n)  # so that numbers tell nothing
        return _reordered(graph, order), truth[order]

    def _numbered(self, labels: Any) -> Labels:
        names, numbers = np.unique(labels, return_inverse=True)
        if names.size > self.k:
            raise InputError(f"the labels of {self.name} name {names.size} communities, but k is {self.k}")
        if self.planted and 0 not in names:
            raise InputError(f"the labels of {self.name} must give 0 to the planted set")
        numbered: Labels = (labels != 0 if self.planted else numbers).astype(np.int8)
        return numbered

    @cached_property
    def _sample(self) -> Callable[..., Any]:
        return prepared(self.family.use)

    def replace(self, **changes: Any) -> Self:
        return type(self)(self.family, **{**self.parameters, **changes})

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(self.family, **self.parameters), ()

    def __repr__(self) -> str:
        return self.name + super().__repr__().removeprefix(type(self).__name__)


def _reordered(graph: Graph, order: Counts) -> Graph:
    """The graph whose vertex i is vertex order[i] of this one."""
    if isinstance(graph, WeightedGraph):
        return WeightedGraph.from_matrix(graph.to_matrices()[0][np.ix_(order, order)])
    rows, number = graph.rows(repeats=True), np.argsort(order)
    u = np.repeat(np.arange(graph.n), np.diff(rows.indptr))
    lower = np.flatnonzero(rows.indices < u)
    present, absent = (np.repeat(lower, counts[lower]) for counts in (rows.present, rows.absent))
    answers = np.concatenate([present, absent])
    kinds = None if graph.absent is None else np.arange(answers.size) < present.size
    return Graph.from_pairs(graph.n, number[u[answers]], number[rows.indices[answers]], kinds, repeats=True)


def _plain(value: Parameter) -> int | float:
    assert isinstance(value, Fraction)
    return int(value) if value.denominator == 1 else float(value)
