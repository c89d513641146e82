"""The built-in metrics, by name."""

from planted.discovery import discover
from planted.metrics.base import Metric

METRICS: dict[str, type[Metric]] = discover("planted.metrics", Metric)
