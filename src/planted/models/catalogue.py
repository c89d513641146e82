"""The models that a study can name."""

from planted.discovery import discover
from planted.models.base import Model

MODELS: dict[str, type[Model]] = discover("planted.models", Model)
