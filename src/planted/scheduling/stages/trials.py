"""A shard of trials."""

from planted.models.base import Model
from planted.results.provenance import this_platform
from planted.scheduling.manifest import Manifest
from planted.scheduling.schedule import TrialsOrder
from planted.scheduling.shards import Task
from planted.scheduling.stages.journal import Journal
from planted.store.index import PREDICTED, Holdings, Pinned, check_code
from planted.store.segments import STORE, Run
from planted.theory.genie.prediction import predicted_success
from planted.trials import clock
from planted.trials.runner import Bench, Workers, complete, workers
from planted.trials.series import NO_ROWS


def run(manifest: Manifest, job: str, threads: int) -> list[str]:
    """Compute what the store still lacks. A retry goes on from where the last attempt stopped.

    The orders say what was stored before this run, so the job reads only what it has added itself.
    """
    orders: list[TrialsOrder] = manifest.order(job)
    check_code(studies := [order.pinned for order in orders])
    work = [
        (order.pinned, *each)
        for order in orders
        for each in zip(order.pinned.study.cells, order.tasks, order.stored, order.predict, strict=True)
    ]
    held = Holdings.of(studies)
    for pinned, cell, _, stored, _ in work:
        for key, outline in zip(pinned.keys(cell), stored, strict=True):
            held.series[key].add_outline(*outline)
    held.read(manifest.results / STORE, {manifest.shelf(job)})
    journal = Journal(manifest, job, studies)
    with workers(threads) as pool, journal.saving():
        for pinned, cell, task, _, predict in work:
            if predict and held.series[key := pinned.prediction(cell)].constants is None:
                start = clock.cpu()
                held.series[key].constants = constants = {PREDICTED: predicted_success(cell)}
                journal.add(Run(key, 0, NO_ROWS, constants, ""))
                journal.usage["predictions"] += clock.cpu() - start
            _run_task(pinned, cell, task, held, pool, journal)
        journal.usage["compiling"] = clock.COMPILING.cpu
    return []


def _run_task(
    pinned: Pinned, cell: Model, task: Task, held: Holdings, pool: Workers, journal: Journal
) -> None:
    study, keys, usage = pinned.study, pinned.keys(cell), journal.usage
    bench, series = Bench(cell, study.estimators, study.seed), [held.series[key] for key in keys]
    end, pace = usage["done"] + task.seconds, task.seconds / max(task.graphs, 1)
    for chunk in complete(bench, series, study.trials, range(task.first, task.last), pool):
        for number, rows, constants in zip(chunk.active, chunk.rows.T, chunk.constants, strict=True):
            journal.add(Run(keys[number], chunk.first, rows, constants, this_platform()))
        usage["trials"] += chunk.cpu
        usage["constants"] += chunk.building
        journal.pause(min(usage["done"] + pace * len(chunk.rows), end))
    journal.pause(end)
