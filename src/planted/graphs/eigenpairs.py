"""Lanczos for any operator and any number of vectors, with thick restarts (Wu and Simon).

The steps are those of `kernels.spectra.lanczos`, whose own loop takes a graph's few vectors without Python.

One start vector sees only one copy of a repeated eigenvalue. So the search starts afresh, orthogonal to
what it has found, until it shows that no copy is left.
"""

import math
from collections.abc import Callable

import numpy as np

from planted.arrays import Array, Floats
from planted.errors import InputError, NotConverged
from planted.kernels.spectra import lanczos

EPSILON = 2.0**-23
BREAKDOWN = 5e-7  # a β this small, relative to the matrix, is rounding error
MISSED = 1e-5  # about the chance that a random start has too little of a copy to show it
LARGE = 4000  # vertices, from which keeping the basis orthogonal costs more than working out when to
FIRST_ROWS, FIRST_BYTES = 120, 2**28  # a large basis is first restarted at the lesser of these


def eigenpairs(
    multiply: Callable[[Array], Array], n: int, top: int, bottom: int, tolerance: float, max_products: int,
    strict: bool, rng: np.random.Generator,
) -> tuple[Floats, Floats]:  # fmt: skip
    """See `Operator.eigenpairs`."""
    count = top + bottom
    if n <= 2 * (count + _room(count)):  # the basis would fill much of the space
        order = rng.permutation(n)  # or vertex numbers would settle equal eigenvalues
        values, vectors = np.linalg.eigh(multiply(np.eye(n))[np.ix_(order, order)])
        chosen = _ends(n, top, bottom)
        values, vectors = values[chosen], vectors[np.ix_(np.argsort(order), chosen)]
    else:
        search = _Search(multiply, n, tolerance, max_products, rng)
        values, rows = search.run(top, bottom, np.empty((0, n), np.float32))
        for sign, end in ((1, slice(0, top)), (-1, slice(top, count))):
            search.add_copies(sign, values[end], rows[end], rows)
        if strict and search.cut_short:
            raise NotConverged(f"Lanczos did not converge in {max_products} products")
        order = np.argsort(-values, kind="stable")
        values, vectors = values[order] / search.factor, rows[order].T.astype(np.float64)
    return values, vectors * np.where(vectors.sum(axis=0) < 0, -1.0, 1.0)


def _room(count: int) -> int:
    """The size of the basis at which it is restarted."""
    return 2 * count + 24


def _ends(size: int, top: int, bottom: int) -> Array:
    """The places of the highest and the lowest of increasing values, from high to low."""
    return np.concatenate([np.arange(bottom), np.arange(size - top, size)])[::-1]


class _Drift:
    """Simon's recurrence for how far each Lanczos vector is from orthogonal to those before it."""

    def __init__(self, room: int, limit: float) -> None:
        self.limit, self.again = limit if limit > 30 * EPSILON else 0, False
        self.older, self.newer = np.zeros((2, room + 2))
        self.newer[0] = 1

    def is_large(self, T: Floats, j: int, beta: float, norm: float) -> bool:
        """Whether vector j + 1 must be made orthogonal to the rest. That comes twice in a row."""
        alphas, betas, old, new = T.diagonal(), T.diagonal(-1), self.older, self.newer
        drift = betas[:j] * new[1 : j + 1] + (alphas[:j] - alphas[j]) * new[:j] - betas[j - 1] * old[:j]
        drift[1:] += (betas[:j] * new[:j])[:-1]
        drift = np.append(drift + np.copysign(EPSILON * norm, drift), EPSILON * norm)
        large = self.again or bool(abs(drift).max() >= self.limit * beta)
        old[: j + 1], old[j + 1] = EPSILON if large else drift / beta, 1
        self.older, self.newer, self.again = new, old, large and not self.again
        return large


class _Search:
    """It works on the matrix times `factor`, which keeps float32 far from overflow."""

    def __init__(
        self,
        multiply: Callable[[Array], Array],
        n: int,
        tolerance: float,
        most: int,
        rng: np.random.Generator,
    ) -> None:
        self.multiply, self.n, self.tolerance, self.products_left = multiply, n, tolerance, most
        self.rng, self.norm, self.cut_short = rng, 0.0, False
        probe = self.rng.random(n, np.float32) - np.float32(0.25)
        exact = multiply(probe.astype(np.float64))
        if not math.isfinite(peak := float(abs(exact).max())):
            raise InputError("the operator's products are not finite")
        self.factor = 1 / peak if peak else 1.0
        with np.errstate(all="ignore"):
            single = 1e-20 < peak < 1e20 and abs(multiply(probe) - exact).max() < tolerance / 100 * peak
        self.precision = np.float32 if single else np.float64

    def add_copies(self, sign: int, values: Floats, rows: Array, found: Array) -> None:
        """Put missed copies of the top (sign 1) or bottom (−1) `values` in the place of the innermost."""
        while values.size and not self.cut_short:
            heights, slack = sign * values, self.tolerance * self.norm
            higher = heights[heights > heights.min() + 2 * slack]
            if not higher.size:
                return
            value, row = self.run(int(sign > 0), int(sign < 0), found, sign * (higher.min() - slack))
            if not value.size or sign * value[0] <= heights.min() + slack:
                return
            values[heights.argmin()], rows[heights.argmin()] = value[0], row[0]

    def run(self, top: int, bottom: int, found: Array, bar: float | None = None) -> tuple[Floats, Array]:
        """Extreme eigenvalues and vectors orthogonal to those `found`; or none, if none reaches the `bar`.

        The newest Lanczos vector is p(A) times the start, for a known polynomial p. So the start has at most
        1/|p(bar)| of an eigenvector past the bar, while a random vector has about 1/√n of each.
        """
        count, first, large = top + bottom, len(found), self.n >= LARGE
        cycle = _room(count)
        room = max(cycle, min(FIRST_ROWS, FIRST_BYTES // (4 * self.n))) if large else cycle
        drift = _Drift(room, self.tolerance / 10 if large else 0)
        basis, T = np.empty((first + room + 1, self.n), np.float32), np.zeros((room + 1, room + 1))
        basis[:first] = found
        self._draw(basis, first)
        own, size, beta, growth = basis[first:], 0, 0.0, 0.0
        while True:
            for _ in range(min(max(count - size, 6, size // 4), room - size)):
                j = first + size
                product = self.multiply(basis[j].astype(self.precision, copy=False))
                np.multiply(product, self.factor, out=basis[j + 1])
                alpha, beta = lanczos.step(basis, j, beta, basis[: first if drift.limit else j + 1])
                self.norm, T[size, size] = max(self.norm, abs(alpha), beta), alpha
                if drift.limit and drift.is_large(T, size, beta, self.norm):
                    beta *= lanczos.orthonormalise(basis[j + 1], basis[: j + 1])
                if beta <= BREAKDOWN * self.norm:
                    beta = 0.0
                    self._draw(basis, j + 1)
                T[size + 1, size] = beta
                size, growth = size + 1, growth - (math.log(beta) if beta else -math.inf)
                self.products_left -= 1
            values, ritz = np.linalg.eigh(T[:size, :size])
            self.norm, wanted = max(self.norm, -values[0], values[-1]), _ends(size, top, bottom)
            if bar is not None:
                distances = np.log(np.maximum(abs(bar - values), 1e-300))
                inside = values[-1] < bar if top else values[0] > bar
                if inside and growth + distances.sum() > math.log(math.sqrt(self.n) / MISSED):
                    return values[:0], own[:0]
            converged = beta * abs(ritz[-1, wanted]).max() <= self.tolerance * self.norm
            if converged or self.products_left <= 0:
                self.cut_short = not converged
                basis[first : first + count] = ritz[:, wanted].T.astype(np.float32) @ own[:size]
                for j in range(first, first + count):
                    lanczos.orthonormalise(basis[j], basis[:j])
                return values[wanted], own[:count].copy()
            if size == room:
                spare = (cycle - count) // 3
                kept = _ends(size, top + spare * top // count, bottom + spare * bottom // count)
                if bar is not None:
                    growth += distances.sum() - distances[kept].sum()
                size = kept.size
                own[:size], own[size] = ritz[:, kept].T.astype(np.float32) @ own[:room], own[room]
                for j in range(first, first + size + 1) if drift.limit else ():
                    lanczos.orthonormalise(basis[j], basis[:j])
                T[:], room, drift.limit = 0, cycle, 0  # the drift is known only of a tridiagonal T
                T[:size, :size], T[size, :size] = np.diag(values[kept]), beta * ritz[-1, kept]
                beta = 0.0  # the next step's orthogonalisation takes out the whole of that row

    def _draw(self, basis: Array, j: int) -> None:
        basis[j] = self.rng.random(self.n, np.float32) - np.float32(0.5)
        lanczos.orthonormalise(basis[j], basis[:j])
