"""Extreme eigenvectors of signed adjacency matrices, by Lanczos in float32 with selective orthogonalisation.

Products are taken in 32-bit fixed point. They are then exact functions of the graph, whatever its layout,
and two matrices share each pass over it while getting the very bits that each would get alone.

Lanczos vectors lose orthogonality only towards Ritz vectors that have converged (Paige). So each wanted one
is formed when it converges and taken out of the later vectors, where it would come back as a false copy.
"""

import math

import numpy as np

from planted.arrays import Array, Floats, Layout
from planted.kernels.compiler import inline_kernel, kernel, vector_kernel
from planted.kernels.random import Word, fill_bits, spawn
from planted.kernels.spectra.products import lane_sums
from planted.kernels.spectra.tridiagonal import eigenvalue, eigenvector
from planted.kernels.vectors import add_multiple, dot, largest, scale

BREAKDOWN = 1e-4  # a β this small, relative to the matrix, is rounding error: the Krylov space is invariant
NEGLIGIBLE = 2e-7  # a share of a vector that float32 cannot add or remove
SMALL_BASIS = 2048  # entries. A small graph's basis fills the space, and is kept orthogonal as a whole


@kernel
def lanczos(
    layouts: tuple[Layout, Layout], degrees: tuple[Array, Array], weights: Floats, wanted: Array,
    tolerance: float, angle: float, basis: Array, careful: bool,
) -> tuple[Array, Array]:  # fmt: skip
    """Eigenvectors of one or two matrices, weights[m, 0]·present + weights[m, 1]·absent.

    Matrix m wants wanted[m, 0] from the top of its spectrum and wanted[m, 1] from the bottom, each to a
    residual of `tolerance`·|λ|, and while steps remain, of `angle` times its gap to the unwanted eigenvalues.
    `basis` is room for (matrices, steps + 1, n) float32 values. Returns the unit vectors, as (matrices, most
    wanted, n) by decreasing eigenvalue, and the steps taken, or −1 for a matrix that ran out of them or got
    a false copy, which a `careful` run, with the whole basis orthogonal, cannot.
    Isolated vertices get exact zeros, as do eigenvectors that the rest has no room for.
    """
    matrices, steps, n = basis.shape[0], basis.shape[1] - 1, basis.shape[2]
    most = max(wanted[0, 0] + wanted[0, 1], wanted[-1, 0] + wanted[-1, 1])
    vectors, ritz = np.zeros((matrices, most, n), np.float32), np.empty((most, steps))
    alpha, beta = np.empty((matrices, steps)), np.empty((matrices, steps))
    taken, breakdowns, norm = np.empty(matrices, np.int64), np.zeros(matrices, np.int64), np.zeros(matrices)
    due, formed = (
        np.zeros(matrices, np.int64),
        np.full((matrices, most), np.nan),
    )  # the θ of each of `vectors`
    # A unit vector's sum over d neighbours is at most √d.
    unit = 2.0**30 / math.sqrt(max(largest(degrees[0]), largest(degrees[1]), 1))
    for m in range(matrices):
        taken[m] = -1 if _start(degrees, weights[m], basis[m, 0]) else 0
    for j in range(steps):
        first, last = int(taken[0] >= 0), matrices - 1 - int(taken[-1] >= 0)
        if first > last:
            break
        if first < last:
            _multiply(layouts, weights, unit, basis, j, 2)
        else:
            _multiply(layouts, weights[first:], unit, basis[first:], j, 1)
        for m in range(first, last + 1):
            w, count = basis[m, j + 1], wanted[m, 0] + wanted[m, 1]
            whole = careful or breakdowns[m] > 0 or j * n <= SMALL_BASIS
            others = basis[m, : j + 1] if whole else vectors[m, :count]
            alpha[m, j], beta[m, j] = step(basis[m], j, beta[m, j - 1] if j else 0.0, others)
            norm[m] = max(norm[m], abs(alpha[m, j]), beta[m, j])
            if beta[m, j] <= BREAKDOWN * norm[m]:
                # Each fresh start finds one more copy of a repeated eigenvalue.
                beta[m, j] = 0
                breakdowns[m] += 1
                _noise(degrees, weights[m], j + 1, w)
                ready = breakdowns[m] >= count or orthonormalise(w, basis[m, : j + 1]) < 1e-3
            else:
                ready = j >= max(due[m], count - 1) and not breakdowns[m]
            if ready or (j == steps - 1 and j >= count - 1):
                wait = _form_converged(
                    alpha[m, : j + 1], beta[m, : j + 1], wanted[m], tolerance,
                    angle if j < steps - 1 else np.inf, ritz, basis[m], formed[m], vectors[m],
                )  # fmt: skip
                due[m], taken[m] = j + wait, -1 if wait else j + 1
    for m in range(matrices):
        for place in range(most):
            for other in range(place):
                if abs(dot(vectors[m, place], vectors[m, other])) > 0.01:
                    taken[m] = -1
    return vectors, taken


@kernel
def step(basis: Array, j: int, beta: float, others: Array) -> tuple[float, float]:
    """Turn basis[j + 1] from the matrix times basis[j] into the next Lanczos vector. Returns its α and β.

    `beta` is that of the step before, and the new vector is also made orthogonal to the `others`.
    """
    w = basis[j + 1]
    if beta:
        add_multiple(w, -beta, basis[j - 1])
    alpha = dot(w, basis[j])
    add_multiple(w, -alpha, basis[j])
    return alpha, orthonormalise(w, others)


@kernel
def _form_converged(
    alpha: Floats, beta: Floats, wanted: Array, tolerance: float, angle: float, ritz: Floats, basis: Array,
    formed: Floats, vectors: Array,
) -> int:  # fmt: skip
    """Form the wanted Ritz vectors that have converged since the last call; all afresh if none is left.

    Returns in how many steps to look again, or 0 if none is left: when all may have converged, or sooner if
    one may by then be far past the tolerance.
    """
    size, count = alpha.size, wanted[0] + wanted[1]
    values, latest, soonest = np.empty(min(count, size)), 0.0, min(size / 4, 8.0)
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
        if not latest or not (np.isnan(value) or abs(value - formed[place]) <= 1e-4 * abs(value)):
            _combine(ritz[place, :size], basis, vectors[place])
            formed[place] = value
    return int(min(latest, max(soonest, 1.0)))


@kernel
def _combine(coefficients: Floats, basis: Array, out: Array) -> None:
    out[:] = 0
    for i in range(coefficients.size):
        if abs(coefficients[i]) > NEGLIGIBLE:
            add_multiple(out, coefficients[i], basis[i])
    _normalise(out)


@kernel
def orthonormalise(w: Array, others: Array) -> float:
    """Make w a unit vector orthogonal to the others, and return the length that was left."""
    for _ in range(2):  # twice is enough, and once is if little was removed
        removed = 0.0
        for i in range(len(others)):
            overlap = dot(w, others[i])
            if overlap:
                add_multiple(w, -overlap, others[i])
                removed += overlap * overlap
        left = dot(w, w)
        if left >= removed:
            break
    scale(w, 1 / math.sqrt(left) if left > 1e-40 else 0.0)
    return math.sqrt(left)


@kernel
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


@inline_kernel
def _multiply(
    layouts: tuple[Layout, Layout], weights: Floats, unit: float, basis: Array, j: int, matrices: int
) -> None:
    """basis[m, j + 1] = (matrix m)·basis[m, j] for the first one or two m."""
    n, factor = basis.shape[2], np.float32(unit)
    fixed = np.empty(n * matrices, np.int32)
    x, y, out_x, out_y = basis[0, j], basis[matrices - 1, j], basis[0, j + 1], basis[matrices - 1, j + 1]
    for v in range(n):
        fixed[matrices * v] = np.int32(x[v] * factor)
        out_x[v] = 0
        if matrices == 2:
            fixed[2 * v + 1] = np.int32(y[v] * factor)
            out_y[v] = 0
    for kind in range(2):
        w_x, w_y = np.float32(weights[0, kind] / unit), np.float32(weights[matrices - 1, kind] / unit)
        if w_x != 0 or w_y != 0:
            sums = lane_sums(layouts[kind], fixed.reshape(n, matrices)).reshape(-1)
            for v in range(n):
                out_x[v] += w_x * np.float32(sums[matrices * v])
                if matrices == 2:
                    out_y[v] += w_y * np.float32(sums[2 * v + 1])
