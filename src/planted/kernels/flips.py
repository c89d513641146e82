"""The loops of the MLE's certificates, over sets of vertices to flip (docs/certificates.md)."""

import numpy as np

from planted.arrays import Array, Counts, Floats, Labels
from planted.kernels.compiler import kernel, vector_kernel


@kernel
def branch_and_bound(
    margins: Floats,
    couplings: Floats,
    bonus: Floats,
    sides: Labels,
    limits: Counts,
    balanced: bool,
    target: tuple[float, float],
    tie: float,
    budget: float,
    chosen: Counts,
) -> int:
    """Look for a set whose gain beats target[0], or ties with it and has a bonus above target[1].

    Returns its size, with its members in `chosen`; 0 if there is none; −1 if the budget ran out.
    It is fastest with the largest margins first.
    """
    size = margins.size
    depths = min(size, limits[0] + limits[1]) + 1
    gains, reach = np.empty((depths, size)), np.empty((depths, size))
    help_total, help_most, bonus_after = np.zeros(size), np.zeros(size), np.zeros(size + 1)
    for v in range(size - 1, -1, -1):
        gains[0, v] = -margins[v]
        bonus_after[v] = bonus_after[v + 1] + max(bonus[v], 0.0)
        for u in range(v + 1, size):
            help_total[v] += max(couplings[v, u], 0.0)
            help_most[v] = max(help_most[v], couplings[v, u])
    gain, extra, taken = np.zeros(depths), np.zeros(depths), np.zeros(2, np.int64)
    depth, v, fresh = 0, 0, True
    while budget > 0:
        if fresh:  # reach[depth, u] bounds the gain of the sets whose next member is u
            later, partners = gain[depth], limits[0] + limits[1] - depth - 1
            for u in range(size - 1, v - 1, -1):
                reach[depth, u] = -np.inf
                if taken[sides[u]] < limits[sides[u]]:
                    most = gains[depth, u] + min(help_total[u], partners * help_most[u])
                    reach[depth, u] = later + most
                    later += max(most, 0.0)
            budget -= size - v + 4
        while v < size and not _beats(reach[depth, v], extra[depth] + bonus_after[v], target, tie):
            v += 1
        fresh = v < size
        if fresh:
            chosen[depth] = v
            taken[sides[v]] += 1
            depth += 1
            gain[depth], extra[depth] = gain[depth - 1] + gains[depth - 1, v], extra[depth - 1] + bonus[v]
            if (taken[0] == taken[1] or not balanced) and _beats(gain[depth], extra[depth], target, tie):
                return depth
            for u in range(v + 1, size):
                gains[depth, u] = gains[depth - 1, u] + couplings[v, u]
        elif depth == 0:
            return 0
        else:
            depth -= 1
            v = chosen[depth]
            taken[sides[v]] -= 1
        v += 1
    return -1


@kernel
def _beats(gain: float, bonus: float, target: tuple[float, float], tie: float) -> bool:
    return gain > target[0] + tie or (gain >= target[0] - tie and bonus > target[1])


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
