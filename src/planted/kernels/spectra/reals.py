"""Products of a graph's matrices with real vectors."""

import math

import numpy as np

from planted.arrays import Array, Floats, Layout
from planted.kernels import simd
from planted.kernels.compiler import borrowing, kernel, vector_kernel
from planted.kernels.simd import Lanes
from planted.kernels.spectra.products import column_sums

PRECISION = 1e-6  # of a product, relative to its length


@kernel
def add_listed(layout: Layout, weight: float, x: Array, out: Array) -> None:
    """out += weight·(the matrix of a list of pairs)·x, for one vector of float32 or float64."""
    ends, tiles, _ = layout
    start, weight = 0, x.dtype.type(weight)
    for tile in range(len(tiles)):
        row, column, pairs = tiles[tile, 0], tiles[tile, 1], ends[start : tiles[tile, 2]]
        x_rows, x_columns, out_rows, out_columns = x[row:], x[column:], out[row:], out[column:]
        for e in range(len(pairs)):
            u, v = pairs[e, 0], pairs[e, 1]
            first, second = x_rows[u], x_columns[v]
            out_rows[u] += weight * second
            out_columns[v] += weight * first
        start = tiles[tile, 2]


@kernel
def add_listed_columns(layout: Layout, weight: float, x: Floats, out: Floats) -> None:
    """The same for the columns of x, up to eight at a time."""
    first = _add_columns(layout, weight, x, out, 0, simd.lane_numbers(8))
    first = _add_columns(layout, weight, x, out, first, simd.lane_numbers(4))
    first = _add_columns(layout, weight, x, out, first, simd.lane_numbers(2))
    _add_columns(layout, weight, x, out, first, simd.lane_numbers(1))


@kernel
@borrowing
def _add_columns(layout: Layout, weight: float, x: Floats, out: Floats, first: int, like: Lanes) -> int:
    """Take columns from `first` while a whole vector of them is left. Returns the next."""
    (ends, tiles, _), count = layout, x.shape[1]
    while first + simd.lane_count(like) <= count:
        start = 0
        for tile in range(len(tiles)):
            row, column = tiles[tile, 0] * count + first, tiles[tile, 1] * count + first
            pairs = ends[start : tiles[tile, 2]]
            for e in range(len(pairs)):
                u, v = row + pairs[e, 0] * count, column + pairs[e, 1] * count
                at_u, at_v = simd.load(x, u, like), simd.load(x, v, like)
                simd.store(out, u, simd.load(out, u, like) + at_v * weight)
                simd.store(out, v, simd.load(out, v, like) + at_u * weight)
            start = tiles[tile, 2]
        first += simd.lane_count(like)
    return first


@kernel
def add_bits(layouts: tuple[Layout, Layout], weights: Floats, degree: int, x: Floats, out: Floats) -> None:
    """out += Σ weights[kind]·layouts[kind]·x over the bit matrices, whose rows have at most `degree` ones.

    Bit matrices multiply integers. So x is rounded, and then what the rounding left, until the most that
    the rest could add is within PRECISION of `out`.
    """
    n, rest, fixed = x.size, x.copy(), np.empty((x.size, 1), np.int32)
    digits = simd.flat(fixed)
    for _ in range(3):  # more would add nothing to a float64
        peak = _peak(rest)
        if not 1e-290 < peak < np.inf:
            if not peak < 1:
                out[:] = np.nan
            return
        step = peak * min(degree, math.sqrt(degree * _squares(rest, 1 / peak))) / (2.0**31 - 1 - degree)
        per_step = 1 / step
        for v in range(n):
            whole = np.rint(rest[v] * per_step)
            digits[v], rest[v] = np.int32(whole), rest[v] - whole * step
        norm = 0.0
        for kind in range(2):
            if weights[kind] != 0 and layouts[kind][2].size:
                sums, factor = simd.flat(column_sums(layouts[kind], fixed)), weights[kind] * step
                for v in range(n):
                    out[v] += factor * sums[v]
                norm += abs(weights[kind]) * degree
        if norm**2 * _squares(rest, per_step) <= PRECISION**2 * _squares(out, per_step):
            return


@kernel
def _peak(x: Floats) -> float:
    """The greatest modulus, or NaN. Floats of one sign are ordered as their bits are."""
    words, most = x.view(np.int64), 0
    for i in range(words.size):
        most = max(most, words[i] & (2**63 - 1))
    return np.int64(most).view(np.float64)


@kernel
def _squares(x: Floats, factor: float) -> float:
    """Σ (factor·x)², with the factor applied first, so that nothing overflows."""
    lanes, total = simd.splat(0.0, 16), 0.0
    for i in range(0, x.size - 15, 16):
        part = simd.load(x, i, 16) * factor
        lanes += part * part
    for value in x[x.size - x.size % 16 :]:
        total += (value * factor) ** 2
    room = np.empty(16)
    simd.store(room, 0, lanes)
    for value in room:
        total += value
    return total


@vector_kernel
def triangle_product(triangle: Array, x: Floats) -> Floats:
    """W·x[m] for each m, where W is symmetric and triangle[u(u−1)/2 + v] is its entry (u, v), v < u."""
    out = np.zeros(x.shape)
    for u in range(x.shape[1]):
        row = triangle[u * (u - 1) // 2 :]
        for m in range(len(x)):
            vector, sums, own, total = x[m], out[m], x[m, u], 0.0
            for v in range(u):
                total += row[v] * vector[v]
                sums[v] += row[v] * own
            sums[u] = total
    return out
