"""A set of vertex pairs: the present ones of a graph, or its absent ones."""

from functools import cached_property, lru_cache

import numpy as np

from planted.arrays import Array
from planted.kernels import products
from planted.kernels.layout import Layout, endpoints, sorted_rows, submatrix

DENSE_ABOVE = 0.07  # the share of all pairs from which a bit matrix is faster than a list, and as small


def tile_side(n: int, count: float) -> int:
    """The side of the tiles for about `count` pairs, or 0 for the dense layout.

    Small tiles stay in the fastest cache, but each must hold enough pairs to repay loading its vertices.
    """
    density = count / (n * (n - 1) / 2) if n > 1 else 0.0
    if density > DENSE_ABOVE:
        return 0
    side = 2048
    while side < 16384 and side * density < 1:
        side *= 2
    return side


class Pairs:
    """A symmetric 0/1 matrix with a zero diagonal. The order of storage is private, and affects no result."""

    def __init__(self, n: int, layout: Layout) -> None:
        self.n = n
        self.layout = layout
        self._rows: tuple[Array, Array] | None = None

    @cached_property
    def degrees(self) -> Array:
        return products.degrees(self.layout, self.n)

    @cached_property
    def count(self) -> int:
        return int(self.degrees.sum(dtype=np.int64)) // 2

    def sums(self, x: Array) -> Array:
        """The matrix times x, which is int32, int64 or float64. Only integer sums are exact."""
        if x.shape != (self.n,) or x.dtype not in (np.int32, np.int64, np.float64):
            raise ValueError(f"x must hold {self.n} int32, int64 or float64 values, not {x.shape} {x.dtype}")
        out = np.empty(self.n, x.dtype)
        products.neighbour_sums(self.layout, np.ascontiguousarray(x), out)
        return out

    def rows(self) -> tuple[Array, Array]:
        """CSR `indptr` and sorted `indices`."""
        if self._rows is None:
            self._rows = sorted_rows(endpoints(self.layout, self.count), self.degrees)
        return self._rows

    def among(self, vertices: Array) -> Array:
        """The dense submatrix of some distinct vertices."""
        return submatrix(self.layout, self.n, np.ascontiguousarray(vertices, dtype=np.int64))


@lru_cache(maxsize=1)
def no_pairs(n: int) -> Pairs:
    return Pairs(n, (np.empty((0, 2), np.uint16), np.empty((0, 3), np.int64), np.empty((0, 0), np.uint64)))
