"""What every model offers. The rest of the package knows a model by this alone."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from inspect import Parameter as Argument
from inspect import Signature
from types import MappingProxyType
from typing import Any, ClassVar, Literal, Self

import numpy as np

from planted.arrays import Counts, Labels
from planted.errors import InputError
from planted.graphs.graph import Graph
from planted.models import checks
from planted.models.declared import Declared, needed
from planted.models.numbers import Parameter, Vector, as_floats
from planted.models.solving import Solvable, solved, unknown_of
from planted.seeds import Stream, trial_stream

MAX_SAMPLED_N = 10**7
MAX_SAMPLED_PAIRS = 10**10


@dataclass(frozen=True)
class Threshold:
    """An analytic line of a figure. It lies where `margin(model)` is 1, and more than 1 is the easy side.

    The margin is NaN for a model to which the line does not apply.
    """

    name: str
    label: str  # for a legend, with any formula between dollar signs
    margin: Callable[[Any], float]
    #: Whether it bounds finding every vertex, or doing better than a guess, or both.
    recovery: Literal["exact", "weak", "both"] = "exact"
    #: Whether it bounds every estimator, or only some kind, such as those that use one matrix.
    limits: Literal["all", "some"] = "all"
    costly: bool = False  # whether a margin takes milliseconds


class Model(ABC):
    """A random graph with hidden communities. It cannot be changed, and equals any with its parameters.

    A new model sets the class attributes, and writes `setup`, `signal_of`, `expected_pairs` and `draw`.
    """

    name: ClassVar[str]
    #: In the order of the positional arguments.
    declared: ClassVar[Mapping[str, Declared]]
    #: Community 0 is a uniform set of exactly K vertices, to be found itself. Otherwise the partition is to
    #: be found, up to relabelling.
    planted: ClassVar[bool]
    #: Absent pairs are observed apart from censored ones.
    censored: ClassVar[bool] = False
    #: What `signal` may stand in place of. The first is the default.
    solvable: ClassVar[Sequence[Solvable]] = ()
    #: The usual x and y of its phase diagram.
    axes: ClassVar[tuple[str, ...]] = ()
    #: The threshold as a formula, for a legend.
    formula: str = "signal = 1"

    parameters: Mapping[str, Parameter]
    _frozen = False

    def __init_subclass__(cls) -> None:
        if "sample" in vars(cls):
            raise InputError(
                f"trials would not use {cls.__name__}.sample. Write a function sample(rng, n, ...) "
                "that returns a graph and its labels, and give the study model: {use: mine.py:sample, k: 2}"
            )
        names = [*getattr(cls, "declared", ()), *(["signal", "solve", "side"] if cls.solvable else [])]
        cls.__signature__ = Signature(  # type: ignore[attr-defined]
            [Argument(name, Argument.POSITIONAL_OR_KEYWORD, default=None) for name in names]
        )

    def __init__(
        self,
        *values: Any,
        signal: Any = None,
        solve: Any = None,
        side: Any = None,
        **given: Any,
    ) -> None:
        positional = dict(zip(self.declared, values, strict=False))
        if len(values) > len(positional) or positional.keys() & given.keys():
            raise InputError(f"{self.name} takes {', '.join(self.declared)}, each at most once")
        given = {name: value for name, value in (positional | given).items() if value is not None}
        unknown = self.unknown(given, signal is not None, solve, side)
        for name, each in self.declared.items():
            if each.convert and name in given:
                given[each.replaces[0]] = each.convert(given.pop(name), checks.order(given["n"]))
        if unknown:
            given |= dict.fromkeys(unknown.names, solved(type(self), given, unknown, side or "above", signal))
        self.parameters = MappingProxyType(self.setup(**given))
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)
        self._frozen = True

    @classmethod
    def unknown(
        cls, given: Mapping[str, Any], signal: bool, solve: str | Sequence[str] | None, side: str | None
    ) -> Solvable | None:
        """What a signal stands in place of, once it is sure that exactly the other parameters are given."""
        for name in given:
            if name not in cls.declared:
                raise InputError(f"{cls.name} has no parameter {name}; choose from {', '.join(cls.declared)}")
        if not signal and (solve or side):
            raise InputError("solve needs a signal to solve for")
        many = any(cls.declared[name].kind == "shares" and checks.count(given[name]) > 2 for name in given)
        matrices = [name for name, each in cls.declared.items() if each.kind == "matrix" and many]
        wanted = needed(cls.declared, list(dict.fromkeys([*given, *matrices])))
        missing = [name for name in wanted if name not in given]
        unknown = unknown_of(cls.solvable, wanted, missing, solve, side) if signal else None
        if absent := [name for name in missing if not unknown or name not in unknown.names]:
            raise InputError(f"{absent[0]} is missing; {cls.name} needs {', '.join(wanted)}")
        return unknown

    @abstractmethod
    def setup(self, *args: Any, **given: Any) -> dict[str, Parameter]:
        """Check the parameters, call `set_sizes`, and return them exactly, as they name the model."""

    def set_sizes(self, n: int, shares: Vector) -> None:
        """Set n, the number of communities k, their expected `shares` and `sizes`, and K = ⌊n·shares[0]⌋."""
        self.n, self.k, self.K = n, len(shares), math.floor(shares[0] * n)
        self.shares = np.array([float(share) for share in shares])
        if self.planted and not 0 < self.K < n:
            raise InputError(
                f"rho={float(shares[0]):g} and n={n} plant K={self.K} vertices; K must be 1 to n−1"
            )
        #: The realised sizes of i.i.d. labels would leak the truth.
        self.sizes = np.array([self.K, n - self.K], dtype=float) if self.planted else n * self.shares

    @classmethod
    def signal_of(cls, *args: Any, **parameters: Any) -> float:
        """The signal, from the parameters as floats."""
        return math.nan

    @cached_property
    def signal(self) -> float:
        """Exact recovery is possible, as n grows, where this exceeds 1. NaN if the model has no threshold."""
        return self.signal_of(**as_floats(self.parameters))

    def thresholds(self) -> list[Threshold]:
        """The analytic lines that apply to this model."""
        line = Threshold("threshold", f"threshold, {self.formula}", lambda model: model.signal)
        return [] if math.isnan(self.signal) else [line]

    def prediction(self) -> float:
        """The genie's chance of exact recovery at this n, or NaN if the model makes no prediction."""
        return math.nan

    def predicted_failure(self) -> float:
        """1 − `prediction()`."""
        return 1 - self.prediction()

    @property
    @abstractmethod
    def expected_pairs(self) -> tuple[float, float]:
        """The mean numbers of present pairs, and of absent pairs that a graph keeps."""

    @property
    def hides_in_bulk(self) -> bool:
        """Whether an eigenvalue that matters lies among those of the noise, which makes it slow to find."""
        return False

    @abstractmethod
    def draw(self, stream: Stream) -> tuple[Graph, Labels]:
        """A graph and its true labels, as a pure function of the stream."""

    def sample(self, seed: int = 0, trial: int = 0) -> tuple[Graph, Counts]:
        """The graph that a study with this `seed` uses in this `trial`, and each vertex's true community.

        >>> import planted
        >>> graph, truth = planted.PDS(n=200, K=50, a=30, b=2).sample(seed=0, trial=3)
        >>> graph.n, int((truth == 0).sum())
        (200, 50)
        """
        self.check_samplable()
        graph, truth = self.draw(trial_stream(self, seed, trial))
        return graph, truth.astype(np.int64)

    def check_samplable(self) -> None:
        pairs = sum(self.expected_pairs)
        if self.n > MAX_SAMPLED_N:
            raise InputError(f"n={self.n:,} is past the limit of {MAX_SAMPLED_N:,} for a sampled graph")
        if pairs > MAX_SAMPLED_PAIRS:
            raise InputError(
                f"{self} has about {pairs:.2g} pairs to keep; the limit is {MAX_SAMPLED_PAIRS:.0e}"
            )

    def replace(self, **changes: Any) -> Self:
        """A model like this one, with some parameters changed.

        >>> import planted
        >>> planted.PDS(n=200, rho=0.25, a=30, b=2).replace(a=10, K=20)
        PDS(n=200, rho=0.1, a=10, b=2)
        """
        gone = {old for name in changes if name in self.declared for old in self.declared[name].replaces}
        return type(self)(**{name: x for name, x in self.parameters.items() if name not in gone} | changes)

    def exact(self, name: str) -> Fraction:
        """A parameter that is one number."""
        value = self.parameters[name]
        assert isinstance(value, int | Fraction)
        return Fraction(value)

    @cached_property
    def key(self) -> str:
        """The exact text from which seeds and stored trials take a model's identity."""
        return f"{self.name}({','.join(f'{name}={_text(value)}' for name, value in self.parameters.items())})"

    def __setattr__(self, name: str, value: object) -> None:
        if self._frozen:
            raise AttributeError(f"a model cannot be changed; model.replace({name}=...) makes a new one")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError("a model cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self.parameters), ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and type(self) is type(other) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={_shown(value)}" for name, value in self.parameters.items())
        return f"{type(self).__name__}({shown})"


def _text(value: Parameter) -> str:
    if isinstance(value, tuple):
        return f"[{','.join(map(_text, value))}]"
    return repr(value) if isinstance(value, str) else str(value)


def _shown(value: Parameter) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{float(value):.10g}" if isinstance(value, Fraction) and value.denominator != 1 else _text(value)
