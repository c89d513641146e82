"""What the store holds of some studies, gathered in one pass over its segments."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from planted.experiment.series import Series
from planted.experiment.store import Damaged, Key, read_segment
from planted.models import BlockModel
from planted.study.fingerprint import Fingerprint, fingerprints, prediction_fingerprint
from planted.study.resolved import Study

PREDICTED = "predicted"  # stored as a series with one constant and no trials


@dataclass(frozen=True)
class Pinned:
    """A study, and the code that its rows must come from: a fingerprint by spec key, and the prediction's."""

    study: Study
    code: dict[str, Fingerprint]

    @classmethod
    def now(cls, study: Study) -> Self:
        return cls(study, fingerprints(study.estimators) | {PREDICTED: prediction_fingerprint()})

    @cached_property
    def digests(self) -> dict[str, str]:
        return {key: each.digest for key, each in self.code.items()}

    def keys(self, cell: BlockModel) -> list[Key]:
        """One for each of the study's estimators."""
        return [Key(cell.key, str(self.study.seed), key, self.digests[key]) for key in self._spec_keys]

    def prediction(self, cell: BlockModel) -> Key:
        return Key(cell.key, "", PREDICTED, self.digests[PREDICTED])

    @cached_property
    def _spec_keys(self) -> list[str]:
        return [spec.key for spec in self.study.estimators]


@dataclass
class Holdings:
    series: dict[Key, Series]
    #: By cell, the store's folders that hold something of use.
    folders: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    #: By cell, seed and estimator, the trials that other code computed: that code, and how many.
    stale: dict[tuple[str, ...], list[tuple[Fingerprint, int]]] = field(default_factory=dict)
    platforms: set[str] = field(default_factory=set)
    damaged: list[Path] = field(default_factory=list)


def wanted_keys(studies: Sequence[Pinned]) -> Iterable[Key]:
    for pinned in studies:
        for cell in pinned.study.cells:
            yield from (*pinned.keys(cell), pinned.prediction(cell))


def gather(studies: Sequence[Pinned], paths: Iterable[Path]) -> Holdings:
    held = Holdings({key: Series() for key in wanted_keys(studies)})
    cells = {key.cell for key in held.series}
    for path in paths:
        try:
            segment = read_segment(path, cells)
        except Damaged:
            held.damaged.append(path)
            continue
        for run in segment.runs:
            if series := held.series.get(run.key):
                series.add(run.first, run.rows)
                series.constants = run.constants
                held.folders[run.key.cell].add(path.parent.name)
                held.platforms.add(run.platform)
            else:
                other = segment.fingerprints[run.key.fingerprint]
                held.stale.setdefault(run.key[:3], []).append((other, len(run.rows)))
    return held
