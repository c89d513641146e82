"""Marks on axes, and axes on a page. Each module, and Matplotlib with it, loads when it is first used."""

from planted.later import on_first_use

__getattr__ = on_first_use(__name__)
