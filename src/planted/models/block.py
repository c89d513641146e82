"""The one family that every model belongs to."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from planted.arrays import Floats, Labels
from planted.errors import InputError

if TYPE_CHECKING:
    from planted.graphs.graph import Graph

MAX_SAMPLED_N = 10**7
MAX_SAMPLED_PAIRS = 10**10

Vector = tuple[Fraction, ...]
Parameter = int | Fraction | Vector | tuple[Vector, ...]


class BlockModel(ABC):
    """A pair in communities r and s is present (α·P_rs), absent (α·(1−P_rs)) or censored.

    Models are immutable, and equal when their names and parameters are.
    """

    name: ClassVar[str]
    #: Community 0 is a uniform set of exactly K vertices, to be found itself. Otherwise labels are
    #: i.i.d. from `shares`, and the partition is to be found up to relabelling.
    planted: ClassVar[bool]
    #: Absent pairs are observed apart from censored ones. Otherwise α = 1 and only edges are kept.
    censored: ClassVar[bool]

    def __init__(
        self, parameters: dict[str, Parameter], n: int, shares: Vector, P: Floats, alpha: float
    ) -> None:
        self.parameters = parameters
        self.n = n
        self.k = len(shares)
        self.shares = np.array([float(share) for share in shares])
        self.P = P
        self.alpha = alpha
        self.K = math.floor(shares[0] * n)
        if self.planted and not 0 < self.K < n:
            raise InputError(
                f"rho={float(shares[0]):g} and n={n} plant K={self.K} vertices; K must be 1 to n−1"
            )
        #: Expected sizes. The realised sizes of i.i.d. labels would leak the truth.
        self.sizes = np.array([self.K, n - self.K], dtype=float) if self.planted else n * self.shares
        for array in (self.shares, self.P, self.sizes):
            array.setflags(write=False)

    @property
    @abstractmethod
    def signal(self) -> float:
        """Exact recovery is possible, as n grows, where this exceeds 1."""

    @cached_property
    def key(self) -> str:
        """The exact text from which seeds and stored rows take a model's identity."""
        return f"{self.name}({','.join(f'{name}={_text(value)}' for name, value in self.parameters.items())})"

    @property
    def expected_pairs(self) -> tuple[float, float]:
        """The mean numbers of present pairs, and of absent pairs that a graph keeps."""
        present = float(self.sizes @ self.P @ self.sizes) * self.alpha / 2 * (1 - 1 / self.n)
        return present, self.alpha * self.n * (self.n - 1) / 2 - present if self.censored else 0.0

    def exact(self, name: str) -> Fraction:
        """A scalar parameter."""
        value = self.parameters[name]
        assert not isinstance(value, tuple)
        return Fraction(value)

    def check_samplable(self) -> None:
        pairs = sum(self.expected_pairs)
        if self.n > MAX_SAMPLED_N:
            raise InputError(f"n={self.n:,} is past the limit of {MAX_SAMPLED_N:,} for a sampled graph")
        if pairs > MAX_SAMPLED_PAIRS:
            raise InputError(
                f"{self} has about {pairs:.2g} pairs to keep; the limit is {MAX_SAMPLED_PAIRS:.0e}"
            )

    def sample(self, seed: int = 0, trial: int = 0) -> tuple[Graph, Labels]:
        """The graph of one trial, and each vertex's true community."""
        from planted.graphs.sampling import sample
        from planted.seeds import trial_stream

        return sample(self, trial_stream(self, seed, trial))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BlockModel) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={_shown(value)}" for name, value in self.parameters.items())
        return f"{type(self).__name__}({shown})"


def _text(value: Parameter) -> str:
    return f"[{','.join(map(_text, value))}]" if isinstance(value, tuple) else str(value)


def _shown(value: Parameter) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return str(value) if value.denominator == 1 else f"{float(value):.10g}"
