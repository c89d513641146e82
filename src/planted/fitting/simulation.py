"""Checking a fit against graphs that are simulated from it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from planted.arrays import Array
from planted.fitting.beliefs import Beliefs
from planted.fitting.dispersion import dispersion
from planted.fitting.observations import Observations
from planted.fitting.partition import Partition
from planted.graphs.graph import Graph
from planted.seeds import Stream

MOST_GRAPHS = 19
WORK = 4e6  # pairs in all: a large graph is simulated fewer times, since it varies less


@dataclass(frozen=True)
class Check:
    """The *dispersion* is the variance of vertices' counts towards each community, over the model's."""

    dispersion: float
    simulated_dispersions: tuple[float, ...]
    #: The vertices that were misclassified in each simulated graph, starting from its true labels.
    simulated_errors: tuple[int, ...]

    @property
    def excess(self) -> float:
        """The graph's dispersion over that of the simulated ones."""
        return (self.dispersion + 1e-3) / (float(np.mean(self.simulated_dispersions)) + 1e-3)

    @property
    def fits(self) -> bool:
        """False if the graph is well outside the simulated ones, and by enough to matter."""
        simulated = np.array(self.simulated_dispersions)
        return bool(self.excess < 1.1 or self.dispersion < simulated.mean() + 3 * simulated.std())


def check(seen: Observations, found: Partition, stream: Stream, tick: Callable[[], object]) -> Check:
    assert found.probabilities is not None
    dispersions, errors = [], []
    for number in range(int(np.clip(WORK / (seen.pairs + seen.n * found.k), 1, MOST_GRAPHS))):
        rng = stream.child(f"graph {number}").generator()
        below = found.probabilities.cumsum(axis=1)[:, :-1] < rng.random((seen.n, 1))
        truth = below.sum(axis=1).astype(np.int16)
        simulated = simulate(seen, found, truth, rng)
        beliefs = Beliefs(simulated, found.form, truth, found.k, tick)
        beliefs.propagate()
        refitted = beliefs.finish()
        dispersions.append(dispersion(simulated, refitted)[0])
        errors.append(int(np.count_nonzero(refitted.labels != truth)))
    return Check(dispersion(seen, found)[0], tuple(dispersions), tuple(errors))


def simulate(seen: Observations, found: Partition, labels: Array, rng: np.random.Generator) -> Observations:
    """A graph of the fitted model. What that takes as given (the degrees, or the pairs) is kept."""
    if found.form.pairs:
        u, v = _pairs(seen, found, labels, rng)
        if not found.answers:
            return Observations.of(Graph.from_pairs(seen.n, u, v), np.arange(seen.n))
        u, v = Graph.from_pairs(seen.n, u, v).present.ends().T
        kinds = rng.choice(seen.kinds, u.size)
    else:
        u, v, kinds = seen.ends()
    assert found.answers
    times = seen.answers.sum(axis=1).astype(np.int32)[kinds]
    chance = found.answers.rates()[0][labels[u], labels[v]]
    if seen.consistency:  # each pair has a chance of its own
        weight = max(1 / seen.consistency - 1, 1e-3)
        chance = rng.beta(weight * chance, weight * (1 - chance))
    present = rng.random(times.sum()) < chance.repeat(times)
    graph = Graph.from_pairs(seen.n, u.repeat(times), v.repeat(times), present, repeats=True)
    return Observations.of(graph, np.arange(seen.n)).with_consistency(seen.consistency)


def _pairs(
    seen: Observations, found: Partition, labels: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The ends of Poisson numbers of pairs. Loops and repeats are left for the graph to drop."""
    activity, rates = seen.degrees, found.pairs.rates()[0]
    if not found.form.corrected:  # at this rate, a pair comes at least once with the fitted chance
        activity, rates = np.ones(seen.n), -np.log1p(-np.minimum(rates, 0.999))
    volumes = np.bincount(labels, activity, found.k)
    numbers = rng.poisson(rates * np.outer(volumes, volumes) / 2)
    sides = np.indices(numbers.shape, np.int8).reshape(2, -1).repeat(numbers.ravel(), axis=1)
    ends = np.empty(sides.shape, np.int32)
    for r in np.flatnonzero(volumes):
        members, count = np.flatnonzero(labels == r).astype(np.int32), np.count_nonzero(sides == r)
        if found.form.corrected:  # each vertex's ends are dealt out, so that it nearly keeps its degree
            ends[sides == r] = np.resize(
                rng.permutation(members.repeat(activity[members].astype(int))), count
            )
        else:
            ends[sides == r] = rng.choice(members, count)
    return ends[0], ends[1]
