"""The fitted model in the terms of the papers: shares, probabilities and a signal."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from planted.arrays import Array, Floats
from planted.fitting.observations import Observations
from planted.fitting.partition import Partition
from planted.theory.divergence import closest

DENSE = 0.15  # the share of all pairs past which the lack of an edge is evidence too
EMPTY = 0.5  # a block that is expected to have fewer pairs than this has none


@dataclass(frozen=True, eq=False)
class Parameters:
    """A block model on n vertices. Under degree correction, the probabilities are averages over a block."""

    n: int
    #: How many vertices are likeliest to be in each community.
    members: Array
    shares: Floats
    #: The chance that a pair is an edge; or, in a censored graph, that an answer says "present".
    P: Floats
    #: In a censored graph, the mean number of independent answers about a pair. Otherwise None.
    alpha: Floats | None

    @classmethod
    def of(cls, seen: Observations, found: Partition) -> Parameters:
        assert found.probabilities is not None
        chances = found.probabilities.astype(np.float64)
        sizes = chances.sum(axis=0)
        pairs = np.outer(sizes, sizes) - chances.T @ chances
        overall = seen.pairs / math.comb(seen.n, 2)
        density = np.full_like(pairs, overall)
        if found.form.pairs:
            density = found.pairs.rates(prior=0)[0]
        if found.form.corrected:
            density = np.where(
                pairs > EMPTY, density * found.pairs.exposure / np.maximum(pairs, EMPTY), overall
            )
        density = np.minimum((density + density.T) / 2, 1)
        common = seen.n, np.bincount(found.labels, minlength=found.k), sizes / sizes.sum()
        if not found.answers:
            return cls(*common, density, None)
        worth = found.answers.exposure.sum() / (2 * seen.pairs)
        return cls(*common, found.answers.rates(prior=0)[0], density * worth)

    def among(self, communities: Array) -> Parameters:
        """Those communities alone, in that order."""
        block, shares = np.ix_(communities, communities), self.shares[communities]
        alpha = None if self.alpha is None else self.alpha[block]
        return Parameters(self.n, self.members[communities], shares / shares.sum(), self.P[block], alpha)

    @property
    def _as_in_papers(self) -> Parameters:
        """Without empty communities. A dense graph is a censored one in which every pair is revealed."""
        own = self.among(np.flatnonzero(self.members))
        dense = own.alpha is None and own.shares @ own.P @ own.shares > DENSE
        return replace(own, alpha=np.ones_like(own.P)) if dense else own

    @cached_property
    def signal(self) -> float:
        """The least Δ₊ between two communities' mean counts, over log n. NaN with only one community."""
        own = self._as_in_papers
        if own.shares.size < 2:
            return math.nan
        layers = [own.P] if own.alpha is None else [own.alpha * own.P, own.alpha * (1 - own.P)]
        return closest(np.hstack([layer * own.shares for layer in layers]) * self.n / math.log(self.n))

    def signal_with(self, degrees: Floats) -> float:
        """The signal where the degrees are as given. It is lower than with even ones, since errors are made
        at the vertices with the fewest pairs: n^(−signal) is the mean of a vertex's Chernoff bound.
        """
        missed = max(1 - self.signal * math.log(self.n) / degrees.mean(), 1e-9)  # the bound from one pair
        bound = scipy.special.logsumexp(degrees * math.log(missed)) - math.log(degrees.size)
        return min(self.signal, float(-bound / math.log(self.n)))

    def study(self) -> str | None:
        """The text of a study of the nearest model that we can sample. None with only one community."""
        own, scale = self._as_in_papers, self.n / math.log(self.n)
        if own.shares.size < 2:
            return None
        parts = np.maximum(np.rint(own.shares * 10**8), 1).astype(int)
        parts[parts.argmax()] += 10**8 - parts.sum()
        P = np.clip(
            own.P, 1e-3 / self.n**2 if own.alpha is None else 1e-4, 1 - 1e-4
        )  # neither end is allowed
        if own.alpha is None:
            name, matrix, mean = "sbm", _rows("Q", P * scale), float(own.shares @ P @ own.shares)
            note = "Every vertex of a community has the same expected degree here."
        else:
            mean = min(float(own.shares @ own.alpha @ own.shares), 1)
            name, matrix = "csbm", [f"  alpha: {_number(mean)}", *_rows("P", P)]
            note = "Every pair has the same chance to be asked here, and is asked at most once."
        trials = int(np.clip(2e7 / (mean * self.n**2 / 2 + 10 * self.n), 5, 100))
        return "\n".join([
            "# The model that `planted fit` found. Run it with: planted run study.yaml",
            f"# {note}",
            "# To sweep a parameter, put a list of values in its place.",
            "title: The fitted model",
            f"model: {name}",
            "parameters:",
            f"  n: {self.n}",
            f"  rho: {{shares: [{', '.join(f'{part / 10**8:.8f}' for part in parts)}]}}",
            *matrix,
            "estimators: [fit, polished, genie]",
            f"trials: {trials}\n",
        ])  # fmt: skip


def _rows(name: str, matrix: Floats) -> list[str]:
    return [f"  {name}:", *(f"    - [{', '.join(map(_number, row))}]" for row in matrix)]


def _number(value: float) -> str:
    return np.format_float_positional(value, precision=6, fractional=False, trim="-")
