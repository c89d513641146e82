"""Extreme eigenvectors of signed adjacency matrices, by Lanczos in float32 with selective orthogonalisation.

Products are taken in 32-bit fixed point. They are then exact functions of the graph, whatever its layout,
and two matrices share each pass over it while getting the very bits that each would get alone.

Lanczos vectors lose orthogonality only towards Ritz vectors that have converged (Paige). So each wanted one
is formed when it converges and taken out of the later vectors, where it would come back as a false copy.
"""

import math

import numpy as np

from planted.arrays import Array, Floats, Layout
from planted.kernels import simd
from planted.kernels.compiler import borrowing, kernel, vector_kernel
from planted.kernels.random import Word, fill_bits, spawn
from planted.kernels.spectra.products import narrow_sums
from planted.kernels.spectra.tridiagonal import eigenvalue, eigenvector
from planted.kernels.vectors import add_multiple, add_then_dot, dot, largest, scale

BREAKDOWN = 1e-4  # a β this small, relative to the matrix, is rounding error: the Krylov space is invariant
NEGLIGIBLE = 2e-7  # a share of a vector that float32 cannot add or remove
SMALL_BASIS = 2048  # entries. A small graph's basis fills the space, and is kept orthogonal as a whole
RUNNING, FALSE_COPY = -1, -2  # in place of the number of steps taken

#: All that a run keeps between steps, each with a row for each matrix: the wanted vectors; the steps taken;
#: the step at which to look at the Ritz values next, and the breakdowns so far; α and β; the matrix's norm so
#: far, and the θ for which each vector was formed.
Run = tuple[Array, Array, Array, Floats, Floats]
#: Where the first Lanczos vectors of a matrix have been replaced by fewer combinations of them: how many rows
#: those take, and how many that has saved; and the combinations.
Folds = tuple[Array, Floats]


@kernel
def lanczos(
    layouts: tuple[Layout, Layout], degrees: tuple[Array, Array], weights: Floats, wanted: Array,
    tolerances: tuple[float, float], basis: Array, steps: int, pause: int, careful: bool,
) -> Run:  # fmt: skip
    """Eigenvectors of one or two matrices, weights[m, 0]·present + weights[m, 1]·absent.

    Matrix m wants wanted[m, 0] from the top of its spectrum and wanted[m, 1] from the bottom, each to a
    residual of tolerances[0]·|λ|, and while `steps` remain, of tolerances[1] times its gap to the unwanted
    eigenvalues. It takes at most `pause` steps, and `basis` is room for (matrices, pause + 1, n) float32s.

    The vectors are of unit length, as (matrices, most wanted, n) by decreasing eigenvalue. Isolated vertices
    get exact zeros, as do eigenvectors that the rest has no room for. A `careful` run keeps the whole basis
    orthogonal, and cannot get a false copy.
    """
    matrices, n = len(basis), basis.shape[2]
    most = max(wanted[0, 0] + wanted[0, 1], wanted[-1, 0] + wanted[-1, 1])
    taken, sizes = np.empty(matrices, np.int64), np.zeros((matrices, 2), np.int64)
    run = (
        np.zeros((matrices, most, n), np.float32), taken, np.zeros((matrices, 2), np.int64),
        np.empty((matrices, 2, steps)), np.zeros((matrices, 1 + most)),
    )  # fmt: skip
    folds, unit = (
        (sizes, np.empty((matrices, 0, 0))),
        fixed_unit(max(largest(degrees[0]), largest(degrees[1]))),
    )
    for m in range(matrices):
        taken[m] = RUNNING if _start(degrees, weights[m], basis[m, 0]) else 0
    for j in range(pause):
        first, last = int(taken[0] != RUNNING), matrices - 1 - int(taken[-1] != RUNNING)
        if first > last:
            break
        fixed, x, y = to_fixed(basis[first, j], basis[last, j], first < last, unit), basis[first], basis[last]
        x[j + 1], y[j + 1] = 0, 0
        for kind in range(2):
            w_x, w_y, (ends, _, bits) = weights[first, kind], weights[last, kind], layouts[kind]
            if (w_x != 0 or w_y != 0) and ends.size + bits.size:
                add_sums(narrow_sums(layouts[kind], fixed), w_x / unit, w_y / unit, x[j + 1], y[j + 1])
        advance(degrees, weights, wanted, tolerances, basis, j, careful, run, folds)
    return run


@kernel
def fixed_unit(degree: int) -> float:
    """What 1 becomes in fixed point. A unit vector's sum over d neighbours is at most √d."""
    return 2.0**30 / math.sqrt(max(degree, 1))


@kernel
def to_fixed(x: Array, y: Array, both: bool, unit: float) -> Array:
    """x, or x and y, as columns in fixed point."""
    fixed, factor = np.empty((x.size, 1 + both), np.int32), np.float32(unit)
    if both:
        entries = simd.flat(fixed)
        for v in range(x.size):
            entries[2 * v], entries[2 * v + 1] = np.int32(x[v] * factor), np.int32(y[v] * factor)
    else:
        entries = simd.flat(fixed)
        for v in range(x.size):
            entries[v] = np.int32(x[v] * factor)
    return fixed


@kernel
@borrowing
def add_sums(sums: Array, weight_x: float, weight_y: float, x: Array, y: Array) -> None:
    """Add a multiple of the first column to x, and if there is a second, of that to y."""
    entries, w_x, w_y = simd.flat(sums), np.float32(weight_x), np.float32(weight_y)
    if sums.shape[1] == 2:
        for v in range(x.size):
            x[v] += w_x * np.float32(entries[2 * v])
            y[v] += w_y * np.float32(entries[2 * v + 1])
    else:
        for v in range(x.size):
            x[v] += w_x * np.float32(entries[v])


@kernel
@borrowing
def advance(
    degrees: tuple[Array, Array], weights: Floats, wanted: Array, tolerances: tuple[float, float],
    basis: Array, j: int, careful: bool, run: Run, folds: Folds,
) -> None:  # fmt: skip
    """The rest of step j, for each running matrix whose product is in the next row of its basis."""
    vectors, taken, counters, tridiagonals, values = run
    n, steps = basis.shape[2], tridiagonals.shape[2]
    for m in range(len(basis)):
        if taken[m] != RUNNING:
            continue
        own, found, alpha, beta = basis[m], vectors[m], tridiagonals[m, 0], tridiagonals[m, 1]
        row, count, due, breakdowns = (
            j - folds[0][m, 1],
            wanted[m, 0] + wanted[m, 1],
            counters[m, 0],
            counters[m, 1],
        )
        whole = careful or breakdowns > 0 or j * n <= SMALL_BASIS
        alpha[j], beta[j] = step(
            own, row, beta[j - 1] if j else 0.0, own[: row + 1] if whole else found[:count]
        )
        values[m, 0] = norm = max(values[m, 0], abs(alpha[j]), beta[j])
        if beta[j] <= BREAKDOWN * norm:
            # Each fresh start finds one more copy of a repeated eigenvalue.
            beta[j] = 0
            counters[m, 1] += 1
            _noise(degrees, weights[m], j + 1, own[row + 1])
            ready = counters[m, 1] >= count or orthonormalise(own[row + 1], own[: row + 1]) < 1e-3
        else:
            ready = j >= max(due, count - 1) and not breakdowns
        if ready or (j == steps - 1 and j >= count - 1):
            angle = tolerances[1] if j < steps - 1 else np.inf
            wait = _form_converged(
                alpha[: j + 1], beta[: j + 1], wanted[m], tolerances[0], angle, own,
                (folds[0][m], folds[1][m]), values[m, 1:], found,
            )  # fmt: skip
            counters[m, 0] = j + wait
            if not wait:
                taken[m] = j + 1
                for place in range(count):
                    for other in range(place):
                        if abs(dot(found[place], found[other])) > 0.01:
                            taken[m] = FALSE_COPY


@kernel
@borrowing
def step(basis: Array, j: int, beta: float, others: Array) -> tuple[float, float]:
    """Turn basis[j + 1] from the matrix times basis[j] into the next Lanczos vector. Returns its α and β.

    `beta` is that of the step before, and the new vector is also made orthogonal to the `others`.
    """
    alpha = add_then_dot(basis[j + 1], -beta, basis[max(j - 1, 0)], basis[j])
    return alpha, _subtract_then_orthonormalise(basis[j + 1], alpha, basis[j], others)


@kernel
def _form_converged(
    alpha: Floats, beta: Floats, wanted: Array, tolerance: float, angle: float, basis: Array, folds: Folds,
    formed: Floats, vectors: Array,
) -> int:  # fmt: skip
    """Form the wanted Ritz vectors that have converged since the last call; all afresh if none is left.

    Returns in how many steps to look again, or 0 if none is left: when all may have converged, or sooner if
    one may by then be far past the tolerance.
    """
    size, count = alpha.size, wanted[0] + wanted[1]
    values, latest, soonest = np.empty(min(count, size)), 0.0, min(size / 4, 8.0)
    ritz = np.empty((count, size))
    for place in range(values.size):
        index = size - 1 - place if place < wanted[0] else values.size - 1 - place
        values[place] = value = eigenvalue(alpha, beta, index)
        eigenvector(alpha, beta, value, ritz, place)
        residual, allowed = beta[-1] * abs(ritz[place, size - 1]), tolerance * abs(value)
        if residual <= allowed and size > count:
            unwanted = eigenvalue(alpha, beta, size - 1 - wanted[0] if place < wanted[0] else wanted[1])
            allowed = min(allowed, max(allowed / 30, angle * abs(value - unwanted)))
        if not residual <= allowed:
            # The residual falls by e^gain a step, where the bulk is a semicircle of centre α and radius 2β.
            gain = max(math.acosh(max(abs(value - alpha[-1]) / (2 * beta[-1]), 1.0)), 0.3)
            excess = math.log(min(residual / allowed, 1e9))
            latest, soonest = max(latest, excess / gain, 1.0), min(soonest, (excess + 2) / gain)
            values[place] = np.nan
    for place in range(values.size):
        value = values[place]
        fresh = formed[place] == 0 or abs(value - formed[place]) > 1e-4 * abs(value)
        if not latest or (fresh and not np.isnan(value)):
            _combine(ritz[place], basis, folds, vectors[place])
            formed[place] = value
    return int(min(latest, max(soonest, 1.0)))


@kernel
@borrowing
def _combine(coefficients: Floats, basis: Array, folds: Folds, out: Array) -> None:
    (kept, saved), combinations = folds
    out[:] = 0
    for row in range(coefficients.size - saved):
        coefficient = 0.0 if row < kept else coefficients[row + saved]
        for i in range(kept + saved if row < kept else 0):
            coefficient += combinations[row, i] * coefficients[i]
        if abs(coefficient) > NEGLIGIBLE:
            add_multiple(out, coefficient, basis[row])
    _normalise(out)


@kernel
@borrowing
def orthonormalise(w: Array, others: Array) -> float:
    """Make w a unit vector orthogonal to the others, and return the length that was left."""
    return _subtract_then_orthonormalise(w, 0.0, w, others)


@kernel
@borrowing
def _subtract_then_orthonormalise(w: Array, overlap: float, x: Array, others: Array) -> float:
    """The same, for w − overlap·x. Each subtraction shares its pass over w with the next inner product."""
    for _ in range(2):  # twice is enough, and once is if little was removed
        removed = 0.0
        for i in range(len(others) + 1):
            following = others[i] if i < len(others) else w
            overlap, x = add_then_dot(w, -overlap, x, following), following
            removed += overlap * overlap if i < len(others) else 0.0
        left, overlap = overlap, 0.0
        if left >= removed:
            break
    scale(w, 1 / math.sqrt(left) if left > 1e-40 else 0.0)
    return math.sqrt(left)


@kernel
@borrowing
def _normalise(x: Array) -> bool:
    length = math.sqrt(dot(x, x))
    scale(x, 1 / length if length else 0.0)
    return length > 0


@kernel
def _noise(degrees: tuple[Array, Array], weights: Floats, seed: int, out: Array) -> None:
    """Fixed pseudo-random values in (−1, 1), and zeros where the matrix has an empty row, and only there."""
    state, bits = np.empty(4, np.uint64), np.empty(out.size + -out.size % 32, np.int16)
    for i in range(4):
        state[i] = Word(0x9E3779B97F4A7C15) * Word(4 * seed + i + 1)
    fill_bits(spawn(state), bits)
    (present, absent), with_present, with_absent = degrees, weights[0] != 0, weights[1] != 0
    for v in range(out.size):
        used = (with_present & (present[v] > 0)) | (with_absent & (absent[v] > 0))
        out[v] = (np.float32(bits[v]) + np.float32(0.5)) * np.float32(2.0**-15) if used else np.float32(0)


@vector_kernel
def _start(degrees: tuple[Array, Array], weights: Floats, out: Array) -> bool:
    """The constant vector, the centred row sums and some noise: the first two lean towards the outliers.

    False if the matrix is zero.
    """
    n, (present, absent), w_present, w_absent = out.size, degrees, weights[0], weights[1]
    _noise(degrees, weights, 0, out)
    total = squares = 0.0
    for v in range(n):
        row_sum = w_present * present[v] + w_absent * absent[v]
        total += row_sum
        squares += row_sum * row_sum
    mean = total / n
    per_spread = 1 / math.sqrt(max(squares / n - mean * mean, 0.0) + 1e-6)
    for v in range(n):
        row_sum = w_present * present[v] + w_absent * absent[v]
        out[v] = (0.5 * out[v] + 0.25 + (row_sum - mean) * per_spread) * (out[v] != 0)
    return _normalise(out)
