"""From a study's tables to what a figure shows. Each module, and pandas with it, loads on first use."""

from planted.later import on_first_use

__getattr__ = on_first_use(__name__)
