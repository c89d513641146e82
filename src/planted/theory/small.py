"""Linear algebra on many k×k matrices at once. The k axes come first, and 2×2 is in closed form."""

import numpy as np

from planted.arrays import Floats


def eigenvalues(matrices: Floats) -> Floats:
    """The eigenvalues (k, count) of symmetric matrices (k, k, count), in decreasing order."""
    if len(matrices) > 2:
        return np.asarray(np.linalg.eigvalsh(matrices.T).T[::-1], dtype=float)
    first, second = matrices[0, 0], matrices[1, 1]
    middle, half_gap = (first + second) / 2, np.hypot((first - second) / 2, matrices[0, 1])
    return np.array([middle + half_gap, middle - half_gap])


def eigenpairs(matrices: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues (k, count) in decreasing order, and unit eigenvectors (entry, eigenvalue, count)."""
    values, vectors = np.linalg.eigh(matrices.T)
    return values.T[::-1], vectors.transpose(1, 2, 0)[:, ::-1]


def solve(matrices: Floats, right: Floats) -> Floats:
    """x with Σ_s matrices[r, s]·x[s] = right[r], for any trailing axes."""
    if len(matrices) > 2:
        columns = np.linalg.solve(
            np.moveaxis(matrices, (0, 1), (-2, -1)), np.moveaxis(right, 0, -1)[..., None]
        )
        return np.asarray(np.moveaxis(columns[..., 0], -1, 0), dtype=float)
    (a, b), (c, d) = matrices
    return np.asarray(np.array([d * right[0] - b * right[1], a * right[1] - c * right[0]]) / (a * d - b * c))


def first_best(values: Floats, tolerance: float = 1e-6) -> int:
    """The first index within a relative tolerance of the maximum, so that rounding never decides a tie."""
    best = values.max()
    return int(np.argmax(values >= best - tolerance * abs(best)))
