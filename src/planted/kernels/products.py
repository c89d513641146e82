"""The product of a set of pairs, as a symmetric 0/1 matrix, with a vector.

Integer sums are exact, so they depend on neither the layout nor the order of storage, and several small
vectors can share one pass as the fields of one 64-bit integer.
"""

import numpy as np

from planted.arrays import Array
from planted.kernels.compiler import kernel
from planted.kernels.layout import Layout


@kernel
def neighbour_sums(layout: Layout, x: Array, out: Array) -> None:
    """out[v] = Σ x[u] over the pairs (u, v)."""
    ends, tiles, bits = layout
    for v in range(out.size):
        out[v] = 0
    if bits.size:
        _add_dense(bits, x, out)
    start = 0
    for tile in range(len(tiles)):
        row, column, pairs = tiles[tile, 0], tiles[tile, 1], ends[start : tiles[tile, 2]]
        x_row, x_column, out_row, out_column = x[row:], x[column:], out[row:], out[column:]
        for e in range(len(pairs)):
            u, v = pairs[e, 0], pairs[e, 1]
            x_u, x_v = x_row[u], x_column[v]
            out_row[u] += x_v
            out_column[v] += x_u
        start = tiles[tile, 2]


@kernel
def _add_dense(bits: Array, x: Array, out: Array) -> None:
    """The method of the four Russians: tabulate the 256 subset sums of 8 entries, then look bytes up."""
    n = x.size
    table = np.zeros(2048, x.dtype)
    low = np.zeros(16, x.dtype)
    high = np.zeros(16, x.dtype)
    for word in range(len(bits)):
        for byte in range(8):
            for bit in range(4):
                v = 64 * word + 8 * byte + bit
                x_low, x_high = x[min(v, n - 1)], x[min(v + 4, n - 1)]  # no pair reaches past n
                for subset in range(1 << bit):
                    low[(1 << bit) + subset] = low[subset] + x_low
                    high[(1 << bit) + subset] = high[subset] + x_high
            for i in range(16):
                for j in range(16):
                    table[256 * byte + 16 * i + j] = high[i] + low[j]
        b = bits[word].view(np.uint8)
        for v in range(n):
            i = 8 * v
            first = (table[b[i]] + table[256 + b[i + 1]]) + (table[512 + b[i + 2]] + table[768 + b[i + 3]])
            last = (table[1024 + b[i + 4]] + table[1280 + b[i + 5]]) + (
                table[1536 + b[i + 6]] + table[1792 + b[i + 7]]
            )
            out[v] += first + last


@kernel
def degrees(layout: Layout, n: int) -> Array:
    out = np.empty(n, np.int32)
    neighbour_sums(layout, np.ones(n, np.int32), out)
    return out
