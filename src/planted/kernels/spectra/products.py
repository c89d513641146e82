"""The product of a set of pairs, as a symmetric 0/1 matrix, with up to four integer vectors at once.

Integer sums are exact, so they depend on neither the layout nor the order of storage.
"""

import numpy as np

from planted.arrays import Array, Labels, Layout
from planted.kernels import simd
from planted.kernels.compiler import borrowing, inline_kernel, kernel
from planted.kernels.memory import huge
from planted.kernels.simd import LOOKUP_BITS, LOOKUP_LANES, Lanes

LANES = 4  # the most vectors in one product
GROUPS = -(-32 // LOOKUP_BITS)  # lookups in a word
LINE = 16  # pairs in a line of the cache


@kernel
def lane_sums(layout: Layout, x: Array) -> Array:
    """sums[v] = Σ x[u] over the pairs (u, v), for int32 x of 1, 2 or 4 columns. Sums wrap at 32 bits."""
    return _sums(layout, x, simd.lane_numbers(8)) if x.shape[1] == LANES else narrow_sums(layout, x)


@kernel
def narrow_sums(layout: Layout, x: Array) -> Array:
    """The same for 1 or 2 columns. Every width that a kernel may use is compiled into it."""
    return _sums(layout, x, simd.lane_numbers(4)) if x.shape[1] == 2 else column_sums(layout, x)


@kernel
def column_sums(layout: Layout, x: Array) -> Array:
    return _sums(layout, x, simd.lane_numbers(2))


@kernel
def _sums(layout: Layout, x: Array, record: Lanes) -> Array:
    """A vertex's entries and sums are the halves of one record, so a pair costs two loads and two stores."""
    (ends, tiles, bits), n, width = layout, len(x), simd.lane_count(record)
    half, spare = width // 2, n * width if ends.size else 0
    if not ends.size and half == 1:
        return simd.flat(_dense_sums(bits, x))[:n].reshape(x.shape)
    records = huge(np.empty(spare + x.size, np.int32))  # two blocks would be unmapped after each product
    entries, sums = simd.flat(x), records[spare:]
    out = sums.reshape(x.shape)
    if not ends.size:
        planes = _dense_sums(bits, x)
        for v in range(n):
            for lane in range(half):
                sums[v * half + lane] = planes[lane, v]
        return out
    for v in range(n):
        for lane in range(half):
            records[v * width + lane], records[v * width + half + lane] = entries[v * half + lane], 0
    _add_pairs(simd.flat(ends), tiles, records, record)
    for v in range(n):
        for lane in range(half):
            sums[v * half + lane] = records[v * width + half + lane]
    return out


@kernel
@borrowing
def _add_pairs(ends: Array, tiles: Array, records: Array, record: Lanes) -> None:
    start, width = 0, simd.lane_count(record)
    for tile in range(len(tiles)):
        rows, columns, stop = (
            records[tiles[tile, 0] * width :],
            records[tiles[tile, 1] * width :],
            tiles[tile, 2],
        )
        while start + LINE <= stop:
            line = ends[2 * start :]
            simd.prefetch(line, 1024)
            for e in range(LINE):
                _add_pair(rows, line[2 * e] * width, columns, line[2 * e + 1] * width, record)
            start += LINE
        while start < stop:
            _add_pair(rows, ends[2 * start] * width, columns, ends[2 * start + 1] * width, record)
            start += 1


@inline_kernel
@borrowing
def _add_pair(rows: Array, u: int, columns: Array, v: int, record: Lanes) -> None:
    first, second = simd.load(rows, u, record), simd.load(columns, v, record)
    simd.store(rows, u, first + simd.raise_half(second))
    simd.store(columns, v, second + simd.raise_half(first))


@kernel
def _dense_sums(bits: Array, x: Array) -> Array:
    """The sums as padded rows, by the method of the four Russians, with each table in one register."""
    (n, lanes), given = x.shape, simd.flat(x)
    planes = np.zeros((lanes, max(n, bits.shape[1])), np.int32)
    if bits.size:
        entries = np.zeros((bits.shape[1] + LOOKUP_BITS) * lanes, np.int32)
        for i in range(given.size):
            entries[i] = given[i]
        for word in range(len(bits)):
            for lane in range(lanes):
                _add_word(bits, word, entries[32 * word * lanes + lane :], lanes, planes[lane])
    return planes


@inline_kernel
@borrowing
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


@kernel
def degrees(layout: Layout, n: int) -> Array:
    return simd.flat(column_sums(layout, np.ones((n, 1), np.int32)))


@kernel
def profiles(layouts: tuple[Layout, Layout], degrees: tuple[Array, Array], labels: Labels, k: int) -> Array:
    """counts[kind, r, v]: the present and the absent pairs of v with community r."""
    n = labels.size
    counts, members = huge(np.empty((2, k, n), np.int64)), np.empty((n, 1), np.int32)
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
            sums, own = simd.flat(column_sums(layouts[kind], members)), counts[kind, r]
            for v in range(n):
                own[v] = sums[v]
                rest[v] -= sums[v]
    return counts


@kernel
def _count_by_label(layout: Layout, labels: Labels, counts: Array) -> None:
    """One pass over a list, where there would be many products."""
    ends, tiles, _ = layout
    counts[:], start, last = 0, 0, np.uint8(len(counts) - 1)
    for tile in range(len(tiles)):
        for e in range(start, tiles[tile, 2]):
            u, v = tiles[tile, 0] + ends[e, 0], tiles[tile, 1] + ends[e, 1]
            counts[min(np.uint8(labels[u]), last), v] += 1
            counts[min(np.uint8(labels[v]), last), u] += 1
        start = tiles[tile, 2]
