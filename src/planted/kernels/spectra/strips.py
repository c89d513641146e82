"""A second form of a list of pairs, whose products only read: worth making where there will be dozens.

The matrix is cut into strips of columns that fit the fastest cache. Within a strip, nearby rows are sorted
by length and taken GROUP at a time, so that no loop's length is a surprise (the SELL-C-σ format of Kreutzer
and others). The form is the tuple (columns, rows, lengths, stops): each group's columns, as offsets in the
strip and interleaved; its rows; its length; and the group at which each strip stops.
"""

import numpy as np

from planted.arrays import Array, Layout
from planted.kernels import simd
from planted.kernels.compiler import inline_kernel, kernel
from planted.kernels.memory import huge
from planted.kernels.simd import Lanes

Strips = tuple[Array, Array, Array, Array]
Index = np.uint64  # which spares the test for a negative one
GROUP = 8
WINDOW = 2048  # rows that are sorted together


@kernel
def arrange(layout: Layout, n: int, degree: int, width: int) -> Strips:
    """`width` must be a multiple of the tiles' side, and no row longer than `degree`.

    A short row is padded with the column `width`, and a short group with the row n.
    """
    ends, tiles, _ = layout
    count, windows = -(-n // width), -(-n // WINDOW)
    columns = huge(np.empty(2 * len(ends) + count * windows * GROUP * degree, np.uint16))
    most = count * (n // GROUP + windows)
    rows, lengths, stops = (
        np.empty(most * GROUP, np.uint32),
        np.empty(most, np.uint32),
        np.empty(count, np.int64),
    )
    slots, ranks = np.empty(n + 1, np.uint32), np.empty(degree + 1, np.int64)
    group = filled = 0
    for strip in range(count):
        for v in range(n + 1):
            slots[v] = 0
        _visit(ends, tiles, strip * width, width, slots, columns[:0])
        own, start = columns[filled:], filled
        for window in range(windows):
            size = _sort(slots, window * WINDOW, min(n, (window + 1) * WINDOW), ranks, rows[group * GROUP :])
            for _ in range(-(-size // GROUP)):
                lengths[group] = length = slots[rows[group * GROUP]]
                for i in range(GROUP * length):
                    columns[Index(filled + i)] = width
                for i in range(GROUP):
                    slots[rows[group * GROUP + i]] = filled - start + i
                group, filled = group + 1, filled + GROUP * length
        _visit(ends, tiles, strip * width, width, slots, own)
        stops[strip] = group
    return columns[:filled], rows, lengths, stops


@kernel
def _visit(ends: Array, tiles: Array, first: int, width: int, slots: Array, out: Array) -> None:
    """Count each row's entries in the strip from column `first`; or, given room, write them at its slot."""
    start = 0
    for tile in range(len(tiles)):
        for side in range(2):
            own, offset = slots[tiles[tile, side] :], tiles[tile, 1 - side] - first
            if 0 <= offset < width:
                for e in range(start, tiles[tile, 2]):
                    u = ends[Index(e), side]
                    if out.size:
                        out[own[u]] = offset + ends[Index(e), 1 - side]
                    own[u] += GROUP if out.size else 1
        start = tiles[tile, 2]


@kernel
def _sort(lengths: Array, start: int, stop: int, ranks: Array, out: Array) -> int:
    """Write the rows from `start` to `stop` that are not empty, longest first. Returns how many they are."""
    longest = size = 0
    for v in range(start, stop):
        longest = max(longest, lengths[Index(v)])
    for length in range(longest + 1):
        ranks[length] = 0
    for v in range(start, stop):
        ranks[lengths[Index(v)]] += 1
    for length in range(longest, 0, -1):
        ranks[length], size = size, size + ranks[length]
    ranks[0] = size
    for v in range(start, stop):
        out[Index(ranks[lengths[Index(v)]])] = v
        ranks[lengths[Index(v)]] += 1
    for i in range(size, size + -size % GROUP):
        out[i] = lengths.size - 1
    return size


@kernel
def lane_sums(strips: Strips, width: int, x: Array) -> Array:
    """As `products.lane_sums`, for one or two columns."""
    sums = np.zeros((len(x) + 1, x.shape[1]), np.int32)
    if x.shape[1] == 1:
        _add_strips(strips, width, simd.flat(x), sums, simd.lane_numbers(1))
    else:
        _add_strips(strips, width, simd.flat(x), sums, simd.lane_numbers(2))
    return sums[:-1]


@kernel
def _add_strips(strips: Strips, width: int, x: Array, sums: Array, like: Lanes) -> None:
    (columns, rows, lengths, stops), lanes = strips, simd.lane_count(like)
    near, totals = np.zeros((width + 1) * lanes, np.int32), simd.scratch(GROUP, 2)
    start = place = 0
    for strip in range(stops.size):
        part = x[strip * width * lanes :]
        for i in range(min(part.size, width * lanes)):
            near[i] = part[i]
        for group in range(start, stops[strip]):
            for i in range(GROUP):
                simd.store(totals, i * lanes, like & 0)
            for _ in range(lengths[Index(group)]):
                simd.prefetch(columns, place + 1024)
                for i in range(GROUP):
                    _add(totals, i * lanes, simd.load(near, columns[Index(place + i)] * lanes, like))
                place += GROUP
            for i in range(GROUP):
                _add(sums, rows[Index(group * GROUP + i)] * lanes, simd.load(totals, i * lanes, like))
        start = stops[strip]


@inline_kernel
def _add(array: Array, index: int, x: Lanes) -> None:
    simd.store(array, index, simd.load(array, index, x) + x)
