"""What a fit sees of a graph: its observed pairs, with the vertices in an order of the fit's own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import scipy

from planted.arrays import Array, Floats
from planted.graphs.graph import Graph
from planted.kernels.fitting import rows

if TYPE_CHECKING:
    from planted.graphs.operators import Operator

MOST_ANSWERS = 32  # a pair with more is scaled down to so many, which keeps the kinds of pair few


@dataclass(frozen=True, eq=False)
class Observations:
    """The observed pairs, as the sorted rows of a symmetric CSR matrix.

    An entry's kind is a row of `answers`, which has its numbers of present and of absent answers. Where
    nothing is censored the pairs are the edges, and have no answers.
    """

    indptr: Array
    indices: Array
    kinds: Array
    answers: Array
    #: The correlation of two answers about one pair, given its communities: people err consistently.
    consistency: float = 0.0

    @classmethod
    def of(cls, graph: Graph, order: Array) -> Observations:
        """Vertex i is the graph's order[i]. No pair may join a vertex of `order` to one that is left out."""
        indptr, indices, present, absent = graph.rows(repeats=True)
        if graph.absent is None:
            kinds, answers = np.zeros(indices.size, np.int16), np.zeros((1, 2))
        else:
            kinds, answers = _kinds(present, absent)
        return cls(*rows.renumbered(indptr, indices, kinds, order.astype(np.int64)), answers)

    @property
    def n(self) -> int:
        return self.indptr.size - 1

    @property
    def pairs(self) -> int:
        return self.indices.size // 2

    @property
    def censored(self) -> bool:
        return bool(self.answers.any())

    @property
    def has_repeats(self) -> bool:
        return bool(self.answers.sum(axis=1).max() > 1)

    @cached_property
    def degrees(self) -> Floats:
        return np.diff(self.indptr).astype(np.float64)

    @cached_property
    def weights(self) -> Array:
        """For each kind: 1, then how many independent present and absent answers it is worth, then 0."""
        total = np.maximum(self.answers.sum(axis=1, keepdims=True), 1)
        weights = np.zeros((len(self.answers), 4), np.float32)
        weights[:, 0], weights[:, 1:3] = 1, self.answers / (1 + (total - 1) * self.consistency)
        return weights

    @cached_property
    def arrays(self) -> tuple[Array, ...]:
        """For `kernels.fitting.messages`."""
        middles, numbers = rows.pair_numbers(self.indptr, self.indices)
        return self.indptr, middles, self.indices, self.kinds, numbers, self.weights

    def ends(self) -> tuple[Array, Array, Array]:
        """The two vertices of each pair, and its kind."""
        u = np.repeat(np.arange(self.n, dtype=np.int32), np.diff(self.indptr))
        once = self.indices < u
        return u[once], self.indices[once], self.kinds[once]

    def operator(self, by_kind: Floats, tick: Callable[[], object] = lambda: None) -> Operator:
        """The matrix with these weights on the kinds of pair. `tick` hears of each product."""
        from planted.graphs.operators import Operator

        arrays = by_kind.astype(np.float64)[self.kinds], self.indices, self.indptr.astype(np.int32)
        matrix = scipy.sparse.csr_array(arrays, (self.n, self.n))

        def multiply(x: Floats) -> Floats:
            tick()
            return np.asarray(matrix @ x)

        return Operator(self.n, multiply)

    def profiles(self, labels: Array, k: int, first: int) -> Floats:
        """profiles[layer, v, r]: the `weights` of v's pairs with community r, for the first few vertices."""
        out = np.zeros((min(first, self.n), k, 3))
        rows.profiles(self.indptr, self.indices, self.kinds, self.weights, labels, out)
        return out.transpose(2, 0, 1)

    def discounted(self, labels: Array) -> Observations:
        """With the consistency that the repeated answers show under these labels, by their moments."""
        u, v, kinds = self.ends()
        present, absent = self.answers[kinds].T
        total, k = present + absent, int(labels.max()) + 1
        block = np.maximum(labels[u], labels[v]).astype(np.int64) * k + np.minimum(labels[u], labels[v])
        p = np.bincount(block, present / total)[block] / np.bincount(block)[block]
        products = (present - total * p) ** 2 - present * (1 - p) ** 2 - absent * p**2
        most = ((total - 1) * p * (1 - p)).sum()
        return self.with_consistency(float(np.clip((products / total).sum() / most, 0, 1)) if most else 0.0)

    def with_consistency(self, consistency: float) -> Observations:
        return replace(self, consistency=consistency)


def _kinds(present: Array, absent: Array) -> tuple[Array, Array]:
    total = present + absent
    if total.max(initial=0) > MOST_ANSWERS:
        present = np.rint(present * np.minimum(1, MOST_ANSWERS / total)).astype(np.int32)
        absent = np.minimum(total, MOST_ANSWERS) - present
    codes = present * (MOST_ANSWERS + 1) + absent
    seen = np.zeros((MOST_ANSWERS + 1) ** 2, bool)
    seen[codes] = seen[[1, MOST_ANSWERS + 1]] = True
    answers = np.column_stack(np.divmod(np.flatnonzero(seen), MOST_ANSWERS + 1))
    return (seen.cumsum(dtype=np.int16) - 1)[codes], answers.astype(np.float64)
