"""What the store holds of a study."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from planted.store.segments import Key, Stretch, read_store
from planted.store.versioned import Versioned, changed, recorded
from planted.study.resolved import Cell, EstimatorSpec, Study, functions_of
from planted.trials.series import FIELDS, MISSING, UNDECIDED, Series, row_type

if TYPE_CHECKING:  # planning loads no Numba
    from planted.trials.runner import Chunk


class StoredTrials:
    def __init__(self, versioned: Versioned) -> None:
        self.versioned = versioned
        self.shelves: set[str] = set()  # those of the store that hold something of use
        self._stretches: dict[tuple[str, str], list[Stretch]] = defaultdict(list)  # by model and estimator
        self._stale: dict[tuple[str, str], Counter[tuple[str, ...]]] = defaultdict(Counter)
        self._series: dict[tuple[str, int], list[Series]] = {}
        self._changes: dict[str, dict[str, list[str]]] = {}
        self._inputs: dict[str, str] = {}

    @property
    def study(self) -> Study:
        return self.versioned.study

    def series(self, cell: Cell) -> list[Series]:
        """One for each estimator. Trials that are added to them are not stored: see `stretches`."""
        if (place := (cell.model.key, cell.allowed_errors)) not in self._series:
            self._series[place] = [Series(np.empty(0, kind), None, place[1]) for kind in self._row_types]
            for spec, series in zip(self.study.estimators, self._series[place], strict=True):
                for stretch in self.held(cell, spec):
                    series.add(stretch.first, stretch.rows)
                    series.constants = stretch.constants
        return self._series[place]

    def held(self, cell: Cell, spec: EstimatorSpec) -> Sequence[Stretch]:
        return self._stretches.get((cell.model.key, spec.key), ())

    def stale(self, cell: Cell, spec: EstimatorSpec) -> Mapping[tuple[str, ...], int]:
        """How many stored trials are of no use, by what has changed since."""
        return self._stale.get((cell.model.key, spec.key), {})

    def wants(self, cell: str, seed: str, estimator: str) -> bool:
        """A search may visit any cell of its model."""
        searched = bool(self.study.searches) and cell.startswith(f"{self.study.model}(")
        return estimator in self._specs and seed == str(self.study.seed) and (searched or cell in self._cells)

    def usable(self, stretch: Stretch) -> Stretch | None:
        """All of the stretch that today's code would give again. What is stale is counted."""
        spec = self._specs[stretch.key.estimator]
        now, changes = self.versioned.estimators[spec.name], self._changed(stretch.inputs)
        if now.keeps_verdicts_of(stretch.fingerprint):
            rows = stretch.rows.copy()
            rows["outcome"][rows["outcome"] == UNDECIDED] = MISSING
            return stretch._replace(rows=rows)
        causes = [
            cause for use in functions_of(self.study.family, [spec]) for cause in changes.get(use.name, ())
        ]
        if causes := causes if now.matches(stretch.fingerprint) else [*now.causes(stretch.fingerprint)]:
            self._stale[stretch.key.cell, spec.key][tuple(sorted(set(causes)))] += len(stretch.rows)
            return None
        wanted = self._metrics
        good = [
            name
            for name, code in stretch.metrics.items()
            if wanted.get(name) == code and not changes.get(name)
        ]
        if len(good) == len(stretch.metrics):
            return stretch
        inputs = {name: used for name, used in json.loads(stretch.inputs).items() if not changes.get(name)}
        return stretch._replace(rows=stretch.rows[[*FIELDS, *good]], inputs=json.dumps(inputs))

    def add(self, stretch: Stretch, shelf: str) -> None:
        if usable := self.usable(stretch):
            held = self._stretches[stretch.key.cell, stretch.key.estimator]
            # One with gaps goes first, so that it hides no trial of another.
            held.insert(0 if (usable.rows["outcome"] == MISSING).any() else len(held), usable)
            self.shelves.add(shelf)

    def stretches(self, cell: Cell, chunk: Chunk, platform: str) -> Iterator[Stretch]:
        """New trials, in the form in which they are stored."""
        for number, rows, constants in zip(chunk.active, chunk.rows.T, chunk.constants, strict=True):
            spec = self.study.estimators[number]
            code, metrics = (
                self.versioned.estimators[spec.name],
                self._metrics if spec.method.gives_labels else {},
            )
            uses = functions_of(self.study.family, [spec, *(self.study.metrics if metrics else ())])
            inputs = self._recorded({use.name: chunk.inputs[use.name] for use in uses if use.path})
            key = Key(cell.model.key, str(self.study.seed), spec.key)
            yield Stretch(key, code, chunk.first, rows, constants, platform, inputs, metrics)

    def part(self, study: Study, spans: Iterable[tuple[Cell, range]]) -> StoredTrials:
        """Only these trials, for a job that works on a part of the study."""
        part = StoredTrials(replace(self.versioned, study=study))
        for cell, span in spans:
            for spec in study.estimators:
                for each in self.held(cell, spec):
                    first = max(each.first, span.start)
                    if len(rows := each.rows[first - each.first : max(span.stop - each.first, 0)]):
                        part._stretches[cell.model.key, spec.key].append(
                            each._replace(first=first, rows=rows)
                        )
        return part

    def _changed(self, inputs: str) -> dict[str, list[str]]:
        """For each of the study's functions, the recorded inputs that have changed."""
        if inputs not in self._changes:
            used = json.loads(inputs)
            self._changes[inputs] = {
                use.name: changed(used[use.name][1], use.path.parent)
                for use in self.study.functions
                if use.path and use.name in used
            }
        return self._changes[inputs]

    def _recorded(self, inputs: Mapping[str, tuple[str, Mapping[str, str]]]) -> str:
        if (text := json.dumps(inputs)) not in self._inputs:
            whole = {name: (home, recorded(used)) for name, (home, used) in inputs.items()}
            self._inputs[text] = json.dumps(whole, sort_keys=True)
        return self._inputs[text]

    @cached_property
    def _specs(self) -> dict[str, EstimatorSpec]:
        return {spec.key: spec for spec in self.study.estimators}

    @cached_property
    def _cells(self) -> set[str]:
        return {cell.model.key for cell in self.study.cells}

    @cached_property
    def _metrics(self) -> dict[str, str]:
        return {name: each.behaviour for name, each in self.versioned.metrics.items()}

    @cached_property
    def _row_types(self) -> list[np.dtype[np.void]]:
        return [row_type(self._metrics if spec.method.gives_labels else ()) for spec in self.study.estimators]


def read_into(
    studies: Sequence[StoredTrials], store: Path, shelves: Iterable[str] | None = None
) -> list[Path]:
    """Give the studies what these shelves hold, or all, in one pass. Returns the files that are damaged."""
    damaged = []
    for segment in read_store(store, shelves, lambda *key: any(each.wants(*key) for each in studies)):
        damaged += [segment.path] * segment.damaged
        for stretch in segment.stretches:
            for each in studies:
                if each.wants(*stretch.key):
                    each.add(stretch, segment.path.parent.name)
    return damaged
