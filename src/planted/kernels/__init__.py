"""Every compiled loop: arrays in, arrays out.

Other code imports a kernel's module, as in `from planted.kernels.spectra import products`. The module, and
Numba with it, is loaded when it is first used, so a model or an estimator can be read about for free.
"""

from planted.later import on_first_use

__all__ = ["on_first_use"]
