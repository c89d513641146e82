"""Dense vector arithmetic in vector lanes, without the threads or the call cost of BLAS."""

from planted.arrays import Array
from planted.kernels.compiler import vector_kernel


@vector_kernel
def dot(x: Array, y: Array) -> float:
    """Summed in the arrays' own precision by stretches, and in float64 across them."""
    total = 0.0
    for start in range(0, x.size, 4096):
        a, b = x[start : start + 4096], y[start : start + 4096]
        part = x.dtype.type(0)
        for i in range(a.size):
            part += a[i] * b[i]
        total += part
    return total


@vector_kernel
def add_multiple(y: Array, factor: float, x: Array) -> None:
    """y += factor·x."""
    factor = y.dtype.type(factor)
    for i in range(y.size):
        y[i] += factor * x[i]


@vector_kernel
def scale(x: Array, factor: float) -> None:
    factor = x.dtype.type(factor)
    for i in range(x.size):
        x[i] *= factor


@vector_kernel
def largest(x: Array) -> int:
    """The greatest of some counts."""
    most = x.dtype.type(0)
    for i in range(x.size):
        most = max(most, x[i])
    return int(most)
