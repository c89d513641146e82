"""Sampling labels, and the pairs of a sparse block model by geometric gaps."""

import math

import numpy as np

from planted.arrays import Array, Floats, Labels, Layout
from planted.kernels import simd
from planted.kernels.compiler import kernel
from planted.kernels.memory import huge
from planted.kernels.random import WAYS, Word, fill_exponential, load, next_uniform, save, spawn
from planted.kernels.spectra.layout import sparse_layout

BATCH = 256  # exponentials drawn at a time


@kernel
def sample_labels(state: Array, n: int, planted: int, shares: Floats) -> Labels:
    """A uniform set of `planted` vertices as community 0 or, if that is 0, i.i.d. labels from `shares`."""
    labels = np.empty(n, np.int8)
    held = load(state)
    missing = planted
    for v in range(n):
        uniform, held = next_uniform(held)
        if planted:
            label = int(uniform * (n - v) >= missing)
            missing -= 1 - label
        else:
            label = 0
            for r in range(shares.size - 1):
                uniform -= shares[r]
                label += uniform >= 0
        labels[v] = label
    save(held, state)
    return labels


@kernel
def sample_sparse(
    state: Array, labels: Labels, kept: Floats, present: Floats, side: int
) -> tuple[Layout, Layout]:
    """Keep a pair of communities (r, s) with chance kept[r, s], as present with chance present[r, s] ≤ that.

    The gap to the next kept pair is the whole part of an exponential. The fractional part is independent
    of it, and decides between present and absent.
    """
    k = len(kept)
    members, starts = _members_by_tile(labels, k, side)
    across = (labels.size + side - 1) // side
    first, second = _room(starts, present), _room(starts, kept - present)
    tiles = np.empty((2, across * (across + 1) // 2, 3), np.int64)
    states, draws, used = spawn(state), np.empty(BATCH), BATCH
    places = np.empty((3, BATCH), np.uint32)
    tile = filled_first = filled_second = 0
    for row in range(across):
        for column in range(row + 1):
            for r in range(k):
                for s in range(r + 1 if row == column else k):
                    rows = members[starts[row * k + r] : starts[row * k + r + 1]]
                    columns = members[starts[column * k + s] : starts[column * k + s + 1]]
                    if kept[r, s] > 0 and rows.size and columns.size:
                        rate = -math.log1p(-kept[r, s])
                        cut = -math.log1p(-present[r, s]) / rate if present[r, s] < kept[r, s] else 1.0
                        filled_first, filled_second, used = _sample_block(
                            states, draws, used, places, rows, columns, row == column and r == s, 1 / rate,
                            cut, first, filled_first, second, filled_second,
                        )  # fmt: skip
            for kind, filled in enumerate((filled_first, filled_second)):
                tiles[kind, tile, 0], tiles[kind, tile, 1], tiles[kind, tile, 2] = (
                    row * side,
                    column * side,
                    filled,
                )
            tile += 1
    return (
        sparse_layout(first[: 2 * filled_first].reshape(-1, 2), tiles[0]),
        sparse_layout(second[: 2 * filled_second].reshape(-1, 2), tiles[1]),
    )


@kernel
def _members_by_tile(labels: Labels, k: int, side: int) -> tuple[Array, Array]:
    """Each vertex's offset in its tile, grouped by tile and then community, and where each group starts."""
    members = np.empty(labels.size + 1, np.uint16)
    starts = np.zeros((labels.size + side - 1) // side * k + 1, np.int64)
    filled = 0
    for group in range(starts.size - 1):
        part, r = labels[group // k * side :][:side], group % k
        for offset in range(part.size):
            members[Word(filled)] = offset
            filled += part[offset] == r
        starts[group + 1] = filled
    return members, starts


@kernel
def _room(starts: Array, chances: Floats) -> Array:
    """Space for ten standard deviations more pairs than expected."""
    k = len(chances)
    sizes = np.zeros(k)
    for group in range(starts.size - 1):
        sizes[group % k] += starts[group + 1] - starts[group]
    mean = 0.0
    for r in range(k):
        for s in range(k):
            mean += sizes[r] * sizes[s] * chances[r, s] / 2
    return huge(np.empty(2 * int(mean + 10 * math.sqrt(mean) + 64 + BATCH), np.uint16))


@kernel
def _sample_block(
    states: Array, draws: Floats, used: int, places: Array, rows: Array, columns: Array, triangle: bool,
    mean_gap: float, cut: float, first: Array, filled_first: int, second: Array, filled_second: int,
) -> tuple[int, int, int]:  # fmt: skip
    """Walk the block along its wrapped diagonals, so that neighbouring pairs share no vertex.

    That spares products a wait on memory, and the first m(m−1)/2 places off the main diagonal are each
    pair of a triangle once.
    """
    long, short = (rows, columns) if rows.size >= columns.size else (columns, rows)
    side = int(rows.size < columns.size)
    height, width = long.size, short.size
    place = float(width - 1 if triangle else -1)
    stop = float(width + width * (width - 1) // 2 if triangle else height * width)
    while place < stop:
        if used == BATCH:
            fill_exponential(states, draws)
            used = 0
        if 2 * (filled_first + BATCH) > first.size or 2 * (filled_second + BATCH) > second.size:
            raise OverflowError("a graph has ten standard deviations more pairs than expected")
        count, used, place = _walk(draws, used, mean_gap, cut, place, stop, height, width, places)
        if cut == 1:
            out, other = first[2 * filled_first + side :], first[2 * filled_first + 1 - side :]
            for i in range(count):
                out[2 * i], other[2 * i] = long[places[0, i]], short[places[1, i]]
            filled_first += count
            continue
        first_pairs, second_pairs = first.view(np.uint32), second.view(np.uint32)
        long_shift, short_shift = 16 * side & 31, 16 * (1 - side) & 31
        for i in range(count):
            pair = (long[places[0, i]] << long_shift) | (short[places[1, i]] << short_shift)
            first_pairs[Word(filled_first)] = second_pairs[Word(filled_second)] = pair
            filled_first += places[2, i]
            filled_second += places[2, i] ^ 1
    return filled_first, filled_second, used


@kernel
def _walk(
    draws: Floats, used: int, mean_gap: float, cut: float, place: float, stop: float, height: int, width: int,
    places: Array,
) -> tuple[int, int, float]:  # fmt: skip
    """Take gaps until `stop` or the last draw. `places` gets each pair's row, column and presence.

    Returns how many pairs that was, the draws now used, and the place reached. Places are whole floats.
    """
    count = 0
    while used < BATCH and place < stop:
        gaps = simd.load(draws, used, WAYS) * mean_gap
        gaps = simd.where(gaps < 2.0**40, gaps, 2.0**40)
        whole = simd.floor(gaps)
        steps = whole + 1.0
        steps += simd.slide(steps, 1)
        steps += simd.slide(steps, 2)
        steps += simd.slide(steps, 4)
        reached = steps + place
        place += simd.last(steps)
        diagonal = simd.floor((reached + 0.5) * (1 / width))
        column = reached - diagonal * width
        row = column + diagonal
        row = simd.where(row >= height, row - height, row)
        simd.store(places, count, simd.recast(simd.convert(row, np.int32), np.uint32))
        simd.store(places, BATCH + count, simd.recast(simd.convert(column, np.int32), np.uint32))
        simd.store(places, 2 * BATCH + count, simd.convert(gaps - whole < cut, np.uint32))
        count += WAYS if place < stop else simd.total(simd.convert(reached < stop, np.int32))
        used += WAYS
    return count, used, place
