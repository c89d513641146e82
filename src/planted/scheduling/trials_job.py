"""The job that runs trials."""

from typing import Any

from planted.models.base import Model
from planted.results.provenance import this_platform
from planted.scheduling.journal import Journal
from planted.scheduling.manifest import PILOT, Manifest
from planted.store.index import PREDICTED, Holdings, Pinned, check_code
from planted.store.segments import STORE, Run
from planted.theory.genie.prediction import predicted_success
from planted.trials import clock
from planted.trials.runner import Bench, Workers, complete, workers
from planted.trials.series import NO_ROWS


def run_shard(manifest: Manifest, job: str) -> None:
    """Compute what the store still lacks of a shard. A retry goes on from where the last attempt stopped.

    The plan says what was stored before this run, so the job reads only what this run has added.
    """
    parts = manifest.read(job)["parts"]
    studies = list(map(Pinned.from_json, parts))
    check_code(studies)
    work = [
        (pinned, cell, task)
        for pinned, part in zip(studies, parts, strict=True)
        for cell, task in zip(pinned.study.cells, part["tasks"], strict=True)
    ]
    held = Holdings.of(studies)
    for pinned, cell, task in work:
        for key, outline in zip(pinned.keys(cell), task["stored"], strict=True):
            held.series[key].add_outline(*outline)
    held.read(manifest.results / STORE, {manifest.shelf(PILOT), manifest.shelf(job)})
    journal = Journal(manifest, job, studies)
    with workers(manifest.threads(job)) as pool, journal.saving():
        for pinned, cell, task in work:
            if task["predict"] and held.series[pinned.prediction(cell)].constants is None:
                start = clock.cpu()
                journal.add(
                    Run(pinned.prediction(cell), 0, NO_ROWS, {PREDICTED: predicted_success(cell)}, "")
                )
                journal.ledger["predictions"] += clock.cpu() - start
            _run_task(pinned, cell, task, held, pool, journal)
        journal.ledger["compiling"] = clock.COMPILING.cpu


def _run_task(
    pinned: Pinned, cell: Model, task: dict[str, Any], held: Holdings, pool: Workers, journal: Journal
) -> None:
    study, keys, ledger = pinned.study, pinned.keys(cell), journal.ledger
    bench, series = Bench(cell, study.estimators, study.seed), [held.series[key] for key in keys]
    end, pace = ledger["done"] + task["seconds"], task["seconds"] / max(task["graphs"], 1)
    for chunk in complete(bench, series, study.trials, range(task["first"], task["last"]), pool):
        for number, rows, constants in zip(chunk.active, chunk.rows.T, chunk.constants, strict=True):
            journal.add(Run(keys[number], chunk.first, rows, constants, this_platform()))
        ledger["trials"] += chunk.cpu
        ledger["constants"] += chunk.building
        journal.pause(min(ledger["done"] + pace * len(chunk.rows), end))
    journal.pause(end)
