"""What a metric is. A new one is a file in this folder."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

from planted.metrics.confusion import Confusion
from planted.models.base import Model


class Metric(ABC):
    """A score of a labelling against the truth, which is 1 where they agree."""

    name: ClassVar[str]
    title: ClassVar[str]  # for an axis
    least: ClassVar[float] = -math.inf

    @staticmethod
    @abstractmethod
    def score(confusion: Confusion) -> float: ...

    @classmethod
    def bounds(cls, model: Model) -> tuple[float, float, float]:
        """For `mean_interval`: the least and greatest scores, and about the most that one error costs."""
        share = float(model.shares.min())
        share = 1 / model.k if math.isnan(share) else share
        return cls.least, 1.0, math.log(model.n) / (2 * model.n * share * (1 - share))
