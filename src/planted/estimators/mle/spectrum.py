"""The spectral fact behind every proof: a d with 2·diag(d) ⪰ R, where R is W less its block means."""

import numpy as np

from planted.arrays import Array, Floats
from planted.estimators.mle.objective import Flips
from planted.kernels.ceiling import eigenvalue_ceiling
from planted.study.seeds import Stream

CHANCE = 1e-9  # that any bound of one verdict is wrong


class Remainder:
    """R for the partition of some labels, with the random starts of its Lanczos runs."""

    def __init__(self, flips: Flips, stream: Stream) -> None:
        self._flips, self._stream, self._runs = flips, stream, 0
        sizes = np.array([max(side.size, 1) for side in flips.sides])
        counts, weights = flips.block_counts, flips.objective.weights
        self._means: Floats = (weights[0] * counts[0] + weights[1] * counts[1]) / (sizes * sizes[:, None])

    def means(self, flips: Flips) -> Floats:
        """The block means that R leaves out, for either naming of the sides."""
        return self._means if flips is self._flips else self._means[::-1, ::-1]

    def times(self, x: Array) -> Floats:
        """R·x for integers x, whose sums over the graph are exact."""
        graph, weights, labels = self._flips.problem.graph, self._flips.objective.weights, self._flips.labels
        second = x @ labels
        product = weights[0] * graph.present.sums(x) - (self._means @ (x.sum() - second, second)).take(labels)
        if graph.absent is not None:
            product += weights[1] * graph.absent.sums(x)
        return np.asarray(product)

    def diagonal(
        self, margins: Floats, free: Array, counts: Floats, enough: float, excess: float, floor: float
    ) -> Floats:
        """d with 2·diag(d) ⪰ R among the `free` vertices, to which `counts` are each vertex's pairs.

        It is a multiple of the margins, raised for weak vertices to `floor` times the norm of their row of R.
        """
        flips, graph = self._flips, self._flips.problem.graph
        weights, pairs = flips.objective.weights[:2], counts.sum(axis=1)
        mean = weights @ pairs[:2] / np.maximum(pairs[2], 1)
        variance = np.maximum(weights**2 @ pairs[:2] - mean**2 * pairs[2], 0)
        shape = np.maximum(margins, floor * np.sqrt(variance))
        shape = np.maximum(shape, 0.05 * (shape @ free / np.count_nonzero(free) or 1.0))
        self._runs += 1
        ceiling = eigenvalue_ceiling(
            graph.arrays[0],
            weights,
            self._means,
            flips.labels,
            free / np.sqrt(2 * shape),
            int(flips.counts[:2].sum(axis=1).max()),
            enough,
            excess,
            CHANCE / (self._runs * (self._runs + 1)),
            self._stream.child(f"start {self._runs}").state(),
        )
        return np.asarray(ceiling * shape)
