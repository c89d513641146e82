"""The likelihood of many labellings at once, from the numbers of pairs between their communities."""

import numpy as np

from planted.arrays import Array, Floats, Labels
from planted.kernels.compiler import kernel
from planted.kernels.layout import Layout
from planted.kernels.products import neighbour_sums
from planted.kernels.vectors import largest


@kernel
def block_counts(layout: Layout, degrees: Array, candidates: Labels, k: int) -> Array:
    """counts[c, r, s]: the ordered pairs from community r to s under labelling c.

    Indicators of communities share a product as fields of a 64-bit integer, each as wide as the largest
    degree. The last community's counts follow from the degrees.
    """
    n, width = degrees.size, 1
    counts = np.zeros((len(candidates), k, k), np.int64)
    most = largest(degrees)
    if most == 0:
        return counts
    while most >> width:
        width += 1
    fields, total = 64 // width, len(candidates) * (k - 1)
    packed, sums = np.empty(n, np.int64), np.empty(n, np.int64)
    for start in range(0, total, fields):
        packed[:] = 0
        for field in range(min(fields, total - start)):
            c, s = divmod(start + field, k - 1)
            labels, bit = candidates[c], 1 << (width * field)
            for v in range(n):
                packed[v] |= bit if labels[v] == s else 0
        neighbour_sums(layout, packed, sums)
        for field in range(min(fields, total - start)):
            c, s = divmod(start + field, k - 1)
            for r in range(k - 1):
                counts[c, r, s] = _sum_over(candidates[c], r, sums, width * field, (1 << width) - 1)
    ends = _sum_over(np.zeros(n, np.int8), 0, degrees, 0, -1)
    for c in range(len(candidates)):
        counts[c, -1, -1] = ends
        for r in range(k - 1):
            volume = outward = _sum_over(candidates[c], r, degrees, 0, -1)
            for s in range(k - 1):
                outward -= counts[c, r, s]
            counts[c, r, -1] = counts[c, -1, r] = outward
            counts[c, -1, -1] -= volume + outward
    return counts


@kernel
def _sum_over(labels: Labels, r: int, values: Array, shift: int, mask: int) -> int:
    total = 0
    for v in range(labels.size):
        total += np.int64(np.uint64(values[v]) >> np.uint64(shift)) & (mask if labels[v] == r else 0)
    return total


@kernel
def log_likelihoods(
    layouts: tuple[Layout, Layout],
    degrees: tuple[Array, Array],
    weights: Floats,
    prior: Floats,
    candidates: Labels,
) -> Floats:
    """For each labelling, Σ weights[kind, r, s] over present, absent and all pairs, plus Σ prior[r] over vertices."""
    k = prior.size
    counts = (
        block_counts(layouts[0], degrees[0], candidates, k),
        block_counts(layouts[1], degrees[1], candidates, k),
    )
    values, sizes = np.zeros(len(candidates)), np.empty(k)
    for c in range(len(candidates)):
        labels = candidates[c]
        for r in range(k):
            size = np.int32(0)
            for v in range(labels.size):
                size = np.int32(size + np.int32(labels[v] == np.int8(r)))
            sizes[r] = size
            values[c] += prior[r] * size
            for s in range(r + 1):
                pairs = weights[0, r, s] * counts[0][c, r, s] + weights[1, r, s] * counts[1][c, r, s]
                pairs += weights[2, r, s] * sizes[r] * (sizes[s] - (r == s))
                values[c] += pairs / 2 if r == s else pairs
    return values
