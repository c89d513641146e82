"""How many vertices each cluster of a labelling shares with each true community."""

from functools import cached_property

import numpy as np
import scipy

from planted.arrays import Array, Counts
from planted.models.base import Model


class Confusion:
    """The counts that the errors and every metric are computed from.

    `labels` may name any number of clusters by any integers. In a planted model, 0 names the set and anything
    else the rest. Empty cells are not kept, since there may be as many clusters as vertices.
    """

    def __init__(self, model: Model, labels: Array, truth: Array) -> None:
        self.model, self.n, k = model, truth.size, model.k
        if model.planted:
            labels = labels != 0
        elif labels.min() < 0 or int(labels.max()) * k > 4 * self.n:
            labels = np.unique(labels, return_inverse=True)[1]
        #: Each vertex's cluster, from 0. Some numbers may be unused.
        self.clusters: Counts = labels.astype(np.int64)
        codes = self.clusters * k + truth
        if codes.max() <= 8 * self.n:
            counts = np.bincount(codes)
            cells = counts.nonzero()[0]
            counts = counts[cells]
        else:
            cells, counts = np.unique(codes, return_counts=True)
        #: Cluster rows[i] and community columns[i] share counts[i] vertices.
        self.counts: Counts = counts
        self.rows, self.columns = np.divmod(cells, k)

    @cached_property
    def cluster_sizes(self) -> Array:
        return np.bincount(self.rows, self.counts)

    @cached_property
    def community_sizes(self) -> Array:
        return np.bincount(self.columns, self.counts, self.model.k)

    @cached_property
    def errors(self) -> int:
        """The vertices that the best matching leaves outside their community."""
        return self.n - int(self.counts[self.matched].sum())

    @cached_property
    def matched(self) -> Array:
        """The cells of the best one-to-one matching of clusters to communities. Planted sets keep names."""
        if self.model.planted:
            return np.flatnonzero(self.rows == self.columns)
        k, order = self.model.k, np.lexsort((-self.counts, self.columns))
        columns = self.columns[order]
        ranks = np.arange(order.size) - columns.searchsorted(columns)
        largest = order[ranks == 0]
        if len(set(self.rows[largest].tolist())) == largest.size:
            return np.asarray(largest)
        cells = order[ranks < k]  # the other communities take at most k − 1 of a community's largest cells
        rows = np.unique(self.rows[cells], return_inverse=True)[1]
        table = np.full((rows.max() + 1, k), -1)
        table[rows, self.columns[cells]] = cells
        best = table[scipy.optimize.linear_sum_assignment(self.counts[table] * (table >= 0), maximize=True)]
        return np.asarray(best[best >= 0])
