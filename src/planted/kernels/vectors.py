"""Dense vector arithmetic in vector lanes, without the threads or the call cost of BLAS."""

from planted.arrays import Array
from planted.kernels.compiler import borrowing, kernel, vector_kernel

STRETCH = 4096  # entries, of which a few vectors' worth stay in the fastest cache


@vector_kernel
@borrowing
def dot(x: Array, y: Array) -> float:
    """Summed in the arrays' own precision by stretches, and in float64 across them."""
    total = 0.0
    for start in range(0, x.size, STRETCH):
        a, b = x[start : start + STRETCH], y[start : start + STRETCH]
        part = x.dtype.type(0)
        for i in range(a.size):
            part += a[i] * b[i]
        total += part
    return total


@vector_kernel
@borrowing
def add_multiple(y: Array, factor: float, x: Array) -> None:
    """y += factor·x."""
    factor = y.dtype.type(factor)
    for i in range(y.size):
        y[i] += factor * x[i]


@kernel
@borrowing
def add_then_dot(y: Array, factor: float, x: Array, z: Array) -> float:
    """y += factor·x, and then y·z, in one pass through memory."""
    total = 0.0
    for start in range(0, y.size, STRETCH):
        part = y[start : start + STRETCH]
        if factor:
            add_multiple(part, factor, x[start:])
        total += dot(part, z[start:])
    return total


@vector_kernel
@borrowing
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
