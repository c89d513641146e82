"""The overlap: how much of the way a labelling is from the best blind guess to the truth."""

import math

from planted.metrics.base import Metric
from planted.metrics.confusion import Confusion


class Overlap(Metric):
    """(accuracy − ρ)/(1 − ρ), where ρ is the largest share, or the largest realised one if none is known.

    For a planted set S it is the share of S that is found, less the share of the rest that is taken for S.
    Where the estimate Ŝ has K vertices, that is (|Ŝ∩S|/K − ρ)/(1 − ρ), with ρ = K/n.
    """

    name, title = "overlap", "overlap"

    @staticmethod
    def score(confusion: Confusion) -> float:
        sizes, n = confusion.community_sizes, confusion.n
        if confusion.model.planted:
            right = confusion.matched
            shares = confusion.counts[right] / sizes[confusion.columns[right]]
            return float(shares.sum()) - 1 if sizes.all() else math.nan
        largest = float(confusion.model.shares.max())
        largest = float(sizes.max()) / n if math.isnan(largest) else largest
        return 1 - confusion.errors / (n * (1 - largest)) if largest < 1 else math.nan
