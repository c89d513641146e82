"""The observed graph."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from functools import cached_property
from time import perf_counter
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np
import scipy

from planted.arrays import Array, Counts, Floats, Labels, Layout
from planted.errors import InputError
from planted.graphs.answers import Answers, Rows, as_rows, as_vertices, count_answers
from planted.graphs.pairs import Pairs, no_pairs
from planted.kernels.labels import counting
from planted.kernels.spectra import products

if TYPE_CHECKING:
    from planted.graphs.operators import Operator

MOST_COMMUNITIES = 127  # kernels hold a label in a byte
FEW_COMMUNITIES = 6  # up to which labellings are compared by the pairs between each two communities


class Graph:
    """Each pair of the n vertices is present, absent or censored. `absent` is None where nothing is censored.

    `names` are the vertices' names, by default their numbers.

    >>> graph = Graph.from_matrices([[0, 1, 0], [1, 0, 0], [0, 0, 0]])
    >>> graph
    Graph(n=3, present=1)
    >>> graph.operator() @ [1, 2, 3]
    array([2., 1., 0.])
    """

    _answers: Answers | None = None  # kept only where some pair has several

    def __init__(self, present: Pairs, absent: Pairs | None, names: Sequence[Any] | None = None) -> None:
        self._begin(present.n, names)
        self._hold(present, absent)

    def _hold(self, present: Pairs, absent: Pairs | None) -> None:
        self.present, self.absent, other = present, absent, absent or no_pairs(self.n)
        #: For kernels: the layouts of the present and absent pairs, and their degrees.
        self.arrays = (present.layout, other.layout), (present.degrees, other.degrees)

    def _begin(self, n: int, names: Sequence[Any] | None) -> None:
        if names is not None and len(names) != n:
            raise InputError(f"a graph of {n} vertices needs {n} names, not {len(names)}")
        self.n = n
        self.names: Sequence[Any] = range(n) if names is None else names
        self._memo: dict[Hashable, tuple[object, float]] = {}
        self._reused: dict[Hashable, float] = {}

    @classmethod
    def from_matrices(cls, present: Any, absent: Any = None, *, names: Sequence[Any] | None = None) -> Graph:
        """A graph from symmetric 0/1 matrices, sparse or dense, with zero diagonals and no pair in both.

        A pair in neither is censored. Without `absent`, nothing is. The rows and columns of a DataFrame are
        matched by name, and name the vertices unless `names` does.

        >>> Graph.from_matrices([[0, 1], [1, 0]], names=["a", "b"]).names
        ['a', 'b']
        """
        from planted.graphs.matrices import read_pairs

        n, halves, found = read_pairs(present, absent)
        first, *second = (Pairs.between(n, *half) for half in halves)
        return Graph(first, second[0] if second else None, found if names is None else names)

    @classmethod
    def from_pairs(
        cls, n: int, u: Any, v: Any, present: Any = None, *, names: Sequence[Any] | None = None,
        repeats: bool = False,
    ) -> Graph:  # fmt: skip
        """A graph of n vertices from the pairs (u[i], v[i]), in either direction. Loops are dropped.

        `present[i]` is False for an absent pair. Without `present`, all are present and nothing is censored.
        A pair that is listed again counts once, unless `repeats` is set. Then each row is an answer, `counts`
        gives them all, and a pair is present or absent by its majority, or censored by a tie.

        >>> graph = Graph.from_pairs(3, [0, 1, 0], [1, 0, 1], [True, True, False], repeats=True)
        >>> graph, [int(matrix[0, 1]) for matrix in graph.counts()]
        (Graph(n=3, present=1, absent=0), [2, 1])
        """
        if not 2 <= n < 2**31:
            raise InputError(f"a graph must have from 2 to {2**31 - 1:,} vertices, not {n:,}")
        answers = count_answers(n, u, v, present)

        def pairs(chosen: Array) -> Pairs:
            return Pairs.between(int(n), answers.u[chosen], answers.v[chosen])

        absent = None if present is None else pairs(answers.absent > answers.present)
        graph = Graph(pairs(answers.present > answers.absent), absent, names)
        if repeats and (answers.present + answers.absent > 1).any():
            graph._answers = answers
        elif (both := np.flatnonzero(np.minimum(answers.present, answers.absent))).size:
            pair = graph.names[answers.v[both[0]]], graph.names[answers.u[both[0]]]
            raise InputError(f"the pair {pair} is both present and absent: `repeats=True` keeps every answer")
        return graph

    def copy(self) -> Self:
        """The same graph, through which nothing can change this one or see the work that was shared on it."""
        twin = object.__new__(type(self))
        twin._begin(self.n, copy(self.names))
        twin._copy_pairs(self)
        return twin

    def _copy_pairs(self, source: Self) -> None:
        self._hold(source.present.copy(), source.absent and source.absent.copy())
        self._answers = source._answers  # never handed out, nor written to

    @property
    def has_repeats(self) -> bool:
        """Whether some pair has more than one answer."""
        return self._answers is not None

    def to_matrices(self) -> tuple[Any, Any]:
        """New SciPy CSR arrays of the present pairs and of the absent ones (None if nothing is censored)."""
        present, absent = (pairs and self._matrix(*pairs.rows()) for pairs in (self.present, self.absent))
        return present, absent

    def counts(self) -> tuple[Any, Any]:
        """As `to_matrices`, but with each pair's numbers of present and of absent answers."""
        if not self.has_repeats:
            return self.to_matrices()
        indptr, indices, *counts = self.rows(repeats=True)
        present, absent = (self._matrix(indptr, indices, each) for each in counts)
        return present, None if self.absent is None else absent

    def _matrix(self, indptr: Array, indices: Array, counts: Array | None = None) -> Any:
        index = np.int32 if indices.size < 2**31 else np.int64  # many SciPy routines want 32-bit indices
        data = np.ones(indices.size) if counts is None else counts.astype(np.float64)
        matrix = scipy.sparse.csr_array((data, indices.astype(index), indptr.astype(index)), (self.n, self.n))
        if counts is not None:
            matrix.eliminate_zeros()
        return matrix

    def rows(self, repeats: bool = False) -> Rows:
        """The observed pairs as the sorted rows of one CSR matrix: `indptr`, `indices`, `present`, `absent`.

        The last two are 0 or 1 for each entry, or with `repeats` its numbers of answers. The arrays are
        made once for all callers, so do not write to them.
        """
        answers = self._answers if repeats else None

        def compute() -> Rows:
            if answers:
                ends = np.column_stack(answers[:2])
                return as_rows(self.n, *(ends.repeat(counts, axis=0) for counts in answers[2:]))
            if self.absent:
                return as_rows(self.n, self.present.ends(), self.absent.ends())
            indptr, indices = self.present.rows()
            return Rows(indptr, indices, np.ones_like(indices), np.zeros_like(indices))

        return self.shared(("rows", answers is None), compute)

    def degrees(self, repeats: bool = False) -> tuple[Counts, Counts]:
        """Each vertex's numbers of present and of absent pairs, or with `repeats` of such answers."""
        found: Sequence[Array] = self.arrays[1]
        if repeats and (answers := self._answers):
            u, v, *counts = answers
            found = [np.bincount(u, each, self.n) + np.bincount(v, each, self.n) for each in counts]
        return found[0].astype(np.int64), found[1].astype(np.int64)

    @cached_property
    def max_degree(self) -> int:
        """The most pairs of one kind at one vertex."""
        return max(int(degrees.max()) for degrees in self.arrays[1])

    def operator(self, present: float = 1, absent: float = 0, *, repeats: bool = False) -> Operator:
        """The symmetric matrix with these weights on present and absent pairs, as a SciPy LinearOperator.

        It is never formed, and each column of a product is right to 1e-6 of its length. With `repeats`, a
        pair has the weights of all its answers. See `Operator` for scaling, shifts and eigenvectors.

        >>> path = Graph.from_pairs(3, [0, 1], [1, 2], [True, False])
        >>> path.operator(present=1, absent=-0.5) @ [2, 2, 2]
        array([ 2.,  1., -1.])
        """
        from planted.graphs import operators

        weights = operators.numbers([present, absent], "present and absent", (2,))
        if repeats and self.has_repeats:
            indptr, indices, *counts = self.rows(repeats=True)
            return operators.Operator.of(self._matrix(indptr, indices, weights @ counts))
        return operators.of_pairs((self.present, self.absent or no_pairs(self.n)), weights, self.max_degree)

    def among(self, vertices: Array, present: float = 1, absent: float = 0) -> Floats:
        """The dense matrix of those weights among some distinct vertices."""
        vertices = as_vertices(vertices, self.n)
        weights: Floats = float(present) * self.present.among(vertices)
        if self.absent and absent:
            weights += float(absent) * self.absent.among(vertices)
        return weights

    def profiles(self, labels: Array, k: int) -> tuple[Counts, Counts]:
        """Degree profiles: each vertex's present and absent counts towards each community, as n×k arrays."""
        counts = products.profiles(*self.arrays, self._checked(labels, k), k)
        return counts[0].T, counts[1].T

    def sums(self, labels: Array, k: int, present: float = 1, absent: float = 0) -> Floats:
        """Each vertex's total weight towards each community, as an n×k array."""
        presents, absents = self.profiles(labels, k)
        return float(present) * presents + float(absent) * absents

    def log_likelihoods(self, weights: Floats, prior: Floats, candidates: Labels) -> Floats:
        """For each row x of `candidates`: Σ prior[x_v], plus Σ weights[kind, x_u, x_v] over the pairs.

        The three kinds are the present pairs, the absent ones, and all.
        """
        if prior.size > FEW_COMMUNITIES:
            return self._log_likelihoods_by_vertex(weights, prior, candidates)
        return counting.log_likelihoods(*self.arrays, weights, prior, self._fitting(candidates))

    def _log_likelihoods_by_vertex(self, weights: Floats, prior: Floats, candidates: Labels) -> Floats:
        vertices = np.arange(self.n)  # the scores count each pair twice
        totals = [(self.vertex_scores(weights, prior, x)[vertices, x] + prior[x]).sum() for x in candidates]
        return np.array([total / 2 for total in totals])

    def vertex_scores(self, weights: Floats, prior: Floats, labels: Labels) -> Floats:
        """scores[v, r]: what v would add to that sum in community r, given the other labels."""
        return counting.vertex_scores(*self.arrays, weights, prior, self._fitting(labels)).T

    def _checked(self, labels: Array, k: int) -> Labels:
        labels = np.asarray(labels)
        if not 1 <= k <= MOST_COMMUNITIES:
            raise InputError(f"k must be from 1 to {MOST_COMMUNITIES}, not {k}")
        if labels.shape != (self.n,):
            raise InputError(f"a labelling must have {self.n} entries, not the shape {labels.shape}")
        if labels.dtype.kind not in "biu" or labels.min() < 0 or labels.max() >= k:
            raise InputError(f"labels must be whole numbers from 0 to {k - 1}")
        return self._fitting(labels)

    def _fitting(self, labels: Array) -> Labels:
        if labels.shape[-1] != self.n:
            raise InputError(f"a labelling must have {self.n} entries, not {labels.shape[-1]}")
        return np.ascontiguousarray(labels, np.int8)

    @property
    def layouts(self) -> tuple[Layout, Layout]:
        """For kernels: the present and the absent pairs, as `kernels.spectra.layout` describes."""
        return self.arrays[0]

    def shared[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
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
