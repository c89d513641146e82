"""A set of vertex pairs: the present ones of a graph, or its absent ones."""

from functools import cache, cached_property, lru_cache

import numpy as np

from planted.arrays import Array, Layout
from planted.kernels.spectra import layout as layouts
from planted.kernels.spectra import products


@cache
def dense_above() -> float:
    """The share of all pairs from which a bit matrix is faster than a list. It affects no result."""
    return 0.016 if products.LOOKUP_BITS == 4 else 0.04  # type: ignore[attr-defined]


def tile_side(density: float) -> int:
    """Small tiles stay in the fastest cache, but each needs enough pairs to repay loading its vertices."""
    side = 2048
    while side < 32768 and side * density < 0.5:
        side *= 2
    return side


class Pairs:
    """A symmetric 0/1 matrix with a zero diagonal. The order of storage is private, and affects no result."""

    def __init__(self, n: int, layout: Layout) -> None:
        self.n = n
        self.layout = (
            layouts.as_dense(layout, n) if len(layout[0]) > dense_above() * n * (n - 1) / 2 else layout
        )
        self.degrees = products.degrees(self.layout, n)

    @classmethod
    def between(cls, n: int, u: Array, v: Array) -> Pairs:
        """The distinct pairs (u[e], v[e]), from int32 arrays."""
        return cls(n, layouts.pack(n, u, v, tile_side(2 * u.size / n**2)))

    def copy(self) -> Pairs:
        twin, (ends, tiles, bits) = object.__new__(Pairs), self.layout
        twin.n = self.n
        twin.layout, twin.degrees = (ends.copy(), tiles.copy(), bits.copy()), self.degrees.copy()
        return twin

    @cached_property
    def count(self) -> int:
        return int(self.degrees.sum(dtype=np.int64)) // 2

    @cached_property
    def listed(self) -> Layout:
        """The layout as a list, even where bits are faster for one vector."""
        if not self.layout[2].size:
            return self.layout
        u, v = self.ends().T.copy()
        return layouts.pack(self.n, u, v, tile_side(1))

    def ends(self) -> Array:
        """A row (u, v) for each pair, in the order of storage."""
        return layouts.endpoints(self.layout, self.count)

    def rows(self) -> tuple[Array, Array]:
        """CSR `indptr` and sorted `indices`."""
        return layouts.sorted_rows(self.ends(), self.degrees)

    def among(self, vertices: Array) -> Array:
        """The dense submatrix of some distinct vertices."""
        return layouts.submatrix(self.layout, self.n, np.ascontiguousarray(vertices, dtype=np.int64))


@lru_cache(maxsize=1)
def no_pairs(n: int) -> Pairs:
    return Pairs(n, (np.empty((0, 2), np.uint16), np.empty((0, 3), np.int64), np.empty((0, 0), np.uint32)))
