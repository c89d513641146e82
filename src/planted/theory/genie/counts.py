"""The exact law of a vertex's numbers of present, absent and censored pairs into one community."""

import math

import numpy as np

from planted.arrays import Counts, Floats
from planted.theory.pairs import log_chances

MAX_ATOMS = 2**20  # beyond this the lattice is far finer than its spread, and is thinned evenly


def trinomial(pairs: int, chances: Floats, neglect: float) -> tuple[Counts, Floats]:
    """The outcomes (3, atoms) and their probabilities, without tails of mass `neglect`.

    A trinomial is three Poisson counts given their total. Their ratios need no factorial of `pairs`,
    so the law is as accurate for 10¹⁵ pairs as for ten.

    >>> counts, masses = trinomial(2, np.array([0.25, 0.75, 0.0]), 1e-9)
    >>> counts[0].tolist(), (16 * masses).round(9).tolist()
    ([0, 1, 2], [9.0, 6.0, 1.0])
    """
    depth = -math.log(neglect)
    order = np.argsort(chances, kind="stable").tolist()
    (low0, logs0), (low1, logs1), (low2, logs2) = (_poisson(pairs, float(chances[s]), depth) for s in order)
    stride = 1
    while -(-len(logs0) // stride) * (len(logs1) // stride) > MAX_ATOMS:
        stride *= 2
    first, second = np.arange(0, len(logs0), stride), np.arange(0, len(logs1), stride)
    rest = pairs - low0 - low1 - low2 - first[:, None] - second
    logs = logs0[::stride, None] + logs1[::stride] + np.append(logs2, -np.inf)[np.clip(rest, -1, len(logs2))]
    kept = logs > logs.max() - depth - 3
    i, j = kept.nonzero()
    counts = np.empty((3, len(i)), dtype=np.int64)
    counts[order[0]], counts[order[1]], counts[order[2]] = (
        low0 + first[i],
        low1 + second[j],
        low2 + rest[kept],
    )
    masses = np.exp(logs[kept] - logs.max())
    return counts, masses / masses.sum()


def reweighted(counts: Counts, masses: Floats, listed: Floats, chances: Floats) -> Floats:
    """The probabilities under `chances` of outcomes whose probabilities under `listed` are `masses`."""
    return np.asarray(masses * np.exp((log_chances(chances) - log_chances(listed)) @ counts))


def _poisson(pairs: int, chance: float, depth: float) -> tuple[int, Floats]:
    """The least count worth keeping (by Bernstein), and unnormalised Poisson log-probabilities from it."""
    mean = pairs * chance
    if mean == 0:
        return 0, np.zeros(1)
    reach = depth / 3 + math.sqrt(depth**2 / 9 + 2 * depth * mean * max(1 - chance, 0))
    low, high = max(math.floor(mean - reach), 0), min(math.ceil(mean + reach), pairs)
    return low, np.append(0, np.log(mean / np.arange(low + 1, high + 1)).cumsum())
