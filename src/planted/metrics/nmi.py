"""The normalised mutual information."""

import numpy as np

from planted.arrays import Array
from planted.metrics.base import Metric
from planted.metrics.confusion import Confusion


class NMI(Metric):
    """The mutual information of the two labellings, over the arithmetic mean of their entropies."""

    name, title, least = "nmi", "normalised mutual information", 0.0

    @staticmethod
    def score(confusion: Confusion) -> float:
        clusters, communities = (
            sizes[sizes > 0] for sizes in (confusion.cluster_sizes, confusion.community_sizes)
        )
        if confusion.counts.size == clusters.size == communities.size:
            return 1.0
        given, true, joint = (
            _entropy(sizes / confusion.n) for sizes in (clusters, communities, confusion.counts)
        )
        return max(2 - 2 * joint / (given + true), 0.0)


def _entropy(shares: Array) -> float:
    return -float(shares @ np.log(shares))
