"""A spectral estimate, then the likelihood climbed to a local optimum."""

from contextlib import suppress

import numpy as np

from planted.arrays import Counts, Floats, Labels
from planted.errors import NotConverged
from planted.estimators.base import Estimator
from planted.estimators.cost import Cost
from planted.estimators.degree import Degree
from planted.estimators.likelihood import Informed, Likelihood, classify
from planted.estimators.spectral.algorithms import strongest
from planted.graphs.graph import Graph
from planted.models.pairwise import PairwiseModel
from planted.seeds import Stream

GAIN = 1e-7  # less is rounding error
DEGREES_UP_TO = 6  # communities: degrees cannot tell more apart, and the climb from them is long
SHORTLIST = 256  # the vertices of most gain, among which moves are made between two products


class Polished(Informed, Estimator):
    """Climb from the model's best spectral estimate and from the degree estimate, and keep the higher."""

    name = "polished"
    cost = Cost(cell=2e-3, trial=1.7e-4, vertex=2e-7, pair=4e-9, bulk=1e-10)

    def __init__(self, model: PairwiseModel) -> None:
        self.likelihood = Likelihood(model)
        spectral = strongest(model)
        self.starts = [Degree(model).estimate, spectral.estimate]
        if model.k > DEGREES_UP_TO and spectral.requests:
            del self.starts[0]

    def estimate(self, graph: Graph, stream: Stream) -> Labels:
        summits = []
        for number, start in enumerate(self.starts):
            with suppress(NotConverged):
                labels = start(graph, stream.child(f"start {number}"))
                summits.append(climb(self.likelihood, graph, labels, stream.child(f"climb {number}")))
        if not summits:
            raise NotConverged("the eigenvectors did not converge")
        return self.likelihood.best(graph, np.array(summits))


def climb(likelihood: Likelihood, graph: Graph, labels: Labels, stream: Stream) -> Labels:
    """Raise the likelihood until no move of one vertex (with K fixed, no swap of two) raises it further.

    Many vertices move at once while that helps, which is quick; then one by one, which cannot cycle.
    """
    model, value = likelihood.model, likelihood.of(graph, labels)

    def gain_of(moved: Labels) -> float:
        return likelihood.of(graph, moved) - value if (moved != labels).any() else 0.0

    while True:
        scores = likelihood.scores(graph, labels)
        stream = stream.child("step")
        moved = classify(model, scores, stream)
        gain = gain_of(moved)
        if gain <= GAIN:
            # A random order settles equal gains, so that vertex numbers do not.
            order = stream.generator().permutation(graph.n)
            while gain <= GAIN and np.count_nonzero(moved != labels) > SHORTLIST:
                moved = _half_of(moved, labels, order)
                gain = gain_of(moved)
        if gain <= GAIN:
            moved = (_swaps if model.planted else _flips)(likelihood, graph, labels, scores, order)
            gain = gain_of(moved)
            if gain <= GAIN:
                return labels
        labels, value = moved, value + gain


def _half_of(moved: Labels, labels: Labels, order: Counts) -> Labels:
    """Undo every other move out of each community, which keeps the size of a planted set."""
    changed, half = order[(moved != labels)[order]], moved.copy()
    for r in np.unique(labels[changed]):
        half[changed[labels[changed] == r][::2]] = r
    return half


def _couplings(likelihood: Likelihood, graph: Graph, vertices: Counts) -> list[tuple[Floats, Floats]]:
    """Each kind of pair among `vertices`, with its k×k weights."""
    kinds = [(graph.among(vertices), likelihood.present)]
    if likelihood.absent.any():
        kinds.append((graph.among(vertices, 0, 1), likelihood.absent))
    if likelihood.pair.any():
        kinds.append((1 - np.eye(vertices.size), likelihood.pair))
    return kinds


def _flips(likelihood: Likelihood, graph: Graph, labels: Labels, scores: Floats, order: Counts) -> Labels:
    """Greedy moves of single vertices, among those that stand to gain most."""
    gains = (scores.max(axis=1) - scores[np.arange(graph.n), labels])[order]
    shortlist = order[np.argsort(-gains, kind="stable")[: min(SHORTLIST, np.count_nonzero(gains > GAIN))]]
    if not shortlist.size:
        return labels
    kinds, scores, own = _couplings(likelihood, graph, shortlist), scores[shortlist], labels[shortlist]
    for v in range(shortlist.size):
        r = scores[v].argmax()
        if scores[v, r] - scores[v, own[v]] > GAIN:
            for pairs, weights in kinds:
                scores += np.outer(pairs[v], weights[r] - weights[own[v]])
            own[v] = r
    moved = labels.copy()
    moved[shortlist] = own
    return moved


def _swaps(likelihood: Likelihood, graph: Graph, labels: Labels, scores: Floats, order: Counts) -> Labels:
    """Greedy swaps between the lowest scores inside the set and the highest outside."""
    score, inside, outside = scores[:, 0], order[labels[order] == 0], order[labels[order] == 1]
    slack = -likelihood.model.least_weight  # what the pair's own weight can add
    low = inside[score[inside] < score[outside].max() + slack - GAIN]
    high = outside[score[outside] > score[inside].min() - slack + GAIN]
    if not low.size:
        return labels
    low = low[np.argsort(score[low], kind="stable")[:SHORTLIST]]
    shortlist = np.concatenate([low, high[np.argsort(-score[high], kind="stable")[:SHORTLIST]]])
    W = graph.among(shortlist, likelihood.present[0, 0], likelihood.absent[0, 0])
    score, leaving, entering = score[shortlist], np.arange(low.size), np.arange(low.size, shortlist.size)
    while True:
        gains = score[entering] - score[leaving, None] - W[np.ix_(leaving, entering)]
        i, j = np.unravel_index(gains.argmax(), gains.shape)
        if gains[i, j] <= GAIN:
            break
        score += W[entering[j]] - W[leaving[i]]
        leaving[i], entering[j] = entering[j], leaving[i]
    moved = labels.copy()
    moved[shortlist[leaving]], moved[shortlist[entering]] = 0, 1
    return moved
