"""The likelihood from its definition, on dense matrices, and small models of every kind to try it on."""

import math
from fractions import Fraction
from functools import cache

import numpy as np

import planted
from planted.estimators.mle.objective import Objective, Problem
from planted.seeds import estimator_stream

KINDS = "pds", "cpds", "csbm", "sbm"
BY_STATUS = "cpds by status", "csbm by status"  # censored, but not at random
EQUAL = 1e-8


class Dense:
    """The log-likelihood as ½xᵀWx + hᵀx, where x marks community 0. An impossible pair costs 690."""

    def __init__(self, model, graph):
        present, absent = graph.to_matrices()
        present = present.toarray()
        absent = 1 - np.eye(model.n) - present if absent is None else absent.toarray()
        seen = [model.revealed[0] * model.P, model.revealed[1] * (1 - model.P)]
        logs = np.log(np.maximum([*seen, 1 - sum(seen)], 1e-300))
        logs[2] *= model.revealed[0] != model.revealed[1]
        pair = np.tensordot(logs, [present, absent, 1 - np.eye(model.n) - present - absent], (0, 0))
        self.model, self.W = model, pair[0, 0] + pair[1, 1] - 2 * pair[0, 1]
        prior = 0 if model.planted else math.log(model.shares[0] / model.shares[1])
        self.h = (pair[0, 1] - pair[1, 1]).sum(axis=1) + prior

    def value(self, x):
        return ((x @ self.W / 2 + self.h) * x).sum(axis=-1)

    def maximisers(self):
        every = indicators(self.model.n, self.model.K if self.model.planted else None)
        values = self.value(every)
        return every[values >= values.max() - EQUAL]

    def better_neighbour(self, x):
        """The best labelling one flip away, or one swap where K is fixed, if it is more likely."""
        eye = np.eye(x.size)
        moves = (
            (eye[x == 0] - eye[x == 1, None]).reshape(-1, x.size) if self.model.planted else eye * (1 - 2 * x)
        )
        values = self.value(x + moves)
        return x + moves[values.argmax()] if values.max() > self.value(x) + EQUAL else None

    def namings(self, labels):
        """The indicators of a labelling's partition, best first."""
        x = (labels == 0).astype(float)
        return [x] if self.model.planted else sorted([x, 1 - x], key=self.value, reverse=True)

    def summit(self, rng):
        """A local optimum, climbed to from a random labelling."""
        x = (rng.permutation(self.model.n) < max(self.model.K, 1)).astype(float)
        while (better := self.better_neighbour(x)) is not None:
            x = better
        return labels_of(x)


@cache
def indicators(n, size):
    every = (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(float)
    return every if size is None else every[every.sum(axis=1) == size]


def labels_of(x):
    return (1 - x).astype(np.int8)


def problem_of(model, graph, trial=0):
    """The problem as a study poses it, and the stream of its verdict."""
    stream = estimator_stream(model, 0, trial, "mle")
    return Problem(Objective(model), graph, stream), stream


def random_model(rng, kind, n):
    """Half of the probabilities come from a coarse grid, for ties, equal entries and the grid's edges."""
    coarse, ends = rng.random() < 0.5, "pds" in kind

    def chance():
        steps = 4 if coarse else 100
        return Fraction(int(rng.integers(1 - ends, steps + ends)), steps)

    x, y, z = chance(), chance(), chance()
    top = Fraction(math.floor(1000 * n / math.log(n)), 1000)  # the rate at which a probability is 1
    rho = Fraction(1, 2) if rng.random() < 0.3 else Fraction(int(rng.integers(1, n)), n)
    t = top * Fraction(int(rng.integers(1, 6)), 5)
    if kind in BY_STATUS:
        rates = {"t_present": t, "t_absent": top * Fraction(int(rng.integers(1, 6)), 5)}
        shape = {"p": x, "q": y} if ends else {"p1": x, "p2": y, "q": z}
        return (planted.CPDS if ends else planted.CSBM)(n, rho, **shape, **rates)
    if kind == "pds":
        return planted.PDS(n, rho, a=top * x, b=top * y)
    if kind == "cpds":
        return planted.CPDS(n, rho, t, p=x, q=y)
    y = x if rng.random() < 0.25 else y
    return (
        planted.CSBM(n, rho, t, x, y, z) if kind == "csbm" else planted.SBM(n, rho, top * x, top * y, top * z)
    )
