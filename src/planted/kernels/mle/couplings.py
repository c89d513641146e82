"""Products with a matrix whose entry depends on a pair's status and on the sides of its two vertices.

The entry of u on side r and v on side s is table[2, r, s], plus table[0, r, s] if the pair is present or
table[1, r, s] if it is absent. The vectors are integers, so every sum over the graph is exact.
"""

import numpy as np

from planted.arrays import Array, Counts, Floats, Labels, Layout
from planted.kernels.compiler import kernel
from planted.kernels.spectra.products import lane_sums


@kernel
def add_pairs(layouts: tuple[Layout, Layout], table: Floats, sides: Labels, x: Array, out: Floats) -> None:
    """out += the product with x, less table[2]'s part. `sides` and `out` are flat, with x's entries."""
    odd = True  # then the signed vector serves both sides in one pass
    for kind in range(2):
        odd &= table[kind, 0, 0] == -table[kind, 0, 1] and table[kind, 1, 0] == -table[kind, 1, 1]
    masked, entries = np.empty(x.size, np.int32), x.reshape(-1)
    for s in range(1 if odd else 2):
        first, second = np.int32(1 - s), np.int32(-1 if odd else s)
        for i in range(masked.size):
            masked[i] = entries[i] * (second if sides[i] else first)
        for kind in range(2):
            inner, outer = table[kind, 0, s], table[kind, 1, s]
            if inner or outer:
                sums = lane_sums(layouts[kind], masked.reshape(x.shape)).reshape(-1)
                for i in range(out.size):
                    out[i] += (outer if sides[i] else inner) * sums[i]


@kernel
def product(
    layouts: tuple[Layout, Layout], table: Floats, labels: Labels, vertices: Counts, x: Floats, grain: float
) -> Floats:
    """The product among `vertices`. It first rounds x, in place, to multiples of 1/grain."""
    whole, totals, out = np.zeros((labels.size, 1), np.int32), np.zeros(2), np.zeros(labels.size)
    for i, v in enumerate(vertices):
        whole[v, 0] = np.rint(x[i] * grain)
        x[i] = whole[v, 0] * (1 / grain)
    for v in range(labels.size):
        totals[labels[v] & 1] += whole[v, 0]
    add_pairs(layouts, table, labels, whole, out)
    shifts, among = table[2, :, 0] * totals[0] + table[2, :, 1] * totals[1], np.empty(vertices.size)
    for i, v in enumerate(vertices):
        among[i] = (out[v] + shifts[labels[v] & 1]) * (1 / grain)
    return among


@kernel
def side_sums(table: Floats, counts: Floats, vertices: Counts, first: int) -> Floats:
    """sums[s, i]: the product with the indicator of side s among `vertices`, of which `first` are on side 0.

    counts[kind, s, v] are the pairs of v with those vertices.
    """
    sums, sizes = np.empty((2, vertices.size)), (first, vertices.size - first)
    for s in range(2):
        for r in range(2):
            present, absent, shift = table[0, r, s], table[1, r, s], table[2, r, s] * sizes[s]
            for i in range(r * first, first + r * sizes[1]):
                v = np.uint64(vertices[i])
                sums[s, i] = present * counts[0, s, v] + absent * counts[1, s, v] + shift
    return sums


@kernel
def centred(couplings: Floats, counts: Floats, vertices: Counts, first: int) -> tuple[Floats, Floats]:
    """Split couplings[status, r, s] among `vertices` into a table whose blocks sum to 0, and block means."""
    table, sizes = np.zeros((3, 2, 2)), (first, vertices.size - first)
    means = np.empty((2, 2))
    for r in range(2):
        for s in range(2):
            for kind in range(2):
                pairs = 0.0
                for i in range(r * first, first + r * sizes[1]):
                    pairs += counts[kind, s, np.uint64(vertices[i])]
                table[kind, r, s] = couplings[kind, r, s] - couplings[2, r, s]
                table[2, r, s] -= table[kind, r, s] * pairs / max(sizes[r] * sizes[s], 1)
            means[r, s] = couplings[2, r, s] - table[2, r, s]
    return table, means
