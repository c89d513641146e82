"""A shard of trials."""

from collections.abc import Iterator
from functools import cache

from planted.results.provenance import this_platform
from planted.scheduling.manifest import Manifest
from planted.scheduling.schedule import TrialsOrder
from planted.scheduling.shards import Task
from planted.scheduling.stages.journal import Journal
from planted.store.index import StoredTrials, read_into
from planted.store.segments import STORE
from planted.study.resolved import Cell, Search, Stopping
from planted.trials import clock
from planted.trials.boundary import Tracer
from planted.trials.runner import CellRunner, Chunk, Workers, complete, workers
from planted.usercode.calling import watching


def run(manifest: Manifest, job: str, orders: list[TrialsOrder], threads: int) -> list[str]:
    """Compute what the store still lacks. A retry goes on from where the last attempt stopped.

    The orders say what was stored before this run, so the job reads only what it has added itself.
    """
    journal = Journal(manifest, job, [order.held.versioned for order in orders])
    journal.check_code()
    read_into([order.held for order in orders], manifest.results / STORE, {manifest.shelf(job)})
    usage = journal.usage
    with watching(manifest.file(job, "call")), workers(threads) as pool, journal.saving():
        for order in orders:
            for task, subject in order.tasks:
                end, pace = usage["done"] + task.seconds, task.seconds / max(task.graphs, 1)
                for cell, chunk in _chunks(order.held, task, subject, pool):
                    for stretch in order.held.stretches(cell, chunk, this_platform()):
                        journal.add(stretch)
                    usage["trials"] += chunk.cpu
                    usage["constants"] += chunk.building
                    journal.pause(min(usage["done"] + pace * len(chunk.rows), end))
                journal.pause(end)
        usage["compiling"] = clock.COMPILING.cpu
    return []


def _chunks(
    held: StoredTrials, task: Task, subject: Cell | Search, pool: Workers
) -> Iterator[tuple[Cell, Chunk]]:
    study = held.study
    runner = cache(lambda model: CellRunner(model, study.estimators, study.metrics, study.seed))
    if isinstance(subject, Cell):
        series, span = dict(enumerate(held.series(subject))), range(task.first, task.last)
        yield from (
            (subject, each) for each in complete(runner(subject.model), series, study.trials, span, pool)
        )
        return
    tracer = Tracer(study, subject, held.series)
    for number in range(len(study.estimators)):
        for cell, trials in tracer.wants(number):
            series = {number: held.series(cell)[number]}
            for chunk in complete(runner(cell.model), series, Stopping(trials), range(trials), pool):
                yield cell, chunk
