"""An upper bound on the top eigenvalue of S·R·S, by Lanczos from a random start (docs/certificates.md).

R is a table of `kernels.couplings`, and S is diagonal. The start is four vectors treated as one, which needs
about a third of the steps for the same chance of error.
"""

import math

import numpy as np

from planted.arrays import Array, Floats, Labels, Layout
from planted.kernels.compiler import kernel, vector_kernel
from planted.kernels.mle.couplings import add_pairs
from planted.kernels.random import load, next_uniform
from planted.kernels.spectra.tridiagonal import eigenvalue

LANES = 4  # the chance of error is derived for this many
MAX_STEPS = 100
ROUNDING = 2.0**-46  # of one step in float64, relative to the norm of the terms that it adds up


@kernel
def eigenvalue_ceiling(
    layouts: tuple[Layout, Layout],
    table: Floats,
    labels: Labels,
    scale: Floats,
    max_degree: int,
    enough: float,
    excess: float,
    chance: float,
    state: Array,
) -> float:
    """A bound that is wrong with at most that chance: `enough`, or the top Ritz value times `excess`."""
    size = LANES * scale.size
    previous, current, following = np.zeros(size), np.zeros(size), np.empty(size)
    scales, inverses, rounded = np.empty(size), np.empty(size), np.empty((scale.size, LANES), np.int32)
    sides, held, square, largest = np.empty(size, np.int8), load(state), 1e-300, 0.0
    for i in range(size):
        scales[i], sides[i] = scale[i // LANES], labels[i // LANES]
        largest = max(largest, scales[i])
        inverses[i] = 1 / scales[i] if scales[i] else 0.0
        uniform, held = next_uniform(held)
        following[i] = uniform - 0.5 if scales[i] else 0.0
        square += following[i] ** 2
    # A section of the unit cube of codimension 4 has a volume of at most 4 (Ball), and a 4-ball has π²r⁴/2.
    overlap = (chance / (2 * math.pi**2)) ** 0.25 / math.sqrt(square)
    top = 2.0**31 / (max_degree + 1) - 1
    unit, error = _round(following, math.sqrt(square), scales, inverses, top, rounded.reshape(-1), current)
    overlap -= error
    alpha, beta, errors = np.zeros(MAX_STEPS), np.zeros(MAX_STEPS), np.zeros(MAX_STEPS)
    terms = np.abs(table[:2]).sum() * max_degree + np.abs(table[2]).sum() * labels.size
    bound, steps, rounding = enough, 0, ROUNDING * terms * largest**2
    while steps < MAX_STEPS:
        _block_part(table[2], labels, rounded, following)
        add_pairs(layouts, table, sides, rounded, following)
        a, b = _orthogonalise(following, unit, scales, current, previous, beta[steps - 1] if steps else 0.0)
        previous, current = current, previous
        unit, error = _round(following, b, scales, inverses, top, rounded.reshape(-1), current)
        alpha[steps], beta[steps], errors[steps] = a, b, b * error + rounding
        steps += 1
        bound = max(enough, excess * eigenvalue(alpha[:steps], beta[:steps], steps - 1))
        if _greatest_overlap(alpha, beta, errors, steps, bound) < overlap:
            return bound
    for _ in range(400):
        bound *= 1.02
        if _greatest_overlap(alpha, beta, errors, steps, bound) < overlap:
            return bound
    return np.inf


@kernel
def _greatest_overlap(alpha: Floats, beta: Floats, errors: Floats, steps: int, bound: float) -> float:
    """The most that the start can overlap an eigenvector of eigenvalue ≥ bound: Σ G[0, j]·(residual j).

    G = (bound − T)⁻¹ for the tridiagonal T, by elimination from the last row up.
    """
    pivot, total = np.inf, 1.0
    for j in range(steps - 1, -1, -1):
        pivot = bound - alpha[j] - beta[j] ** 2 / pivot
        if not pivot > 0:
            return np.inf
        total = (errors[j] + beta[j] * total) / pivot
    return total


@kernel
def _block_part(means: Floats, labels: Labels, x: Array, out: Floats) -> None:
    """out = the product of x with the matrix whose blocks are constant at `means`."""
    totals, entries = np.zeros((2, LANES)), x.reshape(-1)
    for lane in range(LANES):
        total, second = 0, 0
        for v in range(labels.size):
            entry = int(entries[LANES * v + lane])
            total, second = total + entry, second + (entry if labels[v] else 0)
        for r in range(2):
            totals[r, lane] = means[r, 0] * (total - second) + means[r, 1] * second
    for v in range(labels.size):
        for lane in range(LANES):
            out[LANES * v + lane] = totals[labels[v] & 1, lane]


@vector_kernel
def _orthogonalise(
    w: Floats, unit: float, scales: Floats, current: Floats, previous: Floats, coupling: float
) -> tuple[float, float]:
    """Lanczos' three-term step on w ← unit·S·w. Returns the new diagonal and off-diagonal entries."""
    alpha, square = 0.0, 1e-300
    for i in range(w.size):
        w[i] = unit * scales[i] * w[i] - coupling * previous[i]
        alpha += w[i] * current[i]
    for i in range(w.size):
        w[i] -= alpha * current[i]
        square += w[i] * w[i]
    return alpha, math.sqrt(square)


@vector_kernel
def _round(
    w: Floats, norm: float, scales: Floats, inverses: Floats, top: float, rounded: Array, out: Floats
) -> tuple[float, float]:
    """Move w/norm to `out`, where S·out = unit·rounded in integers up to `top`. Returns (unit, error)."""
    most = np.int32(0)
    for i in range(w.size):  # positive floats are ordered as their bits are, and integer maxima vectorise
        most = max(most, np.float32(abs(w[i] * scales[i] * (1 / norm))).view(np.int32))
    unit = 1.001 * (np.int32(most).view(np.float32) + 1e-30) / top
    factor, square = 1 / (norm * unit), 0.0
    for i in range(w.size):
        integer = np.rint(w[i] * scales[i] * factor)
        rounded[i] = np.int32(integer)
        out[i] = unit * integer * inverses[i]
        square += (out[i] - w[i] * (1 / norm)) ** 2
    return float(unit), math.sqrt(square)
