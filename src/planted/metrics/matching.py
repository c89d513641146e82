"""The errors of a labelling: the vertices that are wrong under the best naming of its clusters."""

import numpy as np

from planted.arrays import Array, Counts
from planted.metrics.confusion import Confusion
from planted.models.base import Model


def count_errors(model: Model, labels: Array, truth: Array) -> int:
    """The number of misclassified vertices: exact recovery is 0.

    >>> import planted
    >>> model = planted.SBM(n=6, rho=0.5, a1=2, a2=2, b=1)
    >>> count_errors(model, np.array([7, 7, -1, 3, 3, 3]), np.array([0, 0, 0, 1, 1, 1]))
    1
    """
    if model.planted:
        return int(np.count_nonzero(np.logical_xor(labels, truth)))
    if model.k == 2 and np.count_nonzero(labels == 1) == np.count_nonzero(labels):
        differ = int(np.count_nonzero(labels != truth))  # most trials end here, so it skips the table
        return min(differ, truth.size - differ)
    return Confusion(model, labels, truth).errors


def aligned(model: Model, labels: Array, truth: Array) -> Counts:
    """The labels, with each cluster named after its community. Clusters that are left over get k, k+1, …"""
    confusion = Confusion(model, labels, truth)
    if model.planted:
        return confusion.clusters
    names, taken = np.full(confusion.cluster_sizes.size, -1), confusion.columns[confusion.matched]
    names[confusion.rows[confusion.matched]] = taken
    spare = np.flatnonzero((names < 0) & (confusion.cluster_sizes > 0))
    names[spare] = np.setdiff1d(np.arange(model.k + spare.size), taken)[: spare.size]
    return np.asarray(names[confusion.clusters])
