"""The three kinds of thing that a study can run on a graph. Only two of them are ever handed the truth."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Literal

from planted.arrays import Array, Labels
from planted.errors import InputError
from planted.estimators.cost import Cost
from planted.graphs.graph import Graph
from planted.models.base import Model
from planted.models.block import BlockModel
from planted.seeds import Stream

Outcome = Literal["success", "failure", "undecided"]
#: Takes what was typed and the option's name. Returns the value, or raises `InputError`.
OptionReader = Callable[[object, str], bool | int | float | str]


class Method(ABC):
    """A class says what it is called, where it applies and what it costs. An instance serves one cell:
    `__init__(model, **options)` computes whatever the parameters alone decide.
    """

    name: ClassVar[str]
    options: ClassVar[Mapping[str, OptionReader]] = {}
    cost: ClassVar[Cost]
    #: False if it only says whether recovery was exact, so that no metric applies.
    gives_labels: ClassVar[bool] = True
    #: What summary.csv reports of the choices that it made.
    constants: Mapping[str, float] = {}

    def __init__(self, model: Any) -> None:
        self.model = model

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        """Raise `InputError` unless it can run on this model with these options."""
        cls.require_parameters(model)

    @classmethod
    def skips(cls, **options: Any) -> str | None:
        """Why these options make no sense together. A sweep leaves them out."""
        return None

    @classmethod
    def seconds(cls, model: Model) -> float:
        """The time of a trial, on a graph that is already sampled."""
        return cls.cost.seconds(model)

    @classmethod
    def memory(cls, model: Model) -> float:
        """The bytes that it needs beyond the graph and a few hundred vectors."""
        return 0.0

    @classmethod
    def require_parameters(
        cls, model: Model, kind: type[Model] | tuple[type[Model], ...] = BlockModel
    ) -> None:
        if not isinstance(model, kind):
            raise InputError(
                f"{cls.name} needs the parameters of a block model, which {model.name} does not have. "
                "To assume some, use a function of your own that returns "
                f"planted.recover(graph, planted.SBM(...), '{cls.name}')"
            )

    @classmethod
    def require(cls, holds: bool, what: str, model: Model) -> None:
        if not holds:
            raise InputError(f"{cls.name} is defined for {what} only, not for {model.name}")

    @classmethod
    def require_two(cls, model: Model) -> None:
        if model.k > 2:
            raise InputError(f"{cls.name} is defined for two communities only, not for {model.k}")


class Estimator(Method):
    """Labels from the graph alone."""

    @abstractmethod
    def estimate(self, graph: Graph, stream: Stream) -> Array | None:
        """None is a failure without a labelling. Raising `NotConverged` makes the trial undecided."""


class Oracle(Method):
    """Labels with the help of the truth: a yardstick, not a method."""

    @abstractmethod
    def estimate(self, graph: Graph, truth: Labels, stream: Stream) -> Labels: ...


class Verdict(Method):
    """Whether an estimator that is too costly to run would return the truth, by proof."""

    gives_labels = False

    @abstractmethod
    def prove(self, graph: Graph, truth: Labels, stream: Stream) -> Outcome:
        """The verdict on any graph."""

    def decide(self, graph: Graph, truth: Labels, stream: Stream) -> Outcome:
        """The verdict on a graph that was drawn from this very model, with this truth."""
        return self.prove(graph, truth, stream)

    @abstractmethod
    def estimate(self, graph: Graph, stream: Stream) -> Labels:
        """The best that can be done for it where no truth is known."""
