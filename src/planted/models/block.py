"""Block models: the law of a pair depends only on the communities of its two vertices."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np

from planted.arrays import Floats, Labels
from planted.errors import InputError
from planted.graphs.graph import Graph
from planted.graphs.sampling import BlockSampler
from planted.models import checks
from planted.models.base import Threshold
from planted.models.numbers import Parameter, Vector, exact
from planted.models.pairwise import PairwiseModel
from planted.seeds import Stream
from planted.theory.genie.prediction import block_failure
from planted.theory.margins import kesten_stigum
from planted.theory.pairs import Statuses
from planted.theory.profiles import chances
from planted.theory.weights import pair_weights

Named = tuple[tuple[tuple[str, Any], ...], ...]

LEAST = 1e-200  # in place of a zero chance: an impossible count is then overwhelming evidence
KESTEN_STIGUM = Threshold("kesten-stigum", "Kesten–Stigum", kesten_stigum, recovery="weak", limits="some")


class BlockModel(PairwiseModel):
    """A pair in communities r and s is an edge with probability P[r, s], and may then be censored.

    Attributes:
        n, k: the numbers of vertices and of communities.
        shares, sizes: each community's expected share of the vertices, and its expected size.
        K: the size of community 0, which is exact if it is a planted set.
        P: the k×k matrix of edge probabilities.
        revealed: the chances that a present pair and that an absent pair are revealed. Where nothing is
            censored both are 1, and a graph keeps only its edges.
        signal: exact recovery is possible, as n grows, where this exceeds 1.
    """

    P: Floats
    revealed = 1.0, 1.0

    @property
    def alpha(self) -> float:
        """The chance that a pair is revealed, or NaN if that depends on whether it is present."""
        return self.revealed[0] if self.revealed[0] == self.revealed[1] else math.nan

    @property
    def chances(self) -> Floats:
        """(3, k, k): the probabilities that a pair is present, absent and censored."""
        return chances(self)

    def at_random(self) -> Self:
        """The model that one would fit to these graphs, believing that pairs are censored at random."""
        return self

    @property
    def weights(self) -> Floats:
        return pair_weights(self)

    @cached_property
    def least_weight(self) -> float:
        return float(self.weights[:, 0, 0].min())

    def degree_scores(self, graph: Graph) -> Floats:
        """A vertex's totals are trinomial, once the other labels are averaged out."""
        present, absent, censored = self._degree_weights
        edges = graph.present.degrees
        others = graph.n - 1 - edges if graph.absent is None else graph.absent.degrees
        scores: Floats = present * edges + absent * others
        return scores + censored * (graph.n - 1 - edges - others) if math.isnan(self.alpha) else scores

    @cached_property
    def _degree_weights(self) -> Floats:
        laws = np.array([self.P, 1 - self.P, self.chances[2]])
        return np.asarray(np.log(np.maximum((laws * self.sizes).sum(axis=2) / self.n, LEAST))[..., None])

    @property
    def pair_laws(self) -> Statuses:
        return Statuses(*self.chances[:, 0].T)

    @property
    def genie_failure(self) -> float:
        return block_failure(self)

    def thresholds(self) -> list[Threshold]:
        applies = not self.planted and not math.isnan(kesten_stigum(self))
        return super().thresholds() + [KESTEN_STIGUM] * applies

    @cached_property
    def expected_pairs(self) -> tuple[float, float]:
        (present, absent), edges = (
            self.revealed,
            float(self.sizes @ self.P @ self.sizes) / 2 * (1 - 1 / self.n),
        )
        return present * edges, absent * (self.n * (self.n - 1) / 2 - edges) if self.censored else 0.0

    @cached_property
    def hides_in_bulk(self) -> bool:
        """Roughly, for y = 1: an eigenvalue is seen at λ* + variance/λ*, and the bulk ends at 2√variance.

        `theory.spectral.spectrum` knows better, but is too slow to call for every cell of a plan.
        """
        present, absent, _ = self.chances
        mean = present - absent * self.censored
        variances = (present + absent * self.censored - mean**2) @ self.sizes
        least = np.abs(np.linalg.eigvalsh(mean * np.sqrt(np.outer(self.sizes, self.sizes)))).min()
        if least < 1e-9:  # it has no eigenvector to look for
            return False
        return bool(
            least**2 < variances.min() or least + variances.min() / least < 1.9 * variances.max() ** 0.5
        )

    def draw(self, stream: Stream) -> tuple[Graph, Labels]:
        return self._sampler.draw(stream)

    @cached_property
    def _sampler(self) -> BlockSampler:
        K, pairs = self.K if self.planted else 0, sum(self.expected_pairs)
        return BlockSampler(self.n, K, self.shares, self.P, self.revealed, self.censored, pairs)


def blocks(scalars: Mapping[str, Any], name: str, matrix: Any, k: int) -> tuple[Named, dict[str, Parameter]]:
    """Each entry of a matrix with its name, and the parameters. A 2×2 matrix becomes three scalars."""
    first, second, between = scalars
    rows: tuple[Vector, ...]
    if matrix is not None:
        rows = checks.symmetric(matrix, name, k)
    elif k == 2:
        x, y, z = (exact(value, key) for key, value in scalars.items())
        rows = ((x, z), (z, y))
    else:
        raise InputError(f"{k} communities need the matrix {name}")
    if k > 2:
        return tuple(tuple((f"an entry of {name}", x) for x in row) for row in rows), {name: rows}
    (x, z), (_, y) = rows
    return (((first, x), (between, z)), ((between, z), (second, y))), {first: x, second: y, between: z}


def as_arrays(rho: Any, first: float, second: float, between: float, matrix: Any) -> tuple[Floats, Floats]:
    """The shares and the matrix, from the parameters of either form."""
    if matrix:
        return np.array(rho), np.array(matrix)
    return np.array([rho, 1 - rho]), np.array([[first, between], [between, second]])
