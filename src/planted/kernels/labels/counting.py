"""The likelihood of many labellings at once, from the numbers of pairs between their communities."""

import numpy as np

from planted.arrays import Array, Floats, Labels, Layout
from planted.kernels import simd
from planted.kernels.compiler import inline_kernel, kernel
from planted.kernels.memory import huge
from planted.kernels.spectra.products import profiles

SETS = 16  # counted in one pass, each as one bit of a vertex's membership
STRETCH = 1024


@kernel
def _pairs_within(layout: Layout, members: Array, places: Array, counts: Array) -> None:
    """counts[places[j]] += the pairs whose ends both have bit j in `members`."""
    ends, tiles, bits = layout
    if bits.size:
        for j in range(places.size):
            counts[places[j]] += _dense_pairs_within(bits, members, j)
    both, start = np.empty(STRETCH, np.uint16), 0
    for tile in range(len(tiles)):
        rows, columns = members[tiles[tile, 0] :], members[tiles[tile, 1] :]
        while start < tiles[tile, 2]:
            pairs = ends[start : min(start + STRETCH, tiles[tile, 2])]
            for e in range(len(pairs)):
                both[e] = rows[pairs[e, 0]] & columns[pairs[e, 1]]
            both[len(pairs) : len(pairs) + -len(pairs) % 32] = 0
            for j in range(places.size):
                found = simd.splat(np.uint16(0), 32)
                for e in range(0, len(pairs), 32):
                    found += (simd.load(both, e, 32) >> j) & 1
                counts[places[j]] += simd.total(found)
            start += len(pairs)


@inline_kernel
def _dense_pairs_within(bits: Array, members: Array, j: int) -> int:
    rows, ends = bits.shape[1], np.int64(0)
    inside, numbers = np.empty(rows, np.uint32), simd.recast(simd.lane_numbers(32), np.uint32)
    for v in range(rows):
        inside[v] = -((members[v] >> j) & 1)
    for word in range(len(bits)):
        own = simd.load(inside, 32 * word, 32)
        columns = np.uint32(simd.total((own & 1) << numbers))
        diagonal = simd.count_ones(simd.load(bits, word * rows + 32 * word, 32) & own & columns)
        below = diagonal & 0
        for v in range(32 * word + 32, rows, 32):
            below += simd.count_ones(
                simd.load(bits, word * rows + v, 32) & simd.load(inside, v, 32) & columns
            )
        ends += np.int64(simd.total(diagonal + below + below))
    return int(ends // 2)


@kernel
def _block_counts(layout: Layout, degrees: Array, candidates: Labels, k: int) -> Array:
    """counts[c, r, s], for s ≤ r: the pairs between communities r and s under labelling c.

    They follow from the pairs within each union of one or two communities, and the last one's from degrees.
    """
    n, counts = degrees.size, np.zeros((len(candidates), k, k), np.int64)
    members, places = np.zeros(n + 32, np.uint16), np.empty(SETS, np.int64)
    sets, left = 0, len(candidates) * k * (k - 1) // 2
    for c in range(len(candidates)):
        labels = candidates[c]
        for r in range(k - 1):
            for s in range(r + 1):
                first, second, bit = np.int8(r), np.int8(s), np.uint16(1 << sets)
                for v in range(n):
                    members[v] |= bit if (labels[v] == first) | (labels[v] == second) else np.uint16(0)
                places[sets] = (c * k + r) * k + s
                sets, left = sets + 1, left - 1
                if sets == SETS or not left:
                    _pairs_within(layout, members, places[:sets], simd.flat(counts))
                    members[:], sets = 0, 0
    ends = 0
    for v in range(n):
        ends += degrees[v]
    for c in range(len(candidates)):
        labels, block = candidates[c], counts[c]
        for r in range(k - 1):
            for s in range(r):
                block[r, s] -= block[r, r] + block[s, s]
        block[k - 1, k - 1] = ends // 2
        for r in range(k - 1):
            volume = 0
            for v in range(n):
                volume += degrees[v] * (labels[v] == np.int8(r))
            block[k - 1, r] = volume - block[r, r]
            for s in range(k - 1):
                block[k - 1, r] -= block[max(r, s), min(r, s)]
            for s in range(r, k):
                block[k - 1, k - 1] -= block[s, r]
    return counts


@kernel
def log_likelihoods(
    layouts: tuple[Layout, Layout],
    degrees: tuple[Array, Array],
    weights: Floats,
    prior: Floats,
    candidates: Labels,
) -> Floats:
    """Each labelling's Σ weights[kind, r, s] over present, absent and all pairs, plus Σ prior[r]."""
    k = prior.size
    values, sizes = np.zeros(len(candidates)), np.empty(k)
    for kind in range(2):
        if layouts[kind][0].size or layouts[kind][2].size:
            counts = _block_counts(layouts[kind], degrees[kind], candidates, k)
            for c in range(len(candidates)):
                for r in range(k):
                    for s in range(r + 1):
                        values[c] += weights[kind, r, s] * counts[c, r, s]
    for c in range(len(candidates)):
        labels = candidates[c]
        for r in range(k):
            sizes[r] = _size(labels, r)
            values[c] += prior[r] * sizes[r] + weights[2, r, r] * sizes[r] * (sizes[r] - 1) / 2
            for s in range(r):
                values[c] += weights[2, r, s] * sizes[r] * sizes[s]
    return values


@kernel
def vertex_scores(
    layouts: tuple[Layout, Layout],
    degrees: tuple[Array, Array],
    weights: Floats,
    prior: Floats,
    labels: Labels,
) -> Floats:
    """scores[r, v]: what v would add to that sum in community r, given the other labels."""
    k, n = prior.size, labels.size
    counts, scores = profiles(layouts, degrees, labels, k), huge(np.empty((k, n)))
    for r in range(k):
        score = scores[r]
        score[:] = prior[r]
        for s in range(k):
            present, absent, pair = weights[0, r, s], weights[1, r, s], weights[2, r, s]
            if present or absent or pair:
                presents, absents, size = counts[0, s], counts[1, s], _size(labels, s)
                for v in range(n):
                    score[v] += present * presents[v] + absent * absents[v] + pair * (size - (labels[v] == s))
    return scores


@inline_kernel
def _size(labels: Labels, r: int) -> int:
    size = np.int32(0)
    for v in range(labels.size):
        size = np.int32(size + np.int32(labels[v] == np.int8(r)))
    return int(size)
