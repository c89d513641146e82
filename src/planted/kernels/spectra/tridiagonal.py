"""Single eigenpairs of a symmetric tridiagonal matrix: cheap enough to test Lanczos at every step.

`alpha` is the diagonal, and `beta[i]` joins rows i and i+1.
"""

import math

import numpy as np

from planted.arrays import Floats
from planted.kernels import simd
from planted.kernels.compiler import kernel

SHIFTS = 16  # Sturm counts wait on division, so several cost no more than one


@kernel
def norm_bound(alpha: Floats, beta: Floats) -> float:
    """Gershgorin's bound on the eigenvalues' moduli."""
    bound = 1e-100
    for i in range(alpha.size):
        bound = max(bound, abs(alpha[i]) + (beta[i - 1] if i else 0) + (beta[i] if i + 1 < alpha.size else 0))
    return bound


@kernel
def eigenvalue(alpha: Floats, beta: Floats, index: int) -> float:
    """An upper bound on the index-th smallest eigenvalue, within 1e-8 of the norm, by multisection."""
    low = -1.001 * norm_bound(alpha, beta)
    step = -2 * low
    numbers = simd.convert(simd.lane_numbers(SHIFTS), np.float64) + 1.0
    for _ in range(7):
        step /= SHIFTS + 1
        shifts = numbers * -step - low
        pivot, below = simd.splat(1.0, SHIFTS), simd.splat(0, SHIFTS)
        for i in range(alpha.size):
            coupling = (beta[i - 1] ** 2 if i else 0.0) + 1e-290
            pivot = (shifts + alpha[i]) - simd.splat(coupling, SHIFTS) / pivot
            below += simd.convert(pivot < 0.0, np.int64)
        low += simd.total(simd.convert(below < index + 1, np.int64)) * step
    return low + step


@kernel
def eigenvector(alpha: Floats, beta: Floats, value: float, found: Floats, row: int) -> None:
    """found[row] ← the unit eigenvector of `value`, orthogonal to the rows before, by inverse iteration."""
    size, tiny = alpha.size, 1e-12 * norm_bound(alpha, beta)
    x, inverse = found[row], np.empty(alpha.size)
    for i in range(size):
        pivot = alpha[i] - value - (beta[i - 1] ** 2 * inverse[i - 1] if i else 0)
        inverse[i] = 1 / (pivot if abs(pivot) > tiny else tiny)
        x[i] = 1 + ((i + 1) * (i + row + 3) * 40503 & 1023) / 512
    for _ in range(2):
        for i in range(1, size):
            x[i] -= beta[i - 1] * inverse[i - 1] * x[i - 1]
        x[size - 1] *= inverse[size - 1]
        for i in range(size - 2, -1, -1):
            x[i] = (x[i] - beta[i] * x[i + 1]) * inverse[i]
        for other in range(row + 1):
            overlap = 0.0
            for i in range(size):
                overlap += found[other, i] * x[i]
            scale = 1 / math.sqrt(overlap) if other == row else 1.0
            for i in range(size):
                x[i] = x[i] * scale if other == row else x[i] - overlap * found[other, i]
