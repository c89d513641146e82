"""From some labels to better ones nearby: sweeps of the vertices, each followed by new parameters."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from planted.arrays import Array, Floats
from planted.fitting.blocks import Blocks
from planted.fitting.observations import Observations
from planted.fitting.partition import Form, Partition
from planted.kernels.fitting import messages

LEAST_FACTOR = 1e-12  # no one pair is surer than this
WORK = 2e8  # pairs × communities × sweeps, after which a large graph's beliefs are taken as they are


def resolution(found: Partition) -> float:
    """A change in the score below this counts as none."""
    return 0.02 + 1e-5 * (found.labels.size + 3 * abs(found.score))


class Beliefs:
    """Belief propagation under one form, begun from certain labels. `tick` hears of each sweep."""

    def __init__(
        self, seen: Observations, form: Form, labels: Array, k: int, tick: Callable[[], object] = lambda: None
    ) -> None:
        self.seen, self.form, self.k, self.tick = seen, form, k, tick
        self.activity = seen.degrees if form.corrected else np.ones(seen.n)
        self.labels = labels.astype(np.int16)
        self.beliefs, self.messages = np.zeros((seen.n, k), np.float32), np.empty((0, k), np.float32)
        self.partition, _ = self._sweep(np.zeros(k), np.zeros((3, k, k)), np.zeros((k, k)), 0.0, 1.0, False)

    def climb(self, sweeps: int = 12) -> Partition:
        """Move each vertex to its likeliest community, until hardly any moves."""
        for _ in range(sweeps):
            self.partition, moved = self._sweep(*self._law(False), 0.0, 1e-9, False)
            if moved <= self.seen.n / 500:
                break
        return self.partition

    def propagate(self, rival: float = -math.inf) -> Partition:
        """Expectation–maximisation, until the score is steady or has no hope of passing the rival's."""
        self.messages = np.empty((self.seen.pairs, self.k), np.float32)  # most of it may never be touched
        self.beliefs[np.arange(self.seen.n), self.labels] = 1
        steady = 0
        for _ in range(self._most_sweeps):
            before = self.partition.score
            self.partition, moved = self._softly(False)
            change = abs(self.partition.score - before)
            steady = steady + 1 if change < resolution(self.partition) else 0
            hopeless = steady == 0 and self.partition.score + 25 * change < rival
            if steady == 2 or hopeless or (steady and self._is_slight(moved)):
                break
        return self._with_probabilities()

    def finish(self) -> Partition:
        """Propagate with the parameters fixed, and with the exact law of a pair where there is one.

        The search counts a pair as a Poisson event, under which estimates of the rates are unbiased. That
        understates the evidence of dense blocks.
        """
        if self.form.pairs and not self.form.corrected:
            for _ in range(self._most_sweeps // 4):
                if self._is_slight(self._softly(True)[1]):
                    break
        return self._with_probabilities()

    def _is_slight(self, moved: float) -> bool:
        return moved < 0.05 + 1e-4 * self.seen.n

    @property
    def _most_sweeps(self) -> int:
        return int(np.clip(WORK / (self.k * (self.seen.pairs + self.seen.n)), 12, 150))

    def _with_probabilities(self) -> Partition:
        labels = self.beliefs.argmax(axis=1).astype(np.int16)
        return replace(self.partition, labels=labels, probabilities=self.beliefs)

    def _softly(self, odds: bool) -> tuple[Partition, float]:
        prior, logs, rates = self._law(odds)
        reach = min(float(np.ptp(logs, axis=2).max(axis=1) @ self.seen.weights.max(axis=0)[:3]), 12)
        return self._sweep(prior, logs, rates, reach + max(math.log(self.seen.n), 6), 0.0, odds)

    def _law(self, odds: bool) -> tuple[Floats, Floats, Floats]:
        found, logs, rates = self.partition, np.zeros((3, self.k, self.k)), np.zeros((self.k, self.k))
        # Communities that explain nothing yet are left free to, or they would never grow.
        flat = all(part.ties == "flat" for part in found.parts)
        if self.form.pairs:
            rates = found.pairs.rates(found.pairs.loosest if flat else None)[0]
            if odds:
                rates = rates / np.maximum(1 - rates, 1e-3)
            logs[0] = np.log(rates)
        if found.answers:
            logs[1:] = np.log(found.answers.rates(found.answers.loosest if flat else None))
        return np.log(found.sizes + 0.5), logs, rates

    def _sweep(
        self, prior: Floats, logs: Floats, rates: Floats, margin: float, loyalty: float, odds: bool
    ) -> tuple[Partition, float]:
        k, weights = self.k, self.seen.weights[:, :3]
        kinds = len(weights) if margin else 0  # certain labels need no factors
        exponents = (weights[:kinds] @ logs.reshape(3, -1)).reshape(-1, k, k)
        exponents = np.maximum(exponents - exponents.max(axis=(1, 2), keepdims=True), math.log(LEAST_FACTOR))
        factors = np.exp(exponents).astype(np.float32)
        counts, joint, moments = np.zeros((k, 4 * k)), np.zeros((kinds, k, k)), np.zeros((k + 2, k))
        entropy, moved = messages.sweep(
            (*self.seen.arrays, self.activity), (prior, logs, factors, rates),
            (self.labels, self.beliefs, self.messages), (counts, joint, moments), margin, loyalty, odds,
        )  # fmt: skip
        self.tick()
        joint *= factors
        counts = counts.reshape(k, k, 4).transpose(2, 0, 1)[:3] + np.tensordot(weights[:kinds].T, joint, 1)
        counts = counts + counts.transpose(0, 2, 1)
        exposure = np.maximum(np.outer(moments[1], moments[1]) - moments[2:], 0)
        pairs = Blocks(counts[:1], exposure, self.form.loosest[0])
        answers = (
            Blocks(counts[1:], counts[1] + counts[2], self.form.loosest[1]) if self.seen.censored else None
        )
        entropy -= float((joint * exponents).sum())
        return Partition(self.form, self.labels.copy(), moments[0], pairs, answers, entropy), moved
