"""The loops of the MLE's certificates."""

from planted.kernels import on_first_use

__getattr__ = on_first_use(__name__)
