"""Sampling a block model straight into either layout."""

import math

import numpy as np

from planted.arrays import Array, Floats, Labels
from planted.kernels.compiler import inline_kernel, kernel
from planted.kernels.layout import Layout, dense_layout, sparse_layout
from planted.kernels.random import State, Word, fill_exponential, load, next_uniform, next_word, save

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
    draws, used = np.empty(BATCH), BATCH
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
                            state, draws, used, rows, columns, row == column and r == s, 1 / rate, cut,
                            first, filled_first, second, filled_second,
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
    """Each vertex's offset in its tile, grouped by tile and then by community, and where each group starts."""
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
    return np.empty(2 * int(mean + 10 * math.sqrt(mean) + 64 + BATCH), np.uint16)


@kernel
def _sample_block(
    state: Array, draws: Floats, used: int, rows: Array, columns: Array, triangle: bool, mean_gap: float,
    cut: float, first: Array, filled_first: int, second: Array, filled_second: int,
) -> tuple[int, int, int]:  # fmt: skip
    """Walk the block along its wrapped diagonals, so that neighbouring pairs share no vertex.

    That spares products a wait on memory, and the first m(m−1)/2 places off the main diagonal are each
    pair of a triangle once.
    """
    long, short = (rows, columns) if rows.size >= columns.size else (columns, rows)
    long_shift, short_shift = (Word(0), Word(16)) if rows.size >= columns.size else (Word(16), Word(0))
    height, width = long.size, short.size
    place = width - 1 if triangle else -1
    stop = width + width * (width - 1) // 2 if triangle else height * width
    first_pairs, second_pairs = first.view(np.uint32), second.view(np.uint32)
    per_width = 1 / width
    while True:
        if used == BATCH:
            fill_exponential(state, draws)
            used = 0
        if filled_first + BATCH > first_pairs.size or filled_second + BATCH > second_pairs.size:
            raise OverflowError("a graph has ten standard deviations more pairs than expected")
        for i in range(used, BATCH):
            gap = min(draws[Word(i)] * mean_gap, 2.0**40)
            place += int(gap) + 1
            if place >= stop:
                return filled_first, filled_second, i + 1
            diagonal = int((place + 0.5) * per_width)
            j = place - diagonal * width
            wrapped = min(Word(j + diagonal), Word(j + diagonal - height))
            pair = (Word(long[wrapped]) << long_shift) | (Word(short[Word(j)]) << short_shift)
            first_pairs[Word(filled_first)] = second_pairs[Word(filled_second)] = pair
            is_present = gap - np.floor(gap) < cut
            filled_first += is_present
            filled_second += not is_present
        used = BATCH


@kernel
def sample_dense(
    state: Array, labels: Labels, P: Floats, alpha: float, censored: bool
) -> tuple[Layout, Layout]:
    """Reveal each pair with chance α, as present with chance P[r, s]: 64 pairs at a time."""
    n, k = labels.size, len(P)
    words = (n + 63) // 64
    present = np.zeros((words, 64 * words), np.uint64)
    absent = np.zeros((words, 64 * words) if censored else (0, 0), np.uint64)
    digits = np.empty((k + 1, 64), np.uint64)  # of P for a row of each community, and last of α
    certain = np.empty(k + 1, np.uint64)
    held = load(state)
    for word in range(words):
        digits[:], certain[:] = 0, 0
        for s in range(k):
            lanes = Word(0)
            for v in range(64 * word, min(n, 64 * word + 64)):
                lanes |= Word(labels[v] == s) << Word(v & 63)
            for r in range(k + 1):
                certain[r] |= _write_digits(P[r, s] if r < k else alpha, lanes, digits[r])
        for v in range(64 * word, n):
            revealed = (Word(1) << Word(v & 63)) - Word(1) if v >> 6 == word else ~Word(0)
            if alpha < 1:
                revealed, held = _below(held, digits, k, revealed)
            r = labels[v]
            edges, held = _below(held, digits, r, revealed & ~certain[r])
            edges |= revealed & certain[r]
            present[word, v] = edges
            if censored:
                absent[word, v] = revealed & ~edges
    save(held, state)
    _mirror(present)
    _mirror(absent)
    return dense_layout(present), dense_layout(absent)


@inline_kernel
def _write_digits(chance: float, lanes: Word, digits: Array) -> Word:
    """Put the binary digits of a chance below 1 in those lanes; return the lanes instead if it is 1."""
    if chance == 1:
        return lanes
    fraction = Word(chance * 2.0**64)
    for place in range(64):
        digits[place] |= lanes * ((fraction >> Word(63 - place)) & Word(1))
    return Word(0)


@inline_kernel
def _below(held: State, digits: Array, row: int, lanes: Word) -> tuple[Word, State]:
    """The lanes whose uniform number is below their chance: draw its digits until each lane's differ."""
    below = Word(0)
    for start in range(0, 64, 8):  # eight at a time, which settles most words without a mispredicted branch
        for place in range(8):
            differs, held = next_word(held)
            below |= lanes & differs & digits[Word(row), start + place]
            lanes &= ~differs
        if not lanes:
            break
    return below, held


@kernel
def _mirror(bits: Array) -> None:
    """Add to a lower triangle its transpose, in blocks of 64×64 whose quarters are swapped recursively."""
    block = np.empty(64, np.uint64)
    for word in range(len(bits)):
        for other in range(word, len(bits)):
            source, target = bits[word, 64 * other :], bits[other, 64 * word :]
            for i in range(64):
                block[i] = source[i]
            mask = Word(0xFFFFFFFF)
            for level in range(6):
                half = 32 >> level
                for start in range(0, 64, 2 * half):
                    for i in range(half):
                        top, bottom = Word(start + i), Word(start + i + half)
                        swap = ((block[top] >> Word(half)) ^ block[bottom]) & mask
                        block[top] ^= swap << Word(half)
                        block[bottom] ^= swap
                mask ^= mask << Word(half >> 1)
            for i in range(64):
                target[i] |= block[i]
