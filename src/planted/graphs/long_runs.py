"""Going on with Lanczos on a large graph, once a few steps have shown that an eigenvalue is in the bulk.

Two things then repay their cost. A list of pairs is rearranged for faster products, which changes no bit.
And a basis that outgrows its memory is folded into a few rows, as in "Lanczos with compression" (Casulli,
Kressner and Shao), which leaves the recurrence as it is and moves a vector by under 1e-5.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from planted.arrays import Array, Floats
from planted.graphs.graph import Graph
from planted.graphs.pairs import Pairs
from planted.kernels.spectra import lanczos, products, strips

if TYPE_CHECKING:
    from planted.kernels.spectra.lanczos import Folds, Run

PAUSE = 20  # steps. Eigenvalues outside the bulk seldom take as many
MANY_PAIRS = 100_000  # from which Python's part in a step is slight
BASIS_BYTES, LEAST_ROWS = 2**28, 64  # for each matrix
RANK = 16  # of what one end of the spectrum can come to need from a basis, beyond its present Ritz vectors


def plan(graph: Graph, steps: int) -> tuple[int, int]:
    """The rows of the basis, and after how many steps to `resume`."""
    (present, absent), room = graph.arrays[0], BASIS_BYTES // (4 * graph.n)
    if room > steps and len(present[0]) + len(absent[0]) < MANY_PAIRS:
        return steps + 1, steps
    return min(steps + 1, max(LEAST_ROWS, room)), min(PAUSE, steps)


def resume(
    graph: Graph, weights: Floats, wanted: Array, tolerances: tuple[float, float], basis: Array, steps: range,
    run: Run,
) -> None:  # fmt: skip
    """Take those steps as `lanczos.lanczos` would have, and leave the answer in `run`."""
    _, taken, _, tridiagonals, _ = run
    if lanczos.RUNNING not in taken:
        return
    unit, degrees, room = lanczos.fixed_unit(graph.max_degree), graph.arrays[1], basis.shape[1]
    kinds = zip((graph.present, graph.absent), weights.T / unit, strict=True)
    terms = [(_product(pairs), factors) for pairs, factors in kinds if pairs and factors.any()]
    sizes, combinations = folds = (
        np.zeros((len(basis), 2), np.int64),
        np.empty((len(basis), room, steps.stop)),
    )
    for j in steps:
        running = [m for m in range(len(basis)) if taken[m] == lanczos.RUNNING]
        if not running:
            return
        for m in running:
            if j + 1 - sizes[m, 1] == room:
                _fold(basis[m], tridiagonals[m, :, : j - 1], wanted[m], (sizes[m], combinations[m]))
        first, last = running[0], running[-1]
        x, y = basis[first, j - sizes[first, 1] :], basis[last, j - sizes[last, 1] :]
        fixed = lanczos.to_fixed(x[0], y[0], first < last, unit)
        for m in running:
            basis[m, j + 1 - sizes[m, 1]] = 0
        for product, factors in terms:
            lanczos.add_sums(product(fixed), factors[first], factors[last], x[1], y[1])
        lanczos.advance(degrees, weights, wanted, tolerances, basis, j, False, run, folds)


def _product(pairs: Pairs) -> Callable[[Array], Array]:
    """Strips are the faster form where a row has several entries in each."""
    ends, tiles, _ = pairs.layout
    density = 2 * len(ends) / pairs.n**2
    width = 8192 if density * 8192 >= 8 else 16384
    side = tiles[:, :2].min(initial=width, where=tiles[:, :2] > 0) if len(tiles) > 1 else pairs.n
    fits = pairs.n <= width or (width % side == 0 and ends.max(initial=0) < side)
    if density * min(width, pairs.n) < 6 or not fits:
        return partial(products.narrow_sums, pairs.layout)
    arranged = strips.arrange(pairs.layout, pairs.n, int(pairs.degrees.max()), width)
    return partial(strips.lane_sums, arranged, width)


def _fold(basis: Array, tridiagonal: Floats, wanted: Array, folds: Folds) -> None:
    """Replace all but the last two Lanczos vectors by the combinations of them that can still be needed.

    Any later Ritz vector of value θ begins with a multiple of (T − θ)⁻¹ times the last unit vector, and θ is
    no nearer to the bulk than the wanted Ritz values are now. Those vectors nearly lie in a small subspace.
    """
    (alpha, beta), (sizes, combinations), (top, bottom) = tridiagonal, folds, wanted
    size, (kept, saved) = alpha.size, sizes
    values, ritz = np.linalg.eigh(np.diag(alpha) + np.diag(beta[:-1], -1))
    needed, rank = [], 0
    for count, heights, vectors in ((top, values[::-1], ritz[:, ::-1]), (bottom, -values, ritz)):
        if count:
            thetas = heights[count - 1] + np.ptp(values) * np.geomspace(1e-8, 10, 60)
            rest = vectors[:, count:] @ (vectors[-1, count:, None] / (heights[count:, None] - thetas))
            needed += [vectors[:, :count], rest / np.maximum(np.linalg.norm(rest, axis=0), 1e-300)]
            rank += count + RANK
    rows = np.eye(size - saved, size, saved)  # each row of the basis, in terms of the Lanczos vectors
    rows[:kept] = 0
    rows[:kept, : kept + saved] = combinations[:kept, : kept + saved]
    mixing = np.linalg.svd(rows @ np.hstack(needed))[0][:, :rank].T
    combinations[:rank, :size], sizes[:] = mixing @ rows, (rank, size - rank)
    mixing = mixing.astype(np.float32)
    for start in range(0, basis.shape[1], 2048):
        part = basis[:, start : start + 2048]
        part[:rank] = mixing @ part[: len(rows)]
    basis[rank : rank + 2] = basis[len(rows) : len(rows) + 2]
