"""Sampling the pairs of a dense block model, 512 at a time, straight into bit matrices."""

import numpy as np

from planted.arrays import Array, Floats, Labels, Layout
from planted.kernels import simd
from planted.kernels.compiler import inline_kernel, kernel
from planted.kernels.random import fill_bernoulli, spawn
from planted.kernels.simd import Lanes
from planted.kernels.spectra.layout import dense_layout, no_bits


@kernel
def sample_dense(
    state: Array, labels: Labels, P: Floats, alpha: float, censored: bool, alpha_absent: float
) -> tuple[Layout, Layout]:
    """A pair is present with chance P[r, s], and revealed with chance α, or `alpha_absent` if it is absent.

    The triangle below the diagonal is drawn, a word of 32 columns at a time, and then mirrored.
    """
    n, k = labels.size, len(P)
    present, absent = no_bits(n), no_bits(n if censored else 0)
    members, sizes = np.empty((k, n), np.uint32), np.zeros(k, np.int64)
    states, drawn = spawn(state), np.empty(n + 16, np.uint32)
    columns, alphas = np.empty(k, np.uint32), np.empty(k)
    for word in range(len(present) - 1, -1, -1):
        start, edges = 32 * word, present[word]
        columns[:] = 0
        for v in range(start, min(n, start + 32)):
            members[labels[v], sizes[labels[v]]] = v
            sizes[labels[v]] += 1
            columns[labels[v]] |= 1 << (v - start)
        for r in range(k):
            rows = members[r, : sizes[r]]
            fill_bernoulli(states, P[r], columns, drawn, rows.size)
            for i in range(rows.size):
                edges[rows[i]] = drawn[i]
        for v in range(start, min(n, start + 32)):
            edges[v] &= (1 << (v - start)) - 1
        if censored:
            edges, others = edges[start:n], absent[word, start:n]
            alphas[:] = alpha_absent
            fill_bernoulli(states, alphas, columns, drawn, n - start)
            for i in range(edges.size):
                others[i] = drawn[i] & ~edges[i]
            for i in range(min(n - start, 32)):
                others[i] &= (1 << i) - 1
            if alpha != alpha_absent:
                alphas[:] = alpha
                fill_bernoulli(states, alphas, columns, drawn, n - start)
            for i in range(edges.size):
                edges[i] &= drawn[i]
    _mirror(present)
    _mirror(absent)
    return dense_layout(present), dense_layout(absent)


@kernel
def _mirror(bits: Array) -> None:
    """Add to a lower triangle its transpose, in blocks of 32×32 whose quarters are swapped recursively."""
    rows, numbers = bits.shape[1], simd.lane_numbers(32)
    for word in range(len(bits)):
        for other in range(word, len(bits)):
            block = simd.load(bits, word * rows + 32 * other, 32)
            block = _swap_quarters(block, simd.exchange(block, 16), numbers, 16, 0x0000FFFF)
            block = _swap_quarters(block, simd.exchange(block, 8), numbers, 8, 0x00FF00FF)
            block = _swap_quarters(block, simd.exchange(block, 4), numbers, 4, 0x0F0F0F0F)
            block = _swap_quarters(block, simd.exchange(block, 2), numbers, 2, 0x33333333)
            block = _swap_quarters(block, simd.exchange(block, 1), numbers, 1, 0x55555555)
            if other == word:
                block |= simd.load(bits, word * rows + 32 * word, 32)
            simd.store(bits, other * rows + 32 * word, block)


@inline_kernel
def _swap_quarters(block: Lanes, partners: Lanes, numbers: Lanes, half: int, low: int) -> Lanes:
    top, bottom = (block & low) | ((partners & low) << half), (block & ~low) | ((partners >> half) & low)
    return simd.where((numbers & half) == 0, top, bottom)
