"""The product of a set of pairs, as a symmetric 0/1 matrix, with up to four integer vectors at once.

Integer sums are exact, so they depend on neither the layout nor the order of storage.
"""

import numpy as np

from planted.arrays import Array, Labels, Layout
from planted.kernels import simd
from planted.kernels.compiler import inline_kernel, kernel
from planted.kernels.simd import LOOKUP_BITS, LOOKUP_LANES, Lanes

LANES = 4  # the most vectors in one product
GROUPS = -(-32 // LOOKUP_BITS)  # lookups in a word


@kernel
def lane_sums(layout: Layout, x: Array) -> Array:
    """sums[v] = Σ x[u] over the pairs (u, v), for int32 x of 1, 2 or 4 columns. Sums wrap at 32 bits."""
    ends, tiles, bits = layout
    if bits.size:
        return _dense_sums(bits, x)
    if not ends.size:
        return np.zeros(x.shape, np.int32)
    if x.shape[1] == 1:
        return _sparse_sums(ends, tiles, x, simd.lane_numbers(2))
    if x.shape[1] == 2:
        return _sparse_sums(ends, tiles, x, simd.lane_numbers(4))
    return _sparse_sums(ends, tiles, x, simd.lane_numbers(8))


@kernel
def _sparse_sums(ends: Array, tiles: Array, x: Array, record: Lanes) -> Array:
    """A vertex's entries and sums are the halves of one record, so a pair costs two loads and two stores."""
    n, width = len(x), simd.lane_count(record)
    half, entries = width // 2, x.reshape(-1)
    room = np.empty(n * (width + half), np.int32)  # as two blocks, malloc would unmap them after each product
    records, sums = room[: n * width], room[n * width :]
    for v in range(n):
        for lane in range(half):
            records[v * width + lane], records[v * width + half + lane] = entries[v * half + lane], 0
    start = 0
    for tile in range(len(tiles)):
        rows, columns = records[tiles[tile, 0] * width :], records[tiles[tile, 1] * width :]
        pairs = ends[start : tiles[tile, 2]]
        for e in range(len(pairs)):
            u, v = pairs[e, 0] * width, pairs[e, 1] * width
            first, second = simd.load(rows, u, record), simd.load(columns, v, record)
            simd.store(rows, u, first + simd.raise_half(second))
            simd.store(columns, v, second + simd.raise_half(first))
        start = tiles[tile, 2]
    for v in range(n):
        for lane in range(half):
            sums[v * half + lane] = records[v * width + half + lane]
    return sums.reshape(n, half)


@kernel
def _dense_sums(bits: Array, x: Array) -> Array:
    """The method of the four Russians, with each table of subset sums in one register."""
    (n, lanes), rows = x.shape, bits.shape[1]
    entries, planes = np.zeros((rows + LOOKUP_BITS) * lanes, np.int32), np.zeros((lanes, rows), np.int32)
    flat = x.reshape(-1)
    for i in range(flat.size):
        entries[i] = flat[i]
    for word in range(len(bits)):
        for lane in range(lanes):
            _add_word(bits, word, entries[32 * word * lanes + lane :], lanes, planes[lane])
    if lanes == 1:
        return planes[0, :n].reshape(n, 1)
    sums = np.empty(n * lanes, np.int32)
    if lanes == 2:  # with the stride known, each loop runs in vector lanes
        _interleave(planes, 2, sums)
    else:
        _interleave(planes, LANES, sums)
    return sums.reshape(n, lanes)


@inline_kernel
def _add_word(bits: Array, word: int, entries: Array, stride: int, sums: Array) -> None:
    subsets, tables = simd.lane_numbers(LOOKUP_LANES), simd.scratch(GROUPS, LOOKUP_LANES)
    for group in range(GROUPS):
        table = subsets & 0
        for bit in range(LOOKUP_BITS):
            entry = entries[np.uint64((group * LOOKUP_BITS + bit) * stride)]
            table = simd.where((subsets & (1 << bit)) != 0, table + entry, table)
        simd.store(tables, group * LOOKUP_LANES, table)
    for v in range(0, sums.size, LOOKUP_LANES):
        members, total = simd.load(bits, word * sums.size + v, subsets), simd.load(sums, v, subsets)
        for group in range(GROUPS):
            table = simd.load(tables, group * LOOKUP_LANES, subsets)
            total += simd.lookup(table, members >> (group * LOOKUP_BITS))
        simd.store(sums, v, total)


@inline_kernel
def _interleave(planes: Array, lanes: int, out: Array) -> None:
    for v in range(out.size // lanes):
        for lane in range(lanes):
            out[v * lanes + lane] = planes[lane, v]


@kernel
def degrees(layout: Layout, n: int) -> Array:
    return lane_sums(layout, np.ones((n, 1), np.int32)).reshape(n)


@kernel
def profiles(layouts: tuple[Layout, Layout], degrees: tuple[Array, Array], labels: Labels, k: int) -> Array:
    """counts[kind, r, v]: the present and the absent pairs of v with community r."""
    n = labels.size
    counts, members = np.empty((2, k, n), np.int64), np.empty((n, 1), np.int32)
    for kind in range(2):
        if k > LANES and not layouts[kind][2].size:
            _count_by_label(layouts[kind], labels, counts[kind])
            continue
        rest = counts[kind, k - 1]
        for v in range(n):
            rest[v] = degrees[kind][v]
        for r in range(k - 1):
            for v in range(n):
                members[v, 0] = labels[v] == r
            sums, own = lane_sums(layouts[kind], members).reshape(n), counts[kind, r]
            for v in range(n):
                own[v] = sums[v]
                rest[v] -= sums[v]
    return counts


@kernel
def _count_by_label(layout: Layout, labels: Labels, counts: Array) -> None:
    """One pass over a list, where there would be many products."""
    ends, tiles, _ = layout
    counts[:], start = 0, 0
    for tile in range(len(tiles)):
        for e in range(start, tiles[tile, 2]):
            u, v = tiles[tile, 0] + ends[e, 0], tiles[tile, 1] + ends[e, 1]
            counts[labels[u], v] += 1
            counts[labels[v], u] += 1
        start = tiles[tile, 2]
