"""The projection inside each step of the semidefinite relaxation's solver."""

from planted.kernels import on_first_use

__getattr__ = on_first_use(__name__)
