"""Products with a graph's matrices, and their eigenvectors."""

from planted.kernels import on_first_use

__getattr__ = on_first_use(__name__)
