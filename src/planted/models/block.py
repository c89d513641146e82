"""Block models: the law of a pair depends only on the communities of its two vertices."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from planted.arrays import Floats, Labels
from planted.errors import InputError
from planted.graphs.graph import Graph
from planted.graphs.sampling import BlockSampler
from planted.models import checks
from planted.models.base import Model
from planted.models.numbers import Parameter, Vector, exact
from planted.seeds import Stream
from planted.theory.genie.prediction import predicted_success

Named = tuple[tuple[tuple[str, Any], ...], ...]


class BlockModel(Model):
    """A pair in communities r and s is present (α·P_rs), absent (α·(1−P_rs)) or censored.

    Where nothing is censored, α = 1 and a graph keeps only its edges.
    """

    P: Floats
    alpha: float

    def prediction(self) -> float:
        return predicted_success(self)

    @property
    def expected_pairs(self) -> tuple[float, float]:
        present = float(self.sizes @ self.P @ self.sizes) * self.alpha / 2 * (1 - 1 / self.n)
        return present, self.alpha * self.n * (self.n - 1) / 2 - present if self.censored else 0.0

    @cached_property
    def hides_in_bulk(self) -> bool:
        """Roughly, for y = 1: an eigenvalue is seen at λ* + variance/λ*, and the bulk ends at 2√variance.

        `theory.spectral.spectrum` knows better, but is too slow to call for every cell of a plan.
        """
        mean = self.alpha * (2 * self.P - 1 if self.censored else self.P)
        variances = ((self.alpha if self.censored else mean) - mean**2) @ self.sizes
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
        return BlockSampler(self.n, K, self.shares, self.P, self.alpha, self.censored, pairs)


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


def weighted_rows(rho: Any, first: float, second: float, between: float, matrix: Any) -> list[list[float]]:
    """ρ∘M_i for each community i, from the parameters of either form."""
    shares: Sequence[float] = rho if matrix else (rho, 1 - rho)
    rows = matrix or ((first, between), (between, second))
    return [[share * x for share, x in zip(shares, row, strict=True)] for row in rows]
