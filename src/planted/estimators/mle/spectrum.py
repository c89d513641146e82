"""The spectral fact behind every proof: a d with 2·diag(d) ⪰ R, where R is J less its block means."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count

import numpy as np

from planted.arrays import Floats
from planted.estimators.mle.search import Exhausted
from planted.estimators.mle.suspects import Suspects
from planted.kernels.mle import ceiling as ceilings
from planted.kernels.mle import couplings
from planted.seeds import Stream

CHANCE = 1e-9  # that any bound of one proof is wrong

Start = tuple[float, Stream]


def starts(stream: Stream, chance: float = CHANCE) -> Iterator[Start]:
    """For each run of Lanczos, its share of the chance of error and its own randomness."""
    for run in count(1):
        yield chance / (run * (run + 1)), stream.child(f"start {run}")


class Remainder:
    """R among the suspect vertices, which its vectors list in order of side.

    Since f_u·f_v ≥ 0, raising a coupling keeps every bound true. Those below `least[r, s]` are raised to it.
    """

    def __init__(self, suspects: Suspects, least: Floats | float = -np.inf) -> None:
        self.flips, self._counts = suspects.flips, suspects.counts
        self.vertices, self.sizes = np.concatenate(suspects.sides), suspects.sizes
        self._first = suspects.sides[0].size
        self.parts = slice(0, self._first), slice(self._first, None)
        self.couplings = np.maximum(self.flips.objective.couplings, least)
        self._table, self.means = couplings.centred(self.couplings, self._counts, self.vertices, self._first)
        #: R times the indicator of each side.
        self.to_sides = couplings.side_sums(self._table, self._counts, self.vertices, self._first)

    def times(self, x: Floats) -> Floats:
        """R·x for x in [0, 1], which is first rounded in place so that the sums over the graph are exact."""
        return self._product(self._table, x)

    def squares_times(self, x: Floats) -> Floats:
        """(R∘R)·x for x ≥ 0, roughly."""
        most = x.max() or 1.0
        return np.asarray(self._product(self._squares, x / most) * most)

    def row_norms(self) -> Floats:
        first, second = couplings.side_sums(self._squares, self._counts, self.vertices, self._first)
        return np.asarray(np.sqrt(np.maximum(first + second, 0)))

    def diagonal(self, shape: Floats, enough: float, excess: float, start: Start) -> Floats:
        """A multiple of `shape` > 0: `enough` times it, or about `excess` times the least that would do."""
        flips, (chance, stream) = self.flips, start
        scale = np.zeros(flips.labels.size)
        scale[self.vertices] = (2 * shape) ** -0.5
        layouts, degree = flips.problem.graph.layouts, flips.problem.graph.max_degree
        ceiling = ceilings.eigenvalue_ceiling(
            layouts, self._table, flips.labels, scale, degree, enough, excess, chance, stream.state()
        )
        diagonal = ceiling * shape
        if not diagonal.sum() < np.inf:
            raise Exhausted
        return diagonal

    @cached_property
    def _squares(self) -> Floats:
        squares = (self.couplings - self.means) ** 2
        squares[:2] -= squares[2]
        return np.asarray(squares)

    def _product(self, table: Floats, x: Floats) -> Floats:
        problem = self.flips.problem
        grain = 2.0 ** (30 - problem.graph.max_degree.bit_length())
        return couplings.product(problem.graph.layouts, table, self.flips.labels, self.vertices, x, grain)
