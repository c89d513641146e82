"""The observed pairs as the rows of a CSR matrix, in which each entry has a kind: see `Observations`."""

import numpy as np

from planted.arrays import Array
from planted.kernels.compiler import kernel


@kernel
def renumbered(indptr: Array, indices: Array, kinds: Array, order: Array) -> tuple[Array, Array, Array]:
    """The sorted rows in which vertex i is order[i]. No pair may join a vertex of `order` to another."""
    place, starts = np.empty(indptr.size, np.int32), np.zeros(order.size + 1, np.int64)
    for i in range(order.size):
        place[order[i]] = i
        starts[i + 1] = starts[i] + indptr[order[i] + 1] - indptr[order[i]]
    slot, ends, new_kinds = starts.copy(), np.empty(starts[-1], np.int32), np.zeros(starts[-1], np.int16)
    for i in range(order.size):  # transposing a symmetric matrix sorts its rows
        for e in range(indptr[order[i]], indptr[order[i] + 1]):
            row = place[indices[e]]
            ends[slot[row]] = i
            if kinds[e]:
                new_kinds[slot[row]] = kinds[e]
            slot[row] += 1
    return starts, ends, new_kinds


@kernel
def pair_numbers(indptr: Array, indices: Array) -> tuple[Array, Array]:
    """Where each sorted row passes the diagonal, and for each entry a number that its mirror image shares."""
    middles, numbers = np.empty(indptr.size - 1, np.int64), np.empty(indices.size, np.int32)
    slot, count = np.empty_like(middles), 0
    for v in range(middles.size):
        e = indptr[v]
        while e < indptr[v + 1] and indices[e] < v:
            numbers[e] = numbers[slot[indices[e]]] = count
            slot[indices[e]] += 1
            e, count = e + 1, count + 1
        middles[v] = slot[v] = e
    return middles, numbers


@kernel
def profiles(indptr: Array, indices: Array, kinds: Array, weights: Array, labels: Array, out: Array) -> None:
    """Add to out[v, r] the weights of v's pairs with community r, for as many vertices as `out` has."""
    for v in range(len(out)):
        for e in range(indptr[v], indptr[v + 1]):
            for layer in range(out.shape[2]):
                out[v, labels[indices[e]], layer] += weights[kinds[e], layer]
