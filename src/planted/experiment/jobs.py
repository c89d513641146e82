"""What the workflow's jobs do. Each takes a manifest and its own name in it."""

import json
import signal
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from planted.errors import InputError
from planted.experiment import publish
from planted.experiment.holdings import PREDICTED, Holdings, Pinned, gather
from planted.experiment.manifest import PILOT, Manifest
from planted.experiment.provenance import package_digest, provenance, this_platform
from planted.experiment.series import NO_ROWS
from planted.experiment.stopping import trials_needed
from planted.experiment.store import STORE, Key, Run, segments, write_segment
from planted.study.resolved import Study
from planted.theory.prediction import predicted_success

#: A job saves at the first pause after this long, so a crash costs under 30 s or the one trial in flight.
SAVE_SECONDS = 15
CHANGED = "the code has changed since this run was planned; run the same command again"


def main(job: Callable[[Manifest, str], None]) -> None:
    """Run a job from its command line. What the user can mend is said without a traceback."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("the job was cancelled, or ran out of time"))
    try:
        job(Manifest(Path(sys.argv[1])), sys.argv[2])
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


def run_shard(manifest: Manifest, job: str) -> None:
    """Compute what the store still lacks of a shard. A retry goes on from where the last attempt stopped."""
    from planted.experiment.runner import Bench, complete, workers

    document = manifest.read(job)
    studies = list(map(_pinned, document["parts"]))
    held = _gather(manifest, studies, document["shelves"], (PILOT, job))
    journal = Journal(manifest, job)
    with workers(manifest.threads(job)) as pool, journal.saving():
        for pinned, part in zip(studies, document["parts"], strict=True):
            study = pinned.study
            for cell, (first, last, graphs, seconds) in zip(study.cells, part["tasks"], strict=True):
                before = journal.done
                prediction = held.series[pinned.prediction(cell)]
                if prediction.constants is None:
                    prediction.constants = {PREDICTED: predicted_success(cell)}
                    journal.add(pinned, Run(pinned.prediction(cell), 0, NO_ROWS, prediction.constants, ""))
                keys = pinned.keys(cell)
                bench, series = Bench(cell, study.estimators, study.seed), [held.series[key] for key in keys]
                for chunk in complete(bench, series, study.trials, range(first, last), pool):
                    for number, rows, constants in zip(
                        chunk.active, chunk.rows.T, chunk.constants, strict=True
                    ):
                        journal.add(pinned, Run(keys[number], chunk.first, rows, constants, journal.platform))
                    journal.pause(
                        min(journal.done + seconds * len(chunk.rows) / max(graphs, 1), before + seconds)
                    )
                journal.pause(before + seconds)


class Journal:
    """A job's finished trials on their way to the store, and its progress on the way to the screen."""

    def __init__(self, manifest: Manifest, job: str) -> None:
        self.folder = manifest.results / STORE / manifest.shelf(job)
        self.progress = manifest.progress(job)
        self.report_seconds = max(0.5, manifest.plan["jobs"][job]["seconds"] / manifest.threads(job) / 100)
        self.platform = this_platform()
        self.runs: dict[Key, list[Run]] = defaultdict(list)
        self.studies: dict[str, Pinned] = {}
        self.done = 0.0  # in the seconds of the cost model
        self.saved = self.reported = monotonic()

    def add(self, pinned: Pinned, run: Run) -> None:
        self.studies[pinned.study.name] = pinned
        self.runs[run.key].append(run)

    def pause(self, done: float) -> None:
        self.done, now = done, monotonic()
        if now - self.saved > SAVE_SECONDS:
            self.save()
        if now - self.reported > self.report_seconds:
            self.progress.write_text(f"{done:.1f}")
            self.reported = now

    @contextmanager
    def saving(self) -> Iterator[None]:
        try:
            yield
        finally:
            self.save()

    def save(self) -> None:
        runs, studies = self.runs, self.studies.values()
        self.runs, self.studies, self.saved = defaultdict(list), {}, monotonic()
        # Estimators are imported on first use, so an edit made since the job began could be in these rows.
        if any(Pinned.now(pinned.study).digests != pinned.digests for pinned in studies):
            raise InputError(CHANGED)
        if runs:
            code = {each.digest: each for pinned in studies for each in pinned.code.values()}
            write_segment(self.folder, [run for each in runs.values() for run in joined(each)], code)


def joined(runs: Iterable[Run]) -> Iterator[Run]:
    """The runs of one series, with those that touch made one."""
    stretches: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.first):
        if stretches and (last := stretches[-1][-1]).first + len(last.rows) == run.first:
            stretches[-1].append(run)
        else:
            stretches.append([run])
    for stretch in stretches:
        yield stretch[0]._replace(rows=np.concatenate([run.rows for run in stretch]))


@contextmanager
def study_tables(manifest: Manifest, job: str) -> Iterator[tuple[Study, Path]]:
    """A study, and a folder with its tables, into which the caller draws its figures."""
    from planted.experiment.tables import Cell, write_summary, write_trials

    document = manifest.read(job)
    pinned = _pinned(document["parts"][0])
    study = pinned.study
    held = _gather(manifest, [pinned], document["shelves"], manifest.plan["jobs"][job]["after"])
    cells = []
    for number, model in enumerate(study.cells):
        stored = [held.series[key] for key in pinned.keys(model)]
        counts = [trials_needed(each, study.trials) for each in stored]
        prediction = held.series[pinned.prediction(model)].constants
        if not prediction or any(each.lacks(0, n).any() for each, n in zip(stored, counts, strict=True)):
            raise InputError(f"the store has lost trials of {model}; run the same command again")
        series = [replace(each, rows=each.rows[:n]) for each, n in zip(stored, counts, strict=True)]
        signal = study.signals[number] if study.signals else model.signal
        cells.append(Cell(model, signal, series, prediction[PREDICTED]))
    with publish.building(Path(manifest.built(study.name))) as folder:
        write_summary(folder / "summary.csv", cells, study.estimators)
        write_trials(folder / "trials.parquet", cells, study.estimators)
        (folder / "provenance.json").write_text(
            json.dumps(provenance(pinned, held.platforms - {""}), indent=1)
        )
        yield study, folder
        if package_digest() != manifest.plan["code"]:
            raise InputError(CHANGED)


def _pinned(part: dict[str, Any]) -> Pinned:
    pinned = Pinned.now(Study.from_json(part["study"]))
    if pinned.digests != part["fingerprints"]:
        raise InputError(CHANGED)
    return pinned


def _gather(manifest: Manifest, studies: list[Pinned], shelves: list[str], jobs: Iterable[str]) -> Holdings:
    return gather(studies, segments(manifest.results / STORE, sorted({*shelves, *map(manifest.shelf, jobs)})))
