"""The loops of the MLE's bound on how many vertices flip (docs/certificates.md)."""

import math

import numpy as np

from planted.arrays import Array, Counts, Floats
from planted.kernels.compiler import kernel, vector_kernel


@kernel
def close_boxes(
    ascending: tuple[Floats, Floats], means: Floats, floor: float, knots: Counts, balanced: bool, boxes: Array
) -> tuple[int, int]:
    """Close each box of counts k on which Σ_r (the k_r largest scores of side r) + ½kᵀ·means·k < floor.

    Box (i, j) has knots[i] ≤ k₀ < knots[i+1] and knots[j] ≤ k₁ < knots[j+1]. On it each side's own terms lie
    under a line, which leaves a function that is greatest at a corner. Returns the furthest open box.
    """
    counts, lines = np.zeros((2, knots.size, 2)), np.zeros((2, knots.size, 2))
    for r in range(2):
        scores = ascending[r]
        last = min(ascending[0].size, ascending[1].size) if balanced else scores.size
        own, total = np.zeros(last + 1), 0.0
        curvature = means[r, r] + (means[0, 1] if balanced else 0.0)
        for k in range(1, min(last + 1, knots[-1])):
            total += scores[scores.size - k]
            own[k] = total + 0.5 * curvature * k * k
        for i in range(boxes.shape[r]):
            low, high = knots[i], min(knots[i + 1] - 1, last)
            slope, above = (own[high] - own[low]) / max(high - low, 1), 0.0
            for k in range(low + 1, high):
                above = max(above, own[k] - own[low] - slope * (k - low))
            counts[r, i, 0], counts[r, i, 1] = low, high
            lines[r, i, 0], lines[r, i, 1] = own[low] + above, own[high] + above
    furthest, cross = (0, 0), 0.0 if balanced else means[0, 1]
    for i in range(boxes.shape[0]):
        for j in range(boxes.shape[1]):
            if boxes[i, j]:
                closed = True
                for a in range(2):
                    for b in range(2):
                        corner = lines[0, i, a] + lines[1, j, b] + cross * counts[0, i, a] * counts[1, j, b]
                        closed &= corner < floor or (balanced and a != b)
                boxes[i, j] = not closed
                if not closed and knots[i] + knots[j] > knots[furthest[0]] + knots[furthest[1]]:
                    furthest = i, j
    return furthest


@kernel
def reach(boxes: Array, knots: Counts, most: Counts) -> Counts:
    """The largest k₀, k₁ and k₀ + k₁ in the open boxes, given that k ≤ most."""
    limits = np.zeros(3, np.int64)
    for i in range(boxes.shape[0]):
        for j in range(boxes.shape[1]):
            if boxes[i, j]:
                first, second = min(knots[i + 1] - 1, most[0]), min(knots[j + 1] - 1, most[1])
                for place, count in enumerate((first, second, first + second)):
                    limits[place] = max(limits[place], count)
    return limits


@vector_kernel
def ascend(centre: Floats, slopes: Floats, steps: Floats, total: float) -> None:
    """centre ← clip(centre + steps·(slopes − ν), 0, 1), with ν such that it sums to about `total`."""
    low, high = np.inf, -np.inf
    for v in range(centre.size):
        low, high = min(low, slopes[v] - 1 / steps[v]), max(high, slopes[v] + 1 / steps[v])
    for _ in range(20):
        level, mass = (low + high) / 2, 0.0
        for v in range(centre.size):
            mass += min(max(centre[v] + steps[v] * (slopes[v] - level), 0.0), 1.0)
        low, high = (level, high) if mass > total else (low, level)
    for v in range(centre.size):
        centre[v] = min(max(centre[v] + steps[v] * (slopes[v] - high), 0.0), 1.0)


@vector_kernel
def soften(centre: Floats, fields: Floats, widths: Floats, total: float) -> None:
    """centre ← ½ + ½·z/√(z² + widths²) for z = fields − ν, with ν such that it sums to about `total`."""
    level, low, high = 0.0, -np.inf, np.inf
    for _ in range(40):
        mass, slope, width = 0.0, 1e-300, 0.0
        for v in range(centre.size):
            z = fields[v] - level
            inverse = 1 / math.sqrt(z * z + widths[v] ** 2)
            centre[v] = 0.5 + 0.5 * z * inverse
            mass, slope, width = (
                mass + centre[v],
                slope + 0.5 * widths[v] ** 2 * inverse**3,
                width + widths[v],
            )
        if abs(mass - total) <= 0.005 * min(total, centre.size - total):
            return
        low, high = (level, high) if mass > total else (low, level)
        reach = abs(level) + width / centre.size
        level += min(max((mass - total) / slope, -reach), reach)  # Newton's step, kept within bounds
        if not low < level < high:
            level = (low + high) / 2
