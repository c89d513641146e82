"""The job that turns a study's stored trials into its tables."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from planted.errors import InputError
from planted.results import publish
from planted.results.provenance import package_digest, provenance
from planted.results.tables import Cell, write_summary, write_trials
from planted.scheduling.manifest import Manifest
from planted.store.index import CHANGED, PREDICTED, Holdings, Pinned
from planted.store.segments import STORE
from planted.study.resolved import Study
from planted.trials.stopping import trials_needed


@contextmanager
def study_tables(manifest: Manifest, job: str) -> Iterator[tuple[Study, Path]]:
    """A study, and a folder with its tables, into which the caller draws its figures."""
    document = manifest.read(job)
    pinned = Pinned.from_json(document["part"])
    study = pinned.study
    shelves = {*document["shelves"], *map(manifest.shelf, manifest.jobs[job]["after"])}
    with publish.building(Path(manifest.built(study.name))) as folder:
        _write_tables(pinned, Holdings.of([pinned]).read(manifest.results / STORE, shelves), folder)
        yield study, folder
        if package_digest() != manifest.plan["code"]:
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
