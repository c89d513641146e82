"""A sweep of belief propagation, which also counts what the next estimate of the parameters needs.

Vertices take turns, so a pair needs room for one message: that of whichever end spoke last. A vertex that
would be sure of its community without any one of its pairs is *settled*. It sends no messages, and its
neighbours read its label. With a margin of 0 every vertex settles, and a sweep is a greedy climb.
"""

import math

import numpy as np

from planted.arrays import Array
from planted.kernels import simd
from planted.kernels.compiler import inline_kernel, vector_kernel
from planted.kernels.messages import planes

LAYERS = 3  # of a pair's weights: that it was observed, its present answers, its absent answers
LANES = 4  # the layers, padded to fill a vector
NEGLIGIBLE = 1e-7  # a chance below this is 0, so that a message among many communities is short
STRETCH = 16  # so many factors multiply without underflow

Arrays = tuple[Array, ...]


@vector_kernel
def sweep(
    rows: Arrays, law: Arrays, state: Arrays, sums: Arrays, margin: float, loyalty: float, odds: bool
) -> tuple[float, float]:
    """Update `state`, and add to `sums`. Returns the Bethe entropy, less Σ joint·factors·log(factors), and
    how far the beliefs moved in all.

    rows: indptr, middles, indices, kinds, pair numbers; weights[kind, layer]; each vertex's activity θ.
    law: the log prior; logs[layer, r, s]; factors[kind, r, s] = exp Σ weights·logs, scaled to at most 1;
        and rates[r, s], by which any two vertices have the factor exp(−θθ·rate), or with `odds` 1/(1 + rate).
    state: labels, which are k where unsettled; beliefs[v, r]; messages[pair, r].
    sums: counts[r, LANES·s + layer] of the pairs whose earlier end is settled; joint[kind, r, s] of the rest,
        yet to be multiplied by `factors`; and moments[:, r]: Σ ψ, Σ θψ, and then the k rows of Σ θ²ψψ.
    `loyalty` is added to the score of a vertex's present label.
    """
    indptr, middles, indices, kinds, numbers, weights, activity = rows
    prior, logs, factors, rates = law
    labels, beliefs, messages = state
    counts, joint, moments = sums
    n, k = beliefs.shape
    widest, loads = 0, np.empty((k, k))
    for r in range(k):
        for s in range(k):
            loads[r, s] = math.log1p(rates[r, s]) if odds else rates[r, s]
    crowd, load, score, belief, product = np.zeros(k), np.empty(k), np.empty(k), np.empty(k), np.empty(k)
    for v in range(n):
        widest = max(widest, indptr[v + 1] - indptr[v])
        _load(labels[v], loads, beliefs, v, rates, odds, load)
        for r in range(k):
            crowd[r] += activity[v] * load[r]
    tally = np.zeros((2, k + 1, LANES), np.float32)  # of the earlier neighbours, and of the later ones
    waiting, heard = np.empty(widest + 1, np.int64), np.empty((widest, k), np.float32)
    earliest, entropy, moved = tally.reshape(-1), 0.0, 0.0

    for v in range(n):
        for i in range(2 * (k + 1)):
            simd.store(tally, LANES * i, simd.splat(np.float32(0), LANES))
        unsettled = earlier = 0
        for side in range(2):
            earlier = unsettled
            first, last = (middles[v], indptr[v + 1]) if side else (indptr[v], middles[v])
            for e in range(np.uint64(first), np.uint64(last)):
                label = labels[np.uint32(indices[e])]
                at = LANES * (side * (k + 1) + label)
                simd.store(
                    tally, at, simd.load(tally, at, LANES) + simd.load(weights, LANES * kinds[e], LANES)
                )
                waiting[np.uint64(unsettled)] = e
                unsettled += label == k

        old, theta = labels[v], activity[v]
        _load(old, loads, beliefs, v, rates, odds, load)
        for r in range(k):
            crowd[r] -= theta * load[r]
            score[r], product[r] = prior[r] - theta * crowd[r] + (loyalty if r == old else 0.0), 1.0
        for s in range(k):
            if tally[0, s, 0] + tally[1, s, 0]:
                for layer in range(LAYERS):
                    weight = tally[0, s, layer] + tally[1, s, layer]
                    if weight:
                        for r in range(k):
                            score[r] += weight * logs[layer, s, r]
        for i in range(unsettled):
            kind, pair = kinds[waiting[i]], numbers[waiting[i]]
            for r in range(k):
                heard[i, r] = 0
            for s in range(k):
                chance = messages[pair, s]
                if chance:
                    for r in range(k):
                        heard[i, r] += chance * factors[kind, s, r]
            for r in range(k):
                product[r] *= heard[i, r]
            if i % STRETCH == STRETCH - 1 or i == unsettled - 1:
                for r in range(k):
                    score[r], product[r] = score[r] + math.log(product[r]), 1.0

        best, second = 0, -np.inf
        for r in range(1, k):
            second = max(second, min(score[r], score[best]))
            best = r if score[r] > score[best] else best
        settled = score[best] - second >= margin
        labels[v] = best if settled else k
        if margin:
            total = 0.0
            for r in range(k):
                belief[r] = planes.exp(np.float32(max(score[r] - score[best], -60.0)))
                total += belief[r]
            total = 1 / total
            for r in range(k):
                belief[r] *= total
                moved += abs(belief[r] - beliefs[v, r]) / 2
                beliefs[v, r] = belief[r]
            for r in range(0 if settled else k):
                entropy -= belief[r] * math.log(beliefs[v, r])
        else:
            moved += best != old
        _load(labels[v], loads, beliefs, v, rates, odds, load)
        for r in range(k):
            crowd[r] += theta * load[r]
            belief[r] = (r == best) * 1.0 if settled else belief[r]

        for r in range(k):
            if belief[r] > NEGLIGIBLE:
                moments[0, r] += belief[r]
                moments[1, r] += theta * belief[r]
                for s in range(k):
                    moments[2 + r, s] += theta * theta * belief[r] * belief[s]
                for i in range(LANES * k):
                    counts[r, i] += belief[r] * earliest[i]
        for i in range(earlier):
            kind, pair = kinds[waiting[i]], numbers[waiting[i]]
            for s in range(k):
                product[s] = 0
            for r in range(k):
                if belief[r] > NEGLIGIBLE:
                    share = belief[r] / heard[i, r]
                    entropy += belief[r] * math.log(heard[i, r])
                    for s in range(k):
                        joint[kind, r, s] += share * messages[pair, s]
                        product[s] += share * factors[kind, r, s]
            for s in range(k):
                if messages[pair, s]:
                    entropy += messages[pair, s] * product[s] * math.log(np.float32(product[s]))

        if not settled:
            i = 0
            for e in range(indptr[v], indptr[v + 1]):
                label, total = labels[indices[e]], 0.0
                for r in range(k):  # the belief without this pair's own evidence
                    product[r] = belief[r] / (heard[i, r] if label == k else factors[kinds[e], label, r])
                    total += product[r]
                total = 1 / total
                for r in range(k):
                    messages[numbers[e], r] = product[r] * total if product[r] * total > NEGLIGIBLE else 0.0
                i += label == k
    return entropy, moved


@inline_kernel
def _load(label: int, loads: Array, beliefs: Array, v: int, rates: Array, odds: bool, out: Array) -> None:
    """What vertex v takes from the score of each community at every other vertex, for θ = 1."""
    k = out.size
    if label < k:
        for r in range(k):
            out[r] = loads[label, r]
        return
    for r in range(k):
        out[r] = 0
    for s in range(k):
        if beliefs[v, s] > NEGLIGIBLE:
            for r in range(k):
                out[r] += beliefs[v, s] * rates[s, r]
    if odds:
        for r in range(k):
            out[r] = math.log1p(out[r])
