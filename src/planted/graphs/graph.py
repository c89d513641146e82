"""The observed graph."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from time import perf_counter
from typing import Any, TypeVar, cast

import numpy as np

from planted.arrays import Array, Counts
from planted.graphs.pairs import Pairs, no_pairs
from planted.kernels.spectra import products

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
        absent = absent or no_pairs(self.n)
        #: For kernels: the layouts of the present and absent pairs, and their degrees.
        self.arrays = (present.layout, absent.layout), (present.degrees, absent.degrees)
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

    def profiles(self, labels: Array, k: int) -> tuple[Counts, Counts]:
        """Degree profiles: each vertex's present and absent counts towards each community, as n×k arrays."""
        if labels.shape != (self.n,):
            raise ValueError(f"a labelling must have {self.n} entries, not the shape {labels.shape}")
        counts = products.profiles(*self.arrays, np.ascontiguousarray(labels, np.int8), k)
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
