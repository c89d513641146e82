"""The MLE's loops over sets of vertices to flip (docs/certificates.md)."""

import numpy as np

from planted.arrays import Counts, Floats, Labels
from planted.kernels.compiler import kernel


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
    effort: float,
    chosen: Counts,
) -> int:
    """Look for a set whose gain beats target[0], or ties with it and has a bonus above target[1].

    Returns its size, with its members in `chosen`; 0 if there is none; −1 if the effort ran out.
    It is fastest with the largest margins first.
    """
    size = margins.size
    depths = min(size, limits[2]) + 1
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
    while effort > 0:
        if fresh:  # reach[depth, u] bounds the gain of the sets whose next member is u
            later, partners = gain[depth], limits[2] - depth - 1
            for u in range(size - 1, v - 1, -1):
                reach[depth, u] = -np.inf
                if taken[sides[u]] < limits[sides[u]] and partners >= 0:
                    most = gains[depth, u] + min(help_total[u], partners * help_most[u])
                    reach[depth, u] = later + most
                    later += max(most, 0.0)
            effort -= size - v + 4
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
def potentials(
    couplings: Floats, margins: Floats, counts: Floats, vertices: Counts, r: int, partners: Counts
) -> Floats:
    """For vertices of side r: the most that their couplings to a set can give, less the margin.

    The set has at most partners[0] and partners[1] vertices on the two sides, and partners[2] in all.
    """
    out, left, values = -margins[vertices], np.empty((3, vertices.size)), couplings[:, r].copy()
    for s in range(3):
        left[s] = partners[s]
    while values.max() > 0:  # the strongest couplings first
        status, s = divmod(int(values.argmax()), 2)
        for i in range(vertices.size):
            v = np.uint64(vertices[i])
            others = counts[0, s, v] + counts[1, s, v] if status == 2 else 0.0
            taken = min(left[s, i], left[2, i], counts[status, s, v] - others)
            out[i] += values[status, s] * taken
            left[s, i] -= taken
            left[2, i] -= taken
        values[status, s] = 0
    return out
