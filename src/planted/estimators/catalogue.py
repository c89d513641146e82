"""The estimators that a study can name."""

from planted.discovery import discover
from planted.estimators.base import Method

ESTIMATORS: dict[str, type[Method]] = discover("planted.estimators", Method)
