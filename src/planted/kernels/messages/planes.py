"""Arithmetic on planes: float32 arrays with a row for each community and a column for each sender.

libm's exp and log take one number at a time, so these are polynomials, which run in vector lanes.
"""

import numpy as np

from planted.arrays import Array
from planted.kernels import simd
from planted.kernels.compiler import inline_kernel

F = np.float32
LANES = 16
LOG_TWO = 0.6931471805599453
ROOT_HALF = 0x3F3504F3  # the bits of √½


@inline_kernel
def exp(x: np.float32) -> np.float32:
    """For |x| < 87, to a relative error of about 1e-7·(3 + |x|)."""
    twos = np.rint(x * F(1 / LOG_TWO))
    r = x - twos * F(LOG_TWO)
    tail = F(1 / 6) + r * (F(1 / 24) + r * (F(1 / 120) + r * F(1 / 720)))
    return (F(1) + r * (F(1) + r * (F(0.5) + r * tail))) * np.int32((np.int32(twos) + 127) << 23).view(F)  # type: ignore[no-any-return]


@inline_kernel
def log(x: simd.Lanes) -> simd.Lanes:
    """For normal positive numbers, as 2·artanh of what is left beside a power of two."""
    bits = simd.recast(x, np.int32)
    twos = (bits - ROOT_HALF) >> 23
    rest = simd.recast(bits - (twos << 23), F)
    z = (rest - 1) / (rest + 1)
    w = z * z
    return z * (((w * (2 / 7) + 2 / 5) * w + 2 / 3) * w + 2) + simd.convert(twos, F) * LOG_TWO


@inline_kernel
def mix(factor: Array, odds: Array, count: int, out: Array) -> None:
    """out[r] = (factor·ψ)[r] / (factor·ψ)[last] for r < last, in the first `count` columns, where ψ is `odds`
    above a row of ones. `out` needs two spare rows.

    What all entries of the factor share is added once, so a factor with two values costs k, not k².
    """
    last, shared = len(factor) - 1, factor[0, 0]
    for r in range(last + 1):
        for s in range(last + 1):
            shared = min(shared, factor[r, s])
    for i in range(count):
        out[last + 1, i] = shared + shared * odds[0, i]
    for s in range(1, last):
        for i in range(count):
            out[last + 1, i] += shared * odds[s, i]
    for r in range(last + 1):
        own, weight = factor[r, last] - shared, factor[r, 0] - shared
        for i in range(count):
            out[r, i] = out[last + 1, i] + own + weight * odds[0, i]
        for s in range(1, last):
            weight = factor[r, s] - shared
            if weight > 0:
                for i in range(count):
                    out[r, i] += weight * odds[s, i]
    for r in range(last):
        for i in range(count):
            out[r, i] /= out[last, i]
