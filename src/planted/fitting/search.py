"""The best communities under one form of model, and how many there are.

Labels climb from a few spectral starts. Then every community is halved and the likeliest pairs are merged,
for as long as that helps. Belief propagation has the last word, since only it is right about a weak signal.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import chain

import numpy as np

from planted.arrays import Array
from planted.fitting.beliefs import Beliefs
from planted.fitting.dispersion import dispersion
from planted.fitting.limits import most_communities
from planted.fitting.observations import Observations
from planted.fitting.partition import Form, Partition
from planted.fitting.starts import Embedding, k_means
from planted.seeds import Stream

FIRST_GUESS = 12  # at the number of communities: merging lowers it, and halving raises it
FITS = 1.2  # a dispersion up to this is chance
WORK = 2e7  # pairs × rounds of halving and merging: a small graph can afford to be unlucky more often


class Search:
    """For k communities, or with k None for as many as the graph bears out."""

    def __init__(self, seen: Observations, k: int | None, stream: Stream, tick: Callable[[], object]) -> None:
        self.seen, self.k, self.stream, self.tick = seen, k, stream, tick
        self._embeddings: dict[bool, Embedding] = {}

    def best(self, form: Form, hints: Sequence[Partition] = ()) -> Partition:
        """`hints` are fits under other forms, from which to start too."""
        k = self.k or min(FIRST_GUESS, max(self.seen.n // 3, 2))
        starts = ((labels, k) for labels in self._starts(form, k))
        climbed = None
        for labels, count in chain(((hint.labels, hint.k) for hint in hints), starts):
            climbed = _better(climbed, self._merged(self.beliefs(form, labels, count).climb()))
            if self.k and self.is_clear(climbed):
                return self.propagated(form, climbed.labels, climbed.k)
        assert climbed
        climbed = self._reshuffled(climbed)
        found = self.propagated(form, climbed.labels, climbed.k)
        if self.k:
            return self._from_starts(found, self.k)
        while found.k < min(FIRST_GUESS, self.seen.n // 2):
            if (larger := self._from_starts(found, found.k + 1, first=True)).score < found.score + 0.01:
                break
            found = larger
        return found

    def given(self, k: int) -> "Search":
        """For that many communities, from the same eigenvectors."""
        twin = copy(self)
        twin.k = k
        return twin

    def is_clear(self, found: Partition) -> bool:
        """Whether no two communities could be one, and the model fits: then there is no more to find."""
        return bool(found.merge_gains.max() < 0) and self.fits(found)

    def fits(self, found: Partition) -> bool:
        return dispersion(self.seen, found) < FITS

    def beliefs(self, form: Form, labels: Array, k: int) -> Beliefs:
        return Beliefs(self.seen, form, labels, k, self.tick)

    def propagated(self, form: Form, labels: Array, k: int, rival: float = -np.inf) -> Partition:
        beliefs = self.beliefs(form, labels, k)
        beliefs.propagate(rival)
        return beliefs.finish()

    def _from_starts(self, found: Partition, k: int, first: bool = False) -> Partition:
        """Climbing fits a weak signal's noise, so propagate from the starts themselves."""
        for labels in self._starts(found.form, k):
            found = _better(found, self.propagated(found.form, labels, k, found.score))
            if first and found.k > 1:
                break
        return found

    def _reshuffled(self, found: Partition) -> Partition:
        rounds = int(np.clip(WORK / (self.seen.pairs + 10 * found.k**3), 3, 20))
        patience, misses = min(1 + rounds // 7, found.k), 0
        for number in range(rounds):
            labels = self._embedding(found.form).halved(
                found.labels, found.k, self.stream.child(f"cut {number}")
            )
            new = self._merged(self.beliefs(found.form, labels, 2 * found.k).climb(4))
            misses = 0 if new.score > found.score + 1 + 1e-4 * abs(found.score) else misses + 1
            found = _better(found, new)
            if misses >= patience or ((self.k or misses) and self.is_clear(found)):
                break
        return found

    def _merged(self, found: Partition) -> Partition:
        """Down to k communities, or to the best number on the way to one. Labels climb every few mergers."""
        while found.k > (self.k or 1):
            stage = max(self.k or 1, found.k * 2 // 3)
            path = [found, *found.mergers(stage if self.k else 1)]
            allowed = [each for each in path if each.k <= most_communities(self.seen.n, self.seen.pairs)]
            goal = self.k or max(allowed, key=lambda each: each.score).k
            if goal == found.k:
                break
            merged = next(each for each in path if each.k <= max(goal, stage))
            found = self.beliefs(found.form, merged.labels, merged.k).climb(12 if merged.k == goal else 3)
        return found

    def _starts(self, form: Form, k: int) -> Iterator[Array]:
        if form.pairs and not form.corrected:  # a denser community may show in the degrees alone
            yield k_means(self.seen.degrees[:, None], k, self.stream.child("degrees"))
        yield from self._embedding(form).starts(k, self.stream.child(f"{k} means"))

    def _embedding(self, form: Form) -> Embedding:
        if form.pairs not in self._embeddings:
            self._embeddings[form.pairs] = Embedding(self.seen, form.pairs, self.k or FIRST_GUESS)
        return self._embeddings[form.pairs]


def _better(old: Partition | None, new: Partition) -> Partition:
    return new if old is None or new.score > old.score else old
