"""Provisional labels for many communities, where their k! namings cannot all be tried."""

import numpy as np

from planted.arrays import Array, Counts, Floats
from planted.graphs.graph import Graph
from planted.models.block import BlockModel
from planted.seeds import Stream

ROUNDS = 30


def clusters(vectors: Array, k: int, stream: Stream) -> Counts:
    """k-means on the directions of the columns, from centres that are each as far as can be from the others.

    In many dimensions the noise puts all the vertices of a community about equally far from each other, so
    this finds one centre in each, where k-means++ misses several.
    """
    points = (vectors / np.maximum(np.linalg.norm(vectors, axis=0), 1e-30)).T
    points = points[order := stream.generator().permutation(len(points))]  # so that numbers settle no tie
    centres, nearest = np.empty((k, points.shape[1]), points.dtype), np.full(len(points), -2, points.dtype)
    for c in range(k):
        cosines = points @ points[nearest.argmin()]
        neighbours = np.argpartition(-cosines, (few := len(points) // (8 * k)))[: few + 1]
        centres[c] = _unit(points[neighbours].sum(axis=0))  # the farthest vertex is also the noisiest
        np.maximum(nearest, points @ centres[c], out=nearest)
    labels = np.full(len(points), -1)
    for _ in range(ROUNDS):
        before, labels = labels, (points @ centres.T).argmax(axis=1)
        if (labels == before).all():
            break
        centres = _unit(indicators(labels, k).T @ points)
    return np.asarray(labels[order.argsort()])


def naming(model: BlockModel, graph: Graph, labels: Counts) -> Counts:
    """The community that each cluster stands for, judged by its size and its pairs with the others.

    One cluster is given each name in turn. The rest follow one by one, the most strongly tied to those
    already named first, and take the free name that fits best. The best fit of the whole is kept.
    """
    k, members, kinds = model.k, indicators(labels, model.k), 1 + model.censored
    sizes = members.sum(axis=0, dtype=float)
    pairs = np.maximum(np.outer(sizes, sizes) - np.diag(sizes), 1)
    # On the scale of square roots, every count has the same variance.
    seen = np.sqrt([members.T @ counts / pairs for counts in graph.profiles(labels, k)[:kinds]])
    expected = np.sqrt(model.chances[:kinds])
    misfits = (np.sqrt(sizes)[:, None] - np.sqrt(model.sizes)) ** 2 + pairs.diagonal()[
        :, None
    ] / 2 * _squares(seen.diagonal(axis1=1, axis2=2), expected.diagonal(axis1=1, axis2=2))
    # A sorted row does not depend on the other clusters' names, so it guides the first choices.
    rows = [np.sort(each, axis=2).transpose(0, 2, 1).reshape(-1, k) for each in (seen, expected)]
    costs = np.tile(misfits + pairs.mean() * _squares(*rows), (k, 1, 1))  # by start, cluster and name

    ties = ((seen - np.median(seen, axis=(1, 2), keepdims=True)) ** 2).sum(axis=0)
    names, totals, starts = np.empty((k, k), np.int64), np.zeros(k), np.arange(k)
    pull, cluster, chosen = np.zeros(k), int(sizes.argmax()), starts
    for _ in range(k):
        names[:, cluster] = chosen
        totals += costs[starts, cluster, chosen]
        for observed, law in zip(seen, expected, strict=True):
            costs += pairs[cluster, :, None] * (observed[cluster, :, None] - law[chosen, None]) ** 2
        costs[starts, :, chosen] = np.inf
        pull += ties[cluster]
        pull[cluster] = -np.inf
        cluster = int(pull.argmax())
        chosen = costs[:, cluster].argmin(axis=1)
    return np.asarray(names[totals.argmin()])


def indicators(labels: Counts, k: int) -> Array:
    return np.eye(k, dtype=np.float32)[labels]


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))


def _squares(first: Floats, second: Floats) -> Floats:
    """The squared distance between each column of one and each column of the other."""
    return np.asarray(((first[:, :, None] - second[:, None]) ** 2).sum(axis=0))
