"""The adjusted Rand index of Hubert and Arabie, "Comparing partitions"."""

from planted.metrics.base import Metric
from planted.metrics.confusion import Confusion


class ARI(Metric):
    """How many pairs both labellings put together, from 0 at what chance would give to 1."""

    name, title, least = "ari", "adjusted Rand index", -0.5

    @staticmethod
    def score(confusion: Confusion) -> float:
        n, groups = confusion.n, (confusion.counts, confusion.cluster_sizes, confusion.community_sizes)
        both, given, true = (int(sizes @ sizes) - n for sizes in groups)  # ordered pairs; products pass 2⁶³
        if both == given == true:
            return 1.0
        pairs = n * (n - 1)
        return 2 * (both * pairs - given * true) / ((given + true) * pairs - 2 * given * true)
