"""The best communities under one form of model, and how many there are.

Labels climb from a few spectral starts. Then every community is halved and the likeliest pairs are merged,
for as long as that helps. Belief propagation has the last word, since only it is right about a weak signal.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import chain, islice

import numpy as np

from planted.arrays import Array
from planted.fitting.beliefs import Beliefs, resolution
from planted.fitting.dispersion import dispersion
from planted.fitting.limits import most_communities
from planted.fitting.observations import Observations
from planted.fitting.partition import Form, Partition
from planted.fitting.starts import Embedding, k_means
from planted.seeds import Stream

FIRST_GUESS = 12  # at the number of communities: merging lowers it, and halving raises it
DEGREE_CLASSES = 4
SMALL = 30_000  # pairs
WORK = 2e7  # pairs × rounds of halving and merging: a small graph can afford to be unlucky more often


class Search:
    """For k communities, or with k None for as many as the graph bears out."""

    def __init__(self, seen: Observations, k: int | None, stream: Stream, tick: Callable[[], object]) -> None:
        self.seen, self.k, self.stream, self.tick = seen, k, stream, tick
        self._embeddings: dict[bool, Embedding] = {}

    def best(self, form: Form, hints: Sequence[Partition] = ()) -> Partition:
        """`hints` are fits under other forms, from which to start too."""
        starts = ((labels, self._first_k) for labels in self._starts(form, self._first_k))
        found = None
        for labels, count in chain(((hint.labels, hint.k) for hint in hints), starts):
            climbed = self._merged(self.beliefs(form, labels, count).climb())
            found = self._better(found, form, climbed.labels, climbed.k)
            if clear := self._is_clear(climbed, found):
                break
            if self.k:  # climbing fits the noise of a weak signal
                found = self._better(found, form, labels, count)
        assert found
        if not (self.k and clear):
            found = self._reshuffled(found)
        while not self.k and found.k < min(FIRST_GUESS, self.seen.n // 2):
            count = found.k + 1
            for labels in islice(self._starts(form, count), 1 if found.k > 1 else None):
                found = self._better(found, form, labels, count)
            if found.k < count:
                break
        return found

    def rough(self, form: Form) -> Partition:
        """From one start, by climbing alone."""
        labels = next(self._starts(form, self._first_k))
        return self._merged(self.beliefs(form, labels, self._first_k).climb())

    def by_degree(self, found: Partition, form: Form) -> Partition:
        """From these communities, each cut into classes of degree."""
        labels = DEGREE_CLASSES * found.labels
        for r in np.unique(found.labels):
            members = found.labels == r
            roots = np.sqrt(self.seen.degrees[members, None])  # whose noise is the same at any degree
            labels[members] += k_means(roots, DEGREE_CLASSES, self.stream.child(f"degrees in {r}"))
        climbed = self._merged(self.beliefs(form, labels, DEGREE_CLASSES * found.k).climb())
        return self._better(None, form, climbed.labels, climbed.k)

    @property
    def _first_k(self) -> int:
        return self.k or min(FIRST_GUESS, max(self.seen.n // 3, 2))

    def given(self, k: int) -> Search:
        """For that many communities, from the same eigenvectors."""
        twin = copy(self)
        twin.k = k
        return twin

    def _is_clear(self, climbed: Partition, found: Partition) -> bool:
        """Whether there is no more to find: the model fits, and no two communities could be one."""
        if climbed.k != found.k or not self.is_sure(found):
            return False
        return bool(climbed.merge_gains.max() < 0) and self.fits(climbed)

    def is_sure(self, found: Partition) -> bool:
        """A small graph must leave little doubt, since it fits more easily and costs little to search."""
        return self.seen.pairs >= SMALL or found.entropy < self.seen.n / 50

    def fits(self, found: Partition) -> bool:
        ratio, error = dispersion(self.seen, found)
        return ratio < 1.03 + 3 * error

    def beliefs(self, form: Form, labels: Array, k: int) -> Beliefs:
        return Beliefs(self.seen, form, labels, k, self.tick)

    def propagated(self, form: Form, labels: Array, k: int, rival: float = -np.inf) -> Partition:
        beliefs = self.beliefs(form, labels, k)
        beliefs.propagate(rival)
        return beliefs.finish()

    def _better(self, found: Partition | None, form: Form, labels: Array, k: int) -> Partition:
        """The better of what was found and what these labels lead to."""
        new = self.propagated(form, labels, k, found.score if found else -np.inf)
        while not self.k and (used := np.unique(new.labels)).size < new.k:  # one with no vertex is not found
            new = self.propagated(form, np.searchsorted(used, new.labels), used.size)
        return new if found is None or new.score > found.score + resolution(found) else found

    def _reshuffled(self, found: Partition) -> Partition:
        rounds = int(np.clip(WORK / (self.seen.pairs + 10 * found.k**3), 3, 20))
        form, patience, misses = found.form, min(1 + rounds // 5, found.k), 0
        for number in range(rounds):
            labels = self._embedding(form).halved(found.labels, found.k, self.stream.child(f"cut {number}"))
            climbed, before = self._merged(self.beliefs(form, labels, 2 * found.k).climb(4)), found.score
            found = self._better(found, form, climbed.labels, climbed.k)
            misses = 0 if found.score > before + 1 + 1e-4 * abs(before) else misses + 1
            if misses >= patience or ((self.k or misses) and self._is_clear(climbed, found)):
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
            self._embeddings[form.pairs] = Embedding(self.seen, form.pairs, self.k or FIRST_GUESS, self.tick)
        return self._embeddings[form.pairs]
