"""Symmetric matrices that are known by their products: what stands between a graph and an eigensolver."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator

from planted.arrays import Floats
from planted.errors import InputError
from planted.graphs.eigenpairs import eigenpairs
from planted.graphs.pairs import Pairs
from planted.kernels.spectra import reals

LISTED_BELOW = 0.08  # the share of all pairs up to which a list is faster than bits for several columns


class Operator(LinearOperator):  # type: ignore[misc]
    """A symmetric n×n SciPy LinearOperator. `graph.operator()` gives one, and its methods give others.

    `multiply` takes a C-ordered float64 vector or matrix of n rows, and returns a new one of that shape.
    The eigensolver may also give it a float32 vector, which it may multiply in that precision.

    The normalised adjacency matrix of a triangle, and its Bethe Hessian at r = 2:

    >>> from planted.graphs.graph import Graph
    >>> graph = Graph.from_pairs(3, [0, 1, 2], [1, 2, 0])
    >>> degrees, _ = graph.degrees()
    >>> graph.operator().scaled(degrees**-0.5).eigenpairs(top=2)[0]
    array([ 1. , -0.5])
    >>> graph.operator(-2).shifted(2**2 - 1 + degrees).eigenpairs(bottom=1)[0]
    array([1.])
    """

    def __init__(self, n: int, multiply: Callable[[Floats], Floats]) -> None:
        super().__init__(np.float64, (n, n))
        self.n, self._multiply = n, multiply

    @classmethod
    def of(cls, matrix: Any) -> Operator:
        """Any symmetric matrix of NumPy or SciPy, or LinearOperator, for the sake of the methods here."""
        if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1] or np.iscomplexobj(matrix):
            raise InputError(f"an operator must be real and square, not {matrix.dtype} of {matrix.shape}")
        operator = cls(matrix.shape[0], lambda x: np.array(matrix @ x, np.float64).reshape(x.shape))
        probes = np.random.default_rng(0).standard_normal((operator.n, 2))
        products = operator @ probes
        unevenness = probes[:, 0] @ products[:, 1] - probes[:, 1] @ products[:, 0]
        if not abs(unevenness) <= 1e-5 * np.linalg.norm(products):
            raise InputError("an operator must be symmetric, with finite entries")
        return operator

    def scaled(self, diagonal: Any) -> Operator:
        """D·A·D, where D has this diagonal: n numbers, or one for all."""
        times = _row_scaling(numbers(diagonal, "the diagonal", (self.n,)))
        return Operator(self.n, lambda x: times(self._multiply(times(x))))

    def shifted(self, diagonal: Any) -> Operator:
        """A + D, where D has this diagonal: n numbers, or one for all."""
        times = _row_scaling(numbers(diagonal, "the diagonal", (self.n,)))
        return Operator(self.n, lambda x: self._multiply(x) + times(x))

    def plus_low_rank(self, vectors: Any, weights: Any) -> Operator:
        """A + Σ weights[i]·u_i·u_iᵀ, where the u_i are the columns of `vectors`, or that one vector."""
        columns = np.column_stack([vectors])
        U = numbers(columns, "the vectors", (self.n, columns.shape[1]))
        times = _row_scaling(numbers(weights, "the weights", U.shape[1:]))
        return Operator(self.n, lambda x: self._multiply(x) + U.dot(times(U.T @ x)))

    def eigenpairs(
        self, top: int = 0, bottom: int = 0, *, tolerance: float = 1e-5, max_products: int | None = None,
        strict: bool = True, rng: np.random.Generator | int = 0,
    ) -> tuple[Floats, Floats]:  # fmt: skip
        """The `top` highest and `bottom` lowest eigenvalues, in decreasing order, and their eigenvectors.

        The vectors are the orthonormal columns of an n×(top + bottom) array. A repeated eigenvalue comes as
        often as it occurs. Each residual ‖Av − λv‖ is within about `tolerance` (at least 1e-6) times the
        norm of A. If that takes over `max_products` (by default 3000, plus 300 for each vector), NotConverged
        is raised, which makes a trial undecided; or, if not `strict`, the best vectors so far are returned.
        `rng` draws the start, which decides the basis of a repeated eigenvalue.

        >>> Operator.of(np.diag([5.0, 1, 5, -2])).eigenpairs(top=2, bottom=1)[0]
        array([ 5.,  5., -2.])
        """
        if not all(isinstance(each, int | np.integer) and each >= 0 for each in (top, bottom)):
            raise InputError(f"top and bottom must be whole numbers from 0, not {top!r} and {bottom!r}")
        if not 1 <= top + bottom <= self.n:
            raise InputError(f"top + bottom must be from 1 to n = {self.n}, not {top + bottom}")
        if not 1e-6 <= tolerance < 1:
            raise InputError(f"tolerance must be at least 1e-6 and below 1, not {tolerance}")
        most = 3000 + 300 * (top + bottom) if max_products is None else max_products
        return eigenpairs(
            self._multiply, self.n, top, bottom, tolerance, most, strict, np.random.default_rng(rng)
        )

    def __matmul__(self, x: Any) -> Any:
        # SciPy's checks take longer than a small graph's product.
        if type(x) is np.ndarray and 0 < x.ndim <= 2 and len(x) == self.n:
            return self._matmat(x)
        return super().__matmul__(x)

    def _matmat(self, x: Any) -> Any:
        if x.dtype.kind == "c":
            return self._matmat(x.real) + 1j * self._matmat(x.imag)
        return self._multiply(np.ascontiguousarray(x, np.float64))

    def _matvec(self, x: Any) -> Any:
        return self._matmat(np.ravel(x))

    def _adjoint(self) -> Operator:
        return self

    _transpose = _adjoint


def of_pairs(kinds: tuple[Pairs, Pairs], weights: Floats, degree: int) -> Operator:
    """Σ weights[kind]·kinds[kind], where no vertex has more than `degree` pairs of one kind."""
    n, layouts = kinds[0].n, (kinds[0].layout, kinds[1].layout)
    used = [
        (pairs, float(weight)) for pairs, weight in zip(kinds, weights, strict=True) if weight and pairs.count
    ]
    lists = [(pairs.layout, weight) for pairs, weight in used if pairs.layout[0].size]
    has_bits, few = len(lists) < len(used), all(pairs.count < LISTED_BELOW * n * n / 2 for pairs, _ in used)

    def of_vector(x: Floats) -> Floats:
        x = np.asarray(x, np.float64) if has_bits else x
        out = np.zeros(n, x.dtype)
        for layout, weight in lists:
            reals.add_listed(layout, weight, x, out)
        if has_bits:
            reals.add_bits(layouts, weights, degree, x, out)
        return out

    def of_matrix(x: Floats) -> Floats:
        out = np.zeros(x.shape)
        if few and x.shape[1] > 1:
            for pairs, weight in used:
                reals.add_listed_columns(pairs.listed, weight, x, out)
        else:
            for column in range(x.shape[1]):
                out[:, column] = of_vector(np.ascontiguousarray(x[:, column]))
        return out

    return Operator(n, lambda x: of_vector(x) if x.ndim == 1 else of_matrix(x))


def numbers(given: Any, name: str, shape: tuple[int, ...]) -> Floats:
    """A new array of that shape, from one of finite numbers or from a single number."""
    try:
        values = np.asarray(given).astype(np.float64, casting="same_kind")
    except TypeError, ValueError:
        raise InputError(f"{name} must be real numbers") from None
    if values.shape not in ((), shape):
        raise InputError(f"{name} must have the shape {shape}, not {values.shape}")
    if not np.isfinite(values).all():
        raise InputError(f"{name} must be finite, not {values[~np.isfinite(values)][0]}")
    return np.full(shape, values)


def _row_scaling(factors: Floats) -> Callable[[Floats], Floats]:
    in_precision = cache(factors.astype)
    return lambda x: in_precision(x.dtype) * x if x.ndim == 1 else factors[:, None] * x
