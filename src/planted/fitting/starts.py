"""First guesses at the communities, from eigenvectors."""

from collections.abc import Callable, Iterator

import numpy as np

from planted.arrays import Array, Labels
from planted.fitting.observations import Observations
from planted.kernels.labels import clustering
from planted.seeds import Stream

MOST_ENTRIES = 12_000_000  # of the eigenvectors: a few of them, in general position, part many communities
MOST_NEGATIVE = 8


def k_means(points: Array, k: int, stream: Stream) -> Labels:
    """A cluster for each row of `points`, from the best of a few starts. A large set is learnt from a sample.

    >>> labels = k_means(np.array([[0.0], [0.1], [5.0]]), 2, Stream(bytes(range(32))))
    >>> bool(labels[0] == labels[1] != labels[2])
    True
    """
    points = (points / max(np.abs(points).max(), 1e-30)).astype(np.float32)
    sample = points[stream.child("sample").generator().permutation(len(points))[: 2000 + 200 * k]]
    # A row of ones makes the sums count each cluster too, and adds nothing to any distance.
    rows = np.ascontiguousarray(np.vstack([sample.T, np.ones(len(sample), np.float32)]))
    sums = clustering.cluster_sums(rows, k, stream.state())
    centres = (sums[:-1] / np.maximum(sums[-1], 1)).astype(np.float32)
    reach = np.where(sums[-1] > 0, (centres**2).sum(axis=0) / 2, np.inf)
    labels: Labels = (points @ centres - reach).argmax(axis=1).astype(np.int8)
    return labels


class Embedding:
    """The outer eigenvectors of D^(−½)·M·D^(−½), enough for about k communities.

    M has the observed pairs, or else their answers less the mean answer. D has the degrees plus their mean,
    so that neither hubs nor stray twigs take an eigenvector for themselves.
    """

    def __init__(self, seen: Observations, pairs: bool, k: int, tick: Callable[[], object]) -> None:
        sizes = weights = np.ones(len(seen.weights))
        degrees = seen.degrees
        if not pairs:
            present, absent = seen.weights[:, 1:3].T.astype(np.float64)
            sizes, often = present + absent, np.bincount(seen.kinds, minlength=len(present))
            weights = present - sizes * (often @ present) / max(often @ sizes, 1)
            degrees = seen.operator(sizes) @ np.ones(seen.n)
        operator = seen.operator(weights, tick).scaled((degrees + max(degrees.mean(), 1)) ** -0.5)
        top = min(k + 1, max(MOST_ENTRIES // seen.n, 4), seen.n - 1)
        bottom = min(k, MOST_NEGATIVE, top, seen.n - top)
        self.values, vectors = operator.eigenpairs(
            top, bottom, tolerance=1e-2, max_products=30 + 2 * (top + bottom), strict=False
        )
        self.vectors = vectors.astype(np.float32)

    def starts(self, k: int, stream: Stream) -> Iterator[Labels]:
        """The likeliest to be right come first."""
        outer = self.points(k)
        yield k_means(_unit(outer), k, stream.child("directions"))
        if (self.values[np.argsort(-abs(self.values))[:k]] < 0).any():
            yield k_means(_unit(self.points(k, positive=True)), k, stream.child("positive"))
        yield k_means(outer, k, stream.child("positions"))  # a small community stands out by its distance

    def points(self, k: int, positive: bool = False) -> Array:
        """The k outermost vectors. Each is weighted by how far it stands from the next, which is noise."""
        heights = np.maximum(self.values, 0) if positive else abs(self.values)
        order = np.argsort(-heights, kind="stable")
        chosen, noise = order[:k], 0.95 * heights[order[min(k, order.size - 1)]]
        points: Array = self.vectors[:, chosen] * np.sqrt(heights[chosen] ** 2 - noise**2, dtype=np.float32)
        return points

    def halved(self, labels: Array, k: int, stream: Stream) -> Array:
        """Labels from 0 to 2k − 1: each community is cut across a direction in which it is long."""
        points, rng, halves = _unit(self.points(2 * k)), stream.generator(), labels.astype(np.int16)
        for r in np.unique(labels):
            members = np.flatnonzero(labels == r)
            centred = points[members] - points[members].mean(axis=0)
            spread = (centred.T @ centred).astype(np.float64) / members.size
            direction = np.linalg.matrix_power(spread, 4) @ rng.standard_normal(len(spread))
            halves[members[centred @ direction > 0]] += k
        return halves


def _unit(points: Array) -> Array:
    unit: Array = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-20)
    return unit
