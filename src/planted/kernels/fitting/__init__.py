"""Fitting a block model to a graph whose parameters are not known."""

from planted.kernels import on_first_use

__getattr__ = on_first_use(__name__)
