"""Extreme eigenvectors of signed adjacency matrices, by Lanczos in float32 with full reorthogonalisation.

Products are taken in 32-bit fixed point. They are then exact functions of the graph, whatever its layout,
and two matrices share each pass over it while getting the very bits that each would get alone.
"""

import math

import numpy as np

from planted.arrays import Array, Floats
from planted.kernels.compiler import inline_kernel, kernel, vector_kernel
from planted.kernels.layout import Layout
from planted.kernels.products import neighbour_sums
from planted.kernels.random import Word, next_uniform
from planted.kernels.tridiagonal import eigenvalue, eigenvector
from planted.kernels.vectors import add_multiple, dot, largest, scale

BREAKDOWN = 1e-4  # a β this small, relative to the matrix, is rounding error: the Krylov space is invariant
NEGLIGIBLE = 2e-6  # an overlap that float32 cannot remove


@kernel
def lanczos(
    layouts: tuple[Layout, Layout], degrees: tuple[Array, Array], weights: Floats, wanted: Array,
    tolerance: float, basis: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """Eigenvectors of one or two matrices, weights[m, 0]·present + weights[m, 1]·absent.

    Matrix m wants wanted[m, 0] from the top of its spectrum and wanted[m, 1] from the bottom, each to a
    residual of `tolerance`·|λ|. `basis` is room for (matrices, steps + 1, n) float32 values. Returns the unit
    vectors, as (matrices, most wanted, n) by decreasing eigenvalue, and the steps taken, or −1 for a matrix
    that ran out of them. Isolated vertices get exact zeros, as do eigenvectors that the rest has no room for.
    """
    matrices, steps, n = basis.shape[0], basis.shape[1] - 1, basis.shape[2]
    most = max(wanted[0, 0] + wanted[0, 1], wanted[-1, 0] + wanted[-1, 1])
    vectors, ritz = np.zeros((matrices, most, n), np.float32), np.empty((most, steps))
    alpha, beta = np.empty((matrices, steps)), np.empty((matrices, steps))
    taken, breakdowns, norm = np.empty(matrices, np.int64), np.zeros(matrices, np.int64), np.zeros(matrices)
    # A unit vector's sum over d neighbours is at most √d.
    unit = 2.0**30 / math.sqrt(max(largest(degrees[0]), largest(degrees[1]), 1))
    work = np.empty(2 * n, np.int64)
    for m in range(matrices):
        taken[m] = -1 if _start(degrees, weights[m], basis[m, 0]) else 0
    for j in range(steps):
        first, last = int(taken[0] >= 0), matrices - 1 - int(taken[-1] >= 0)
        if first > last:
            break
        if first < last:
            _two_products(
                layouts, weights, unit, basis[0, j], basis[1, j], basis[0, j + 1], basis[1, j + 1], work
            )
        else:
            _one_product(
                layouts, weights[first], unit, basis[first, j], basis[first, j + 1], work.view(np.int32)
            )
        for m in range(first, last + 1):
            w = basis[m, j + 1]
            if j:
                add_multiple(w, -beta[m, j - 1], basis[m, j - 1])
            alpha[m, j] = dot(w, basis[m, j])
            add_multiple(w, -alpha[m, j], basis[m, j])
            beta[m, j] = _orthonormalise(basis[m], j + 1)
            norm[m] = max(norm[m], abs(alpha[m, j]), beta[m, j])
            count = wanted[m, 0] + wanted[m, 1]
            if beta[m, j] <= BREAKDOWN * norm[m]:
                # Each fresh start finds one more copy of a repeated eigenvalue.
                beta[m, j] = 0
                breakdowns[m] += 1
                _noise(degrees, weights[m], j + 1, w)
                due = breakdowns[m] >= count or _orthonormalise(basis[m], j + 1) < 1e-3
            else:
                due = j >= count and breakdowns[m] == 0 and (j < 32 or j % 4 == 0)
            if (due or j == steps - 1) and _converged(
                alpha[m, : j + 1], beta[m, : j + 1], wanted[m], tolerance, ritz
            ):
                taken[m] = j + 1
                for row in range(min(count, j + 1)):
                    place = _place(row, wanted[m])
                    for i in range(j + 1):
                        add_multiple(vectors[m, place], ritz[row, i], basis[m, i])
    return vectors, taken


@kernel
def _place(row: int, wanted: Array) -> int:
    """Pairs are tested from the middle of the wanted list outwards, as those nearest the bulk converge last."""
    return int(wanted[0] - 1 - row if row < wanted[0] else row)


@kernel
def _converged(alpha: Floats, beta: Floats, wanted: Array, tolerance: float, ritz: Floats) -> bool:
    size, count = alpha.size, wanted[0] + wanted[1]
    if size < count and beta[-1] > 0:
        return False
    for row in range(min(count, size)):
        place = _place(row, wanted)
        index = size - 1 - place if place < wanted[0] else count - 1 - place
        value = eigenvalue(alpha, beta, min(max(index, 0), size - 1))
        eigenvector(alpha, beta, value, ritz, row)
        if beta[-1] * abs(ritz[row, size - 1]) > tolerance * abs(value):
            return False
    return True


@kernel
def _orthonormalise(basis: Array, j: int) -> float:
    """Make basis[j] a unit vector orthogonal to those before it, and return the length that was left."""
    w = basis[j]
    length = math.sqrt(dot(w, w))
    for _ in range(2):  # twice is enough, and once is if little was removed
        before = length
        for i in range(j):
            overlap = dot(w, basis[i])
            if abs(overlap) > NEGLIGIBLE * before:
                add_multiple(w, -overlap, basis[i])
        length = math.sqrt(dot(w, w))
        if length >= 0.7 * before:
            break
    scale(w, 1 / length if length > 1e-20 else 0.0)
    return length


@kernel
def _noise(degrees: tuple[Array, Array], weights: Floats, seed: int, out: Array) -> None:
    """Fixed pseudo-random values in [−1, 1], and zeros where the matrix has an empty row."""
    held = (
        Word(0x9E3779B97F4A7C15),
        Word(0xBF58476D1CE4E5B9),
        Word(0x94D049BB133111EB),
        Word(seed) << Word(32),
    )
    for _ in range(12):
        _, held = next_uniform(held)
    present, absent = int(weights[0] != 0), int(weights[1] != 0)
    for v in range(out.size):
        uniform, held = next_uniform(held)
        out[v] = (2 * uniform - 1) * (present * degrees[0][v] + absent * degrees[1][v] > 0)


@vector_kernel
def _start(degrees: tuple[Array, Array], weights: Floats, out: Array) -> bool:
    """The constant vector, the centred row sums and some noise: the first two lean towards the outliers.

    False if the matrix is zero.
    """
    n = out.size
    _noise(degrees, weights, 0, out)
    total = squares = 0.0
    for v in range(n):
        row_sum = weights[0] * degrees[0][v] + weights[1] * degrees[1][v]
        total += row_sum
        squares += row_sum * row_sum
    mean = total / n
    per_spread = 1 / math.sqrt(max(squares / n - mean * mean, 0.0) + 1e-6)
    for v in range(n):
        row_sum = weights[0] * degrees[0][v] + weights[1] * degrees[1][v]
        out[v] = (0.5 * out[v] + 0.25 + (row_sum - mean) * per_spread) * (out[v] != 0)
    length = math.sqrt(dot(out, out))
    scale(out, 1 / length if length else 0.0)
    return length > 0


@kernel
def _one_product(
    layouts: tuple[Layout, Layout], weights: Floats, unit: float, x: Array, out: Array, work: Array
) -> None:
    fixed, sums, factor = work[: x.size], work[x.size : 2 * x.size], np.float32(unit)
    for v in range(x.size):
        fixed[v] = np.int32(x[v] * factor)
        out[v] = 0
    for kind in range(2):
        if weights[kind] != 0:
            neighbour_sums(layouts[kind], fixed, sums)
            _add_sums(out, weights[kind] / unit, sums, 0, 1)


@kernel
def _two_products(
    layouts: tuple[Layout, Layout], weights: Floats, unit: float, x: Array, y: Array, out_x: Array, out_y: Array,
    work: Array,
) -> None:  # fmt: skip
    fixed, sums, factor = work[: x.size], work[x.size :], np.float32(unit)
    for v in range(x.size):
        fixed[v] = np.int64(np.int32(x[v] * factor)) + (np.int64(np.int32(y[v] * factor)) << 32)
        out_x[v] = out_y[v] = 0
    for kind in range(2):
        neighbour_sums(layouts[kind], fixed, sums)
        for v in range(x.size):
            sums[v] += (sums[v] & 0x80000000) << 1  # give back what a negative low half borrowed
        _add_sums(out_x, weights[0, kind] / unit, sums.view(np.int32), 0, 2)
        _add_sums(out_y, weights[1, kind] / unit, sums.view(np.int32), 1, 2)


@inline_kernel
def _add_sums(out: Array, weight: float, sums: Array, start: int, stride: int) -> None:
    factor = np.float32(weight)
    for v in range(out.size):
        out[v] += factor * np.float32(sums[start + stride * v])
