"""From scores to labels."""

import numpy as np

from planted.arrays import Array, Floats, Labels
from planted.kernels import simd
from planted.kernels.compiler import kernel
from planted.kernels.random import load, next_uniform, save
from planted.kernels.vectors import add_multiple


@kernel
def mark_largest(scores: Array, count: int, state: Array, labels: Labels) -> None:
    """Give label 0 to the `count` largest scores, ties broken uniformly at random, and 1 to the rest.

    It bisects for a cut: counting runs in vector lanes, which sorting and quickselect do not.
    """
    number = scores.dtype.type
    low, high = _extent(scores, number(-np.inf), number(np.inf))
    above = 0  # how many exceed `high`; the count-th largest score stays in [low, high]
    steps = 0
    while low < high:
        middle = number(low / 2 + high / 2)
        middle = middle if middle < high else low
        exceed = np.int32(0)
        for v in range(scores.size):
            exceed = np.int32(exceed + np.int32(scores[v] > middle))
        if exceed <= count:
            high, above = middle, int(exceed)
            if above == count:
                break
        else:
            low = np.nextafter(middle, high)
        steps += 1
        if steps % 16 == 0:  # a tie would take every bit to find
            low, high = _extent(scores, low, high)
    for v in range(scores.size):
        labels[v] = scores[v] <= high
    if above < count:
        tied, held = 0, load(state)
        for v in range(scores.size):
            tied += scores[v] == high
        for v in range(scores.size):
            if scores[v] == high:
                uniform, held = next_uniform(held)
                if uniform * tied < count - above:
                    labels[v] = 0
                    above += 1
                tied -= 1
        save(held, state)


@kernel
def _extent(scores: Array, low: float, high: float) -> tuple[float, float]:
    """The least and greatest of the scores in [low, high]."""
    lows, highs = simd.splat(high, 16), simd.splat(low, 16)
    for v in range(0, scores.size - 15, 16):
        part = simd.load(scores, v, 16)
        lows = simd.where((part >= low) & (part < lows), part, lows)
        highs = simd.where((part <= high) & (highs < part), part, highs)
    least, greatest = simd.least(lows), simd.greatest(highs)
    for score in scores[scores.size - scores.size % 16 :]:
        least = min(least, score if score >= low else high)
        greatest = max(greatest, score if score <= high else low)
    return least, greatest


@kernel
def mark_best(scores: Array, state: Array, labels: Labels) -> None:
    """Give vertex v the r of highest scores[r, v], ties broken uniformly at random."""
    highest, ties = scores[0].copy(), np.ones(labels.size, np.int8)
    labels[:] = 0
    for r in range(1, len(scores)):
        score, tied = scores[r], False
        for v in range(labels.size):
            labels[v] = r if score[v] > highest[v] else labels[v]
            ties[v] = 1 if score[v] > highest[v] else ties[v] + (score[v] == highest[v])
            tied |= score[v] == highest[v]
            highest[v] = max(highest[v], score[v])
        if tied:
            held = load(state)
            for v in range(labels.size):
                if ties[v] > 1 and score[v] == highest[v]:
                    uniform, held = next_uniform(held)
                    labels[v] = r if uniform * ties[v] < 1 else labels[v]
            save(held, state)


@kernel
def round_combinations(
    vectors: Array, coefficients: Floats, threshold: Floats, planted: int, state: Array
) -> Labels:
    """A labelling for each c, from the scores Σ_m coefficients[c, m, i]·vectors[m] − threshold[i].

    With one score, community 0 is the `planted` largest or, if that is 0, the positive ones.
    """
    n, width = vectors.shape[1], threshold.size
    candidates = np.empty((len(coefficients), n), np.int8)
    scores = np.zeros((max(width, 2), n), np.float32)
    for c in range(len(coefficients)):
        labels = candidates[c]
        for i in range(width):
            score = scores[i]
            score[:] = -threshold[i]
            for m in range(len(vectors)):
                add_multiple(score, coefficients[c, m, i], vectors[m])
        if planted:
            mark_largest(scores[0], planted, state, labels)
        else:
            mark_best(scores, state, labels)
    return candidates


@kernel
def classify(scores: Floats, planted: int, state: Array) -> Labels:
    """The `planted` vertices of highest scores[0] − scores[1] or, if that is 0, each vertex's best r.

    Ties are broken at random. Scores that differ by rounding alone are ties.
    """
    labels, rounded = (
        np.empty(scores.shape[1], np.int8),
        np.zeros((1 if planted else len(scores), scores.shape[1])),
    )
    for r in range(max(len(rounded) - 1, 1)):
        out, own, last = rounded[r], scores[r], scores[-1]
        for v in range(out.size):
            out[v] = np.rint((own[v] - last[v]) * 2.0**30)
    if planted:
        mark_largest(rounded[0], planted, state, labels)
    else:
        mark_best(rounded, state, labels)
    return labels
