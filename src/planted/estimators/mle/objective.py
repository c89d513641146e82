"""The two-community likelihood, as the gain from flipping a set of vertices.

Flipping the set with indicator f gains −mᵀf + ½fᵀJf. The margin m_v is what flipping v alone loses. The
coupling J_uv is the weight W_uv of the pair's status where u and v are on one side, and −W_uv otherwise.
"""

from functools import cached_property

import numpy as np

from planted.arrays import Counts, Floats, Labels
from planted.estimators.likelihood import Likelihood
from planted.graphs.graph import Graph
from planted.kernels.spectra import products
from planted.models.block import BlockModel
from planted.seeds import Stream

SIGNS = np.array([[1.0, -1.0], [-1.0, 1.0]])


class Objective:
    """The weights of a model. Their first axis is present pairs, absent pairs, all pairs."""

    def __init__(self, model: BlockModel) -> None:
        likelihood = Likelihood(model)
        weights = np.array([likelihood.present, likelihood.absent, likelihood.pair])
        #: K is fixed, so as many vertices leave the set as join it.
        self.balanced = model.planted
        #: pulls[kind, r]: how much a pair with a vertex of side r favours side 0 over side 1.
        self.pulls = weights[:, 0] - weights[:, 1]
        self.prior = float(likelihood.prior[0] - likelihood.prior[1])
        self.weights = self.pulls[:, 0] - self.pulls[:, 1]
        #: W for a present pair, an absent pair and any other.
        self.by_status = np.append(self.weights[:2], 0) + self.weights[2]
        #: J by [status, side, side].
        self.couplings = self.by_status[:, None, None] * SIGNS
        self.strongest = float(np.abs(self.by_status).max())
        self.size = max(float(np.abs(self.pulls).max()), abs(self.prior))
        #: Gains closer than this are equal. Integer weights, however large, are compared exactly.
        self.tie = min(1e-9 * self.size, 0.25)


class Problem:
    """An objective on one graph. With a stream, ties go to the larger sum of a random bonus over side 0."""

    def __init__(self, objective: Objective, graph: Graph, ties: Stream | None) -> None:
        self.objective, self.graph, self._ties = objective, graph, ties

    @cached_property
    def bonus(self) -> Floats:
        if self._ties is None:
            return np.zeros(self.graph.n)
        # Whole numbers, whose sums are exact in any order.
        n = self.graph.n
        return self._ties.child("bonus").generator().integers(2**52 // n, size=n).astype(np.float64)

    def neighbours(self, labels: Labels, k: int = 2) -> Floats:
        """counts[kind, r, v]: the present, absent and all pairs of v with the vertices labelled r < 2."""
        counts = np.empty((3, 2, self.graph.n))
        counts[:2] = products.profiles(*self.graph.arrays, labels, k)[:, :2]
        for r in range(2):
            members = labels == r
            np.subtract(np.count_nonzero(members), members, out=counts[2, r])
        return counts


class Flips:
    """The labellings around one, among which a rival must gain more than `target`: (likelihood, bonus)."""

    def __init__(self, problem: Problem, labels: Labels, counts: Floats | None = None) -> None:
        self.problem, self.objective, self.labels = problem, problem.objective, labels
        self.counts = problem.neighbours(labels) if counts is None else counts
        self.target = 0.0, 0.0
        self.signs = 1.0 - 2.0 * labels
        self.sides = np.flatnonzero(labels == 0), np.flatnonzero(labels)
        pull = self.objective.pulls.ravel() @ self.counts.reshape(6, -1) + self.objective.prior
        if self.objective.balanced:  # a constant cancels between those that leave and those that join
            pull -= (pull[self.sides[0]].min() + pull[self.sides[1]].max()) / 2
        self.margins: Floats = self.signs * pull

    @cached_property
    def block_counts(self) -> Floats:
        """[kind, r, s]: the ordered pairs between the two sides."""
        return np.asarray(self.counts @ np.array([1 + self.signs, 1 - self.signs]).T / 2)

    def with_mirror(self) -> list[Flips]:
        """The labellings of this one's partition, best first, each with the best as its target."""
        if self.objective.balanced:
            return [self]
        inside = self.block_counts[:, 1, 1] - self.block_counts[:, 0, 0]
        gain = float(self.objective.pulls.sum(axis=1) @ inside / 2 - self.objective.prior * self.signs.sum())
        bonus = -float(self.signs @ self.problem.bonus)
        mirror = Flips(self.problem, 1 - self.labels, self.counts[:, ::-1])
        if gain > self.objective.tie or (gain >= -self.objective.tie and bonus > 0):
            self.target = gain, bonus
            return [mirror, self]
        mirror.target = -gain, -bonus
        return [self, mirror]

    def couplings(self, vertices: Counts) -> Floats:
        """J among a few vertices. The diagonal is not used."""
        present, absent, pair = self.objective.weights
        weights, signs = self.problem.graph.among(vertices, present, absent) + pair, self.signs[vertices]
        return np.asarray(weights * signs * signs[:, None])

    def flipped(self, vertices: Counts) -> Labels:
        labels = self.labels.copy()
        labels[vertices] ^= 1
        return labels
