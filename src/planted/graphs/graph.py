"""The observed graph."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from time import perf_counter
from typing import Any, TypeVar, cast

import numpy as np

from planted.arrays import Array, Counts
from planted.graphs.pairs import Pairs, no_pairs
from planted.kernels.layout import Layout

Value = TypeVar("Value")


class Graph:
    """Each pair of the n vertices is present, absent or censored. `absent` is None where nothing is censored.

    >>> graph = Graph.from_matrices([[0, 1, 0], [1, 0, 0], [0, 0, 0]])
    >>> graph
    Graph(n=3, present=1)
    >>> graph.to_matrices()[0] @ [1, 2, 3]
    array([2., 1., 0.])
    """

    def __init__(self, present: Pairs, absent: Pairs | None) -> None:
        self.n = present.n
        self.present = present
        self.absent = absent
        self._memo: dict[Hashable, tuple[object, float]] = {}
        self._reused: dict[Hashable, float] = {}

    @classmethod
    def from_matrices(cls, present: Any, absent: Any = None) -> Graph:
        """From symmetric 0/1 matrices, sparse or dense, with zero diagonals and no pair in both."""
        from planted.graphs.matrices import read_pairs

        return cls(*read_pairs(present, absent))

    def to_matrices(self) -> tuple[Any, Any]:
        """New SciPy CSR arrays of the present pairs and of the absent ones (None if nothing is censored)."""
        from planted.graphs.matrices import as_matrix

        return as_matrix(self.present), None if self.absent is None else as_matrix(self.absent)

    @cached_property
    def arrays(self) -> tuple[tuple[Layout, Layout], tuple[Array, Array]]:
        """For kernels: the layouts of the present and absent pairs, and their degrees."""
        absent = self.absent or no_pairs(self.n)
        return (self.present.layout, absent.layout), (self.present.degrees, absent.degrees)

    def profiles(self, labels: Array, k: int) -> tuple[Counts, Counts]:
        """Degree profiles: each vertex's present and absent counts towards each community, as n×k arrays."""
        counts = np.zeros((2, k, self.n), np.int64)
        for kind, pairs in enumerate((self.present, self.absent)):
            if pairs is not None:
                counts[kind, -1] = pairs.degrees
                for r in range(k - 1):
                    counts[kind, r] = pairs.sums((labels == r).astype(np.int32))
                    counts[kind, -1] -= counts[kind, r]
        return counts[0].T, counts[1].T

    def shared(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Work that depends on the graph and `key` alone, done once for all the estimators of a trial."""
        if key in self._memo:
            value, seconds = self._memo[key]
            self._reused.setdefault(key, seconds)
        else:
            start = perf_counter()
            value = compute()
            self._memo[key] = value, perf_counter() - start
            self._reused[key] = 0.0
        return cast(Value, value)

    def holds(self, key: Hashable) -> bool:
        return key in self._memo

    def take_reused_seconds(self) -> float:
        """What the shared work used since the last call had cost, if it was done before that call."""
        seconds = sum(self._reused.values())
        self._reused.clear()
        return seconds

    def __repr__(self) -> str:
        absent = "" if self.absent is None else f", absent={self.absent.count}"
        return f"Graph(n={self.n}, present={self.present.count}{absent})"
