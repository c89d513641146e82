"""How a set of vertex pairs is held: as a list when it is sparse, as a bit matrix when it is dense.

A layout is the tuple (ends, tiles, bits).

- Sparse. The matrix is cut into square tiles that fit the processor's cache. A row of `tiles` is
  (first row, first column, stop), and `ends[previous stop:stop]` are that tile's pairs, each listed once, as
  16-bit offsets. The sampler writes this form directly, so no trial ever sorts or transposes its edges.
- Dense. Bit b of `bits[w, v]` is the pair (v, 32w + b). Rows are padded to a multiple of 32.
"""

import numpy as np

from planted.arrays import Array, Layout
from planted.kernels import simd
from planted.kernels.compiler import inline_kernel, kernel
from planted.kernels.memory import huge


@inline_kernel
def sparse_layout(ends: Array, tiles: Array) -> Layout:
    return ends, tiles, np.empty((0, 0), np.uint32)


@inline_kernel
def dense_layout(bits: Array) -> Layout:
    return np.empty((0, 2), np.uint16), np.empty((0, 3), np.int64), bits


@kernel
def no_bits(n: int) -> Array:
    words = (n + 31) // 32
    bits = huge(np.empty((words, 32 * words), np.uint32))
    entries = simd.flat(bits)
    for i in range(entries.size):
        entries[i] = 0
    return bits


@inline_kernel
def has_pair(bits: Array, u: int, v: int) -> bool:
    return bool((bits[v >> 5, u] >> (v & 31)) & 1)


@kernel
def endpoints(layout: Layout, count: int) -> Array:
    """The `count` pairs as rows (u, v), each once, in the order of storage."""
    ends, tiles, bits = layout
    out = huge(np.empty((count, 2), np.int32))
    filled = 0
    for tile in range(len(tiles)):
        while filled < tiles[tile, 2]:
            out[filled, 0] = tiles[tile, 0] + ends[filled, 0]
            out[filled, 1] = tiles[tile, 1] + ends[filled, 1]
            filled += 1
    for word in range(len(bits)):
        for u in range(32 * word, bits.shape[1]):
            left = bits[word, u] & ((1 << min(u - 32 * word, 32)) - 1)
            while left:
                out[filled, 0], out[filled, 1] = u, 32 * word + simd.lowest_bit(left)
                filled, left = filled + 1, left & (left - 1)
    return out


@kernel
def sorted_rows(pairs: Array, degrees: Array) -> tuple[Array, Array]:
    """CSR `indptr` and `indices`. Transposing a symmetric matrix sorts its rows."""
    indptr = np.zeros(degrees.size + 1, np.int64)
    for v in range(degrees.size):
        indptr[v + 1] = indptr[v] + degrees[v]
    unsorted, indices = huge(np.empty(indptr[-1], np.int32)), huge(np.empty(indptr[-1], np.int32))
    slot = indptr.copy()
    for e in range(len(pairs)):
        for side in range(2):
            unsorted[slot[pairs[e, side]]] = pairs[e, 1 - side]
            slot[pairs[e, side]] += 1
    slot = indptr.copy()
    for v in range(degrees.size):
        for u in unsorted[indptr[v] : indptr[v + 1]]:
            indices[slot[u]] = v
            slot[u] += 1
    return indptr, indices


@kernel
def submatrix(layout: Layout, n: int, vertices: Array) -> Array:
    """The 0/1 matrix among distinct `vertices`."""
    ends, tiles, bits = layout
    out = np.zeros((vertices.size, vertices.size), np.int8)
    if bits.size:
        for i in range(vertices.size):
            for j in range(vertices.size):
                out[i, j] = has_pair(bits, vertices[i], vertices[j])
        return out
    place = np.full(n, -1, np.int32)
    for i in range(vertices.size):
        place[vertices[i]] = i
    start = 0
    for tile in range(len(tiles)):
        rows, columns, pairs = place[tiles[tile, 0] :], place[tiles[tile, 1] :], ends[start : tiles[tile, 2]]
        for e in range(len(pairs)):
            i, j = rows[pairs[e, 0]], columns[pairs[e, 1]]
            if (i | j) >= 0:
                out[i, j] = out[j, i] = 1
        start = tiles[tile, 2]
    return out


@kernel
def pack(n: int, rows: Array, columns: Array, side: int) -> Layout:
    """The sparse layout of the pairs (rows[e], columns[e]), in tiles of that side."""
    across = (n + side - 1) // side
    tiles = np.zeros((across * across, 3), np.int64)
    for e in range(rows.size):
        tiles[rows[e] // side * across + columns[e] // side, 2] += 1
    start = 0
    for tile in range(len(tiles)):
        size = tiles[tile, 2]
        tiles[tile, 0], tiles[tile, 1], tiles[tile, 2] = tile // across * side, tile % across * side, start
        start += size
    ends = huge(np.empty((rows.size, 2), np.uint16))
    for e in range(rows.size):
        tile = rows[e] // side * across + columns[e] // side
        ends[tiles[tile, 2], 0], ends[tiles[tile, 2], 1] = rows[e] % side, columns[e] % side
        tiles[tile, 2] += 1
    return sparse_layout(ends, tiles)


@kernel
def as_dense(layout: Layout, n: int) -> Layout:
    """The dense layout of a sparse one."""
    ends, tiles, _ = layout
    bits, start = no_bits(n), 0
    for tile in range(len(tiles)):
        row, column, pairs = tiles[tile, 0], tiles[tile, 1], ends[start : tiles[tile, 2]]
        for e in range(len(pairs)):
            u, v = np.uint32(row + pairs[e, 0]), np.uint32(column + pairs[e, 1])
            bits[np.uint32(v >> 5), u] |= 1 << (v & 31)
            bits[np.uint32(u >> 5), v] |= 1 << (u & 31)
        start = tiles[tile, 2]
    return dense_layout(bits)
