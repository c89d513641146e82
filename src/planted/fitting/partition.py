"""A labelling, what it counts between communities, and the penalised likelihood by which fits compete."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from planted.arrays import Array, Floats
from planted.fitting.blocks import TIES, TINY, Blocks, Ties


@dataclass(frozen=True)
class Form:
    """What a model takes as evidence of communities."""

    #: Whether it models which pairs are observed. If not, it takes them as given, and models their answers.
    pairs: bool
    #: Whether it takes each vertex's number of pairs as given: the degree correction of Karrer and Newman.
    corrected: bool = False
    #: Whether it may do without ties between blocks.
    free: bool = True

    @property
    def loosest(self) -> tuple[Ties, Ties]:
        """The fewest ties allowed, for the pairs and for the answers. Small communities are denser."""
        return ("free", "free") if self.free else ("inside", "tied")

    def allows(self, pairs: Blocks, answers: Blocks | None) -> bool:
        """Whether the best ties of these blocks are among its own."""
        parts = zip((self.pairs and pairs, answers), self.loosest, strict=True)
        return all(TIES.index(part.ties) <= TIES.index(loosest) for part, loosest in parts if part)


@dataclass(frozen=True, eq=False)
class Partition:
    """Where vertices are uncertain, the counts are expectations and the labels are the likeliest."""

    form: Form
    labels: Array
    sizes: Floats
    pairs: Blocks
    answers: Blocks | None
    entropy: float = 0.0
    probabilities: Array | None = None
    #: What a finer model of the same communities adds to the score.
    refinement: float = 0.0

    @property
    def k(self) -> int:
        return self.sizes.size

    @property
    def parts(self) -> list[Blocks]:
        """Those that count as evidence."""
        return [part for part in (self.form.pairs and self.pairs, self.answers) if part]

    @cached_property
    def score(self) -> float:
        """About the log of how much likelier the graph is with these k communities than with one.

        It is the Bethe approximation to the likelihood over all labellings, less the cost of the parameters.
        """
        named = float(_spread(self.sizes).sum() - _spread(self.sizes.sum()))
        explained = sum(part.score for part in self.parts) + self.refinement
        return explained + named + self.entropy - self.cost(self.k)

    @property
    def structured(self) -> bool:
        return self.k > 1 and self.score > 0

    def cost(self, k: int) -> float:
        """Of the shares: each is known to about the square root of its community's size."""
        return (k - 1) * math.log(max(self.labels.size / (2 * max(k, 1)), 1.5)) / 2

    @cached_property
    def merge_gains(self) -> Floats:
        """[r, s]: how much the score would rise if those two communities were one, for certain labels."""
        own = _spread(self.sizes)
        gains: Floats = _spread(self.sizes + self.sizes[:, None]) - own - own[:, None]
        gains += sum(part.scores_if_merged() - part.score for part in self.parts)
        gains += self.cost(self.k) - self.cost(self.k - 1)
        np.fill_diagonal(gains, -np.inf)
        return gains

    def mergers(self, least: int) -> Iterator[Partition]:
        """Ever fewer communities, down to `least`, by the mergers that cost least."""
        found = self
        while found.k > least:
            # Many communities merge several pairs at a time, since the gains take k³ steps to find.
            most, names, taken = min(1 + found.k // 8, found.k - least), np.arange(found.k), set[int]()
            pairs = np.triu_indices(found.k, 1)
            for r, s in np.transpose(pairs)[np.argsort(-found.merge_gains[pairs])[:most]].tolist():
                if taken.isdisjoint((r, s)):
                    taken |= {r, s}
                    names[s] = r
            found = found.merged(np.unique(names, return_inverse=True)[1])
            yield found

    def merged(self, names: Array) -> Partition:
        """Community r becomes names[r]."""
        into = np.eye(names.max() + 1)[names]
        answers = self.answers and self.answers.merged(into)
        labels = names.astype(self.labels.dtype)[self.labels]
        return Partition(self.form, labels, self.sizes @ into, self.pairs.merged(into), answers)


def _spread(sizes: Floats | float) -> Floats:
    spread: Floats = sizes * np.log(np.maximum(sizes, TINY))
    return spread
