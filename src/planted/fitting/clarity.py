"""Placing vertices when some get clearer answers than others.

An item that is hard to recognise is called "different" even from its own kind. A block model counts each
such answer against its community, and moves it to a small one, where it has fewer to explain. Here each
community has a clear and an unclear half, and the rates of answers depend on the halves of both vertices.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from planted.arrays import Array, Floats
from planted.fitting.beliefs import Beliefs
from planted.fitting.observations import Observations
from planted.fitting.partition import Form, Partition

RATES = 6  # inside a community and between two, for each two halves
EVIDENCE = 3  # the score that a community must add: odds of 20 to 1
UNCLEAR = 0.3  # a first guess at their share


def with_clarity(seen: Observations, labels: Array, k: int, tick: Callable[[], object]) -> Partition:
    """A fit of the answers alone, with tied blocks, begun from these labels."""
    _, present, absent = seen.profiles(labels, k, seen.n)[:, np.arange(seen.n), labels]
    agreement = (present + 2 * present.sum() / max((present + absent).sum(), 1)) / (present + absent + 2)
    halves = 2 * labels + (agreement > np.quantile(agreement, UNCLEAR))
    beliefs = _Halves(seen, Form(pairs=False, free=False), halves, 2 * k, tick)
    whole = beliefs.propagate().merged(np.arange(2 * k) // 2)
    probabilities = beliefs.beliefs[:, ::2] + beliefs.beliefs[:, 1::2]
    return replace(
        whole,
        probabilities=probabilities,
        refinement=beliefs.score() - whole.score,
        labels=probabilities.argmax(axis=1).astype(np.int16),
    )


def with_fewest(seen: Observations, found: Partition, tick: Callable[[], object]) -> Partition:
    """Without the small communities that only held unclear vertices."""
    while found.k > 2:
        assert found.probabilities is not None
        labels = np.delete(found.probabilities, found.sizes.argmin(), axis=1).argmax(axis=1).astype(np.int16)
        if (fewer := with_clarity(seen, labels, found.k - 1, tick)).score < found.score - EVIDENCE:
            break
        found = fewer
    return found


class _Halves(Beliefs):
    """Label 2r + g is half g of community r."""

    def score(self) -> float:
        """As `Partition.score`, for this model."""
        found, (prior, logs, _) = self.partition, self._law(False)
        assert found.answers
        gain = (found.answers.counts * (logs[1:] - np.log(found.answers.rates("flat")))).sum() / 2
        named = found.sizes @ (prior - 2 * np.log(found.sizes.sum()))
        cost = (RATES - 1) * found.answers.cost("tied", 2) + found.cost(self.k // 2 + 1)
        return float(gain + named + found.entropy - cost)

    def _law(self, odds: bool) -> tuple[Floats, Floats, Floats]:
        assert self.partition.answers
        k = self.k // 2
        counts, sizes = (
            self.partition.answers.counts.reshape(2, k, 2, k, 2),
            self.partition.sizes.reshape(k, 2),
        )
        inside = np.einsum("lrgrh->lgh", counts)
        between, same = counts.sum(axis=(1, 3)) - inside, np.eye(k)[None]
        logs = np.kron(same, _log_rates(inside)) + np.kron(1 - same, _log_rates(between))
        prior = np.log(np.outer(sizes.sum(axis=1) + 0.5, sizes.sum(axis=0) + 0.5)).ravel()
        nothing = np.zeros((self.k, self.k))
        return prior, np.concatenate([nothing[None], logs]), nothing


def _log_rates(counts: Floats) -> Floats:
    """Of each answer for each two halves, drawn a little towards their common rate."""
    totals = np.maximum(counts.sum(axis=(1, 2), keepdims=True), 0) + 0.5
    counts = np.maximum(counts, 0) + 2 * totals / totals.sum()
    logs: Floats = np.log(counts / counts.sum(axis=0))
    return logs
