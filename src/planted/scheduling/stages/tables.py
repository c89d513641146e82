"""A study's tables, from its stored trials."""

import json
from dataclasses import replace
from pathlib import Path

from planted.errors import InputError
from planted.results import publish
from planted.results.provenance import package_digest, provenance
from planted.results.tables import Cell, write_summary, write_trials
from planted.scheduling.manifest import Manifest
from planted.scheduling.schedule import StudyOrder
from planted.store.index import CHANGED, PREDICTED, Holdings, Pinned
from planted.store.segments import STORE
from planted.trials.stopping import trials_needed


def run(manifest: Manifest, job: str, threads: int) -> list[str]:
    order: StudyOrder = manifest.order(job)
    shelves = {*order.shelves, *map(manifest.shelf, manifest.jobs[job].after)}
    held = Holdings.of([order.pinned]).read(manifest.results / STORE, shelves)

    def write(new: Path) -> None:
        _write_tables(order.pinned, held, new)
        check_wanted(manifest)

    return publish.publish(manifest.results / order.pinned.study.name, publish.TABLES, order.source, write)


def check_wanted(manifest: Manifest) -> None:
    """The last look before a job publishes. It may have outlived its run, or the code that it was to run."""
    if not manifest.folder.exists():
        raise InputError("a later run has taken the place of this one")
    if package_digest() != manifest.code:
        raise InputError(CHANGED)


def _write_tables(pinned: Pinned, held: Holdings, folder: Path) -> None:
    study, cells = pinned.study, []
    for number, model in enumerate(study.cells):
        stored = [held.series[key] for key in pinned.keys(model)]
        counts = [trials_needed(each, study.trials) for each in stored]
        prediction = held.series[pinned.prediction(model)].constants
        if not prediction or any(each.lacks(0, n).any() for each, n in zip(stored, counts, strict=True)):
            raise InputError(f"the store has lost trials of {model}; run the same command again")
        series = [replace(each, rows=each.rows[:n]) for each, n in zip(stored, counts, strict=True)]
        signal = study.signals[number] if study.signals else model.signal
        cells.append(Cell(model, signal, series, prediction[PREDICTED]))
    write_summary(folder / "summary.csv", cells, study.estimators)
    write_trials(folder / "trials.parquet", cells, study.estimators)
    (folder / "provenance.json").write_text(json.dumps(provenance(pinned, held.platforms - {""}), indent=1))
