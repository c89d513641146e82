"""The loop of the MLE's bound by sharing (docs/certificates.md)."""

from planted.arrays import Counts, Floats
from planted.kernels.compiler import kernel


@kernel
def level(
    first: Counts, second: Counts, couplings: Floats, costs: Floats, moved: Floats, sweeps: int
) -> None:
    """Split each coupling between its two vertices, so that their costs come out as even as they can.

    Half of couplings[e], plus moved[e], has been taken off first[e]'s cost, and the rest off second[e]'s.
    """
    for _ in range(sweeps):
        for e in range(couplings.size):
            u, v, half = first[e], second[e], couplings[e] / 2
            wanted = moved[e] + 0.75 * (costs[u] - costs[v])  # a half would level them, but converge slowly
            change = min(max(wanted, -half), half) - moved[e]
            costs[u] -= change
            costs[v] += change
            moved[e] += change
