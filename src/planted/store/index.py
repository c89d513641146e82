"""What the store holds of some studies, gathered in one pass over its segments."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from planted.errors import InputError
from planted.models.base import Model
from planted.store.fingerprint import Fingerprint, fingerprints, prediction_fingerprint, text_digest
from planted.store.segments import Key, read_store
from planted.study.resolved import Study
from planted.trials.series import Series

PREDICTED = "predicted"  # stored as a series with one constant and no trials
CHANGED = "the code has changed since this run was planned; run the same command again"


@dataclass(frozen=True)
class Pinned:
    """A study, and the code that its rows must come from: a fingerprint by spec key, and the prediction's."""

    study: Study
    code: dict[str, Fingerprint]
    text: str  # while the package has this text, its fingerprints need not be worked out again

    @classmethod
    def now(cls, study: Study) -> Self:
        text = text_digest()  # first, so that an edit made meanwhile is noticed
        return cls(study, fingerprints(study.estimators) | {PREDICTED: prediction_fingerprint()}, text)

    def to_json(self) -> dict[str, Any]:
        parts = {each.digest: each.parts for each in self.code.values()}
        return {"study": self.study.to_json(), "digests": self.digests, "parts": parts, "text": self.text}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        known = {digest: Fingerprint(parts) for digest, parts in data["parts"].items()}
        code = {key: known[digest] for key, digest in data["digests"].items()}
        return cls(Study.from_json(data["study"]), code, data["text"])

    @cached_property
    def digests(self) -> dict[str, str]:
        return {key: each.digest for key, each in self.code.items()}

    def keys(self, cell: Model) -> list[Key]:
        """One for each of the study's estimators."""
        return [Key(cell.key, str(self.study.seed), key, self.digests[key]) for key in self._spec_keys]

    def prediction(self, cell: Model) -> Key:
        return Key(cell.key, "", PREDICTED, self.digests[PREDICTED])

    @cached_property
    def _spec_keys(self) -> list[str]:
        return [spec.key for spec in self.study.estimators]


@dataclass
class Holdings:
    series: dict[Key, Series]
    #: By cell, the store's shelves that hold something of use.
    shelves: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    #: By cell, seed and estimator, the trials that other code computed: that code, and how many.
    stale: dict[tuple[str, ...], list[tuple[Fingerprint, int]]] = field(default_factory=dict)
    platforms: set[str] = field(default_factory=set)
    damaged: list[Path] = field(default_factory=list)

    @classmethod
    def of(cls, studies: Sequence[Pinned]) -> Self:
        """An empty series for everything that the studies need."""
        return cls({key: Series() for key in wanted_keys(studies)})

    def read(self, store: Path, shelves: Iterable[str] | None = None) -> Self:
        """Add what these shelves hold, or all."""
        for segment in read_store(store, shelves, {key.cell for key in self.series}):
            if segment.damaged:
                self.damaged.append(segment.path)
            shelf = segment.path.parent.name
            for run in segment.runs:
                if series := self.series.get(run.key):
                    series.add(run.first, run.rows)
                    series.constants = run.constants
                    self.shelves[run.key.cell].add(shelf)
                    self.platforms.add(run.platform)
                else:
                    other = segment.fingerprints[run.key.fingerprint]
                    self.stale.setdefault(run.key[:3], []).append((other, len(run.rows)))
        return self


def check_code(studies: Sequence[Pinned]) -> None:
    """Stop unless the code on disk is still the code that the studies were pinned to."""
    text = text_digest()
    for pinned in studies:
        suspect = pinned.text != text or any(spec.use for spec in pinned.study.estimators)
        if suspect and Pinned.now(pinned.study).digests != pinned.digests:
            raise InputError(CHANGED)


def wanted_keys(studies: Sequence[Pinned]) -> Iterable[Key]:
    for pinned in studies:
        for cell in pinned.study.cells:
            yield from (*pinned.keys(cell), pinned.prediction(cell))
