"""Every job that some studies call for. Making a schedule reads the results folder, and writes nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from planted.digests import digest
from planted.errors import InputError
from planted.results import publish
from planted.results.provenance import inputs_changed, package_digest
from planted.scheduling import cost
from planted.scheduling.manifest import REPORT_JOB, STAMP, Job, Manifest, new_run
from planted.scheduling.needs import Needs, check_limits, find_needs
from planted.scheduling.shards import Machine, Shard, Task, divide
from planted.store.index import StoredTrials, read_into
from planted.store.segments import STORE
from planted.store.versioned import Versioned
from planted.study.resolved import Cell, Search, Study
from planted.study.saving import to_json

TABLE_FILES = ("summary.csv", "trials.parquet", "boundary.csv", "provenance.json")
THEORY = "theory"  # the job, and the folder, of the figures that need no study


@dataclass(frozen=True)
class TrialsOrder:
    """A shard's tasks of one study, and what the store has of them."""

    held: StoredTrials
    tasks: list[tuple[Task, Cell | Search]]


@dataclass(frozen=True)
class StudyOrder:
    versioned: Versioned
    shelves: set[str]  # of the store, that held some of its trials before this run
    source: str  # a hash of all that its tables and figures are made from


@dataclass(frozen=True)
class Schedule:
    manifest: Manifest
    orders: dict[str, object]  # by job
    needs: list[Needs]  # by study
    damaged: list[Path]  # files of the store

    @property
    def trial_jobs(self) -> dict[str, Job]:
        return {name: job for name, job in self.manifest.jobs.items() if "trials" in job.stages}

    @property
    def seconds(self) -> float:
        """The CPU time of the whole run."""
        starts = cost.JOB_SECONDS * sum(job.threads for job in self.trial_jobs.values())
        return starts + sum(job.seconds for job in self.manifest.jobs.values())


def make_schedule(
    studies: Sequence[Study],
    results: Path,
    machine: Machine,
    *,
    theory: bool = False,
    draw: bool = True,
    run: Path | None = None,
) -> Schedule:
    """Only what is missing or out of date gets a job. Without `draw`, the run ends with the tables."""
    results = results.absolute()
    for study in studies:
        try:
            check_limits(study, machine.memory)
        except InputError as error:
            raise InputError(f"{study.name}: {error}") from None
        publish.check_free(results / study.name, TABLE_FILES)
    if draw:
        publish.check_report_free(results)
    code, held = package_digest(), [StoredTrials(Versioned.now(study)) for study in studies]
    damaged = read_into(held, results / STORE)
    needs = [find_needs(number, each) for number, each in enumerate(held)]

    trials: dict[str, Job] = {}
    orders: dict[str, object] = {}
    waits_for = defaultdict(list)
    for place, shard in enumerate(_shards(needs, machine)):
        name = f"trials-{place}"
        trials[name] = Job(("trials",), shard.seconds, _memory(shard, needs), shard.threads)
        orders[name] = list(_trials_orders(shard, needs))
        for number in {task.study for task in shard.tasks}:
            waits_for[number].append(name)

    jobs: dict[str, Job] = {}
    for number, each in sorted(enumerate(needs), key=lambda pair: -pair[1].series):
        study, source = each.study, digest([to_json(each.study), each.held.versioned.behaviours, code])
        stages = ["tables", "figures"] if draw else ["tables"]
        current = not each.tasks and publish.is_current(results / study.name, publish.TABLES, source)
        if current and not (study.runs_user_code and inputs_changed(results / study.name, study)):
            stages = [] if publish.is_current(results / study.name, publish.FIGURES, source) else stages[1:]
        if stages:
            name = f"study-{number}-{re.sub(r'[^A-Za-z0-9]+', '-', study.name)[:40]}"
            seconds = cost.tables_seconds(each.series, each.stored + each.expected)
            memory = cost.tables_bytes(each.series, each.most_rows)
            jobs[name] = Job(tuple(stages), seconds, memory, after=tuple(waits_for[number]))
            orders[name] = StudyOrder(each.held.versioned, each.held.shelves, source)
    last: dict[str, Job] = {}
    if theory and not publish.is_current(results / THEORY, publish.FIGURES, code):
        last[THEORY] = Job(("theory",), seconds=5, memory=1.5e9)
        orders[THEORY] = None
    if draw and (jobs or last or report_is_due(results)):
        last[REPORT_JOB] = Job(("report",), seconds=1, memory=1e9, after=(*jobs, *last))
        orders[REPORT_JOB] = [*(study.name for study in studies), THEORY]
    manifest = Manifest(results, results / (run or new_run()), jobs | trials | last, code)
    return Schedule(manifest, orders, needs, damaged)


def report_is_due(results: Path) -> bool:
    """Whether anything is published that the report does not show as it is now."""
    stamp = results / STAMP
    written = stamp.exists() and stamp.read_text() == publish.state(results)
    return not written and any(results.glob(f"*/{publish.RECORD}"))


def _shards(needs: Sequence[Needs], machine: Machine) -> list[Shard]:
    """A study that is long, or that runs a user's code and so may fail, holds up no other: it has shards of
    its own, and the shortest come first. The rest share theirs, which saves starting a process for each.
    """
    shared: list[Task] = []
    groups = [shared]
    for each in needs:
        study, seconds = each.study, sum(task.seconds for task in each.tasks)
        if seconds > machine.shard_seconds or study.runs_user_code:
            groups.append(each.tasks)
        else:
            shared += each.tasks
    groups.sort(key=lambda tasks: sum(task.seconds for task in tasks))
    return [shard for tasks in groups for shard in divide(tasks, machine)]


def _memory(shard: Shard, needs: Sequence[Needs]) -> float:
    """A job holds a trial in each process, and the rows of its cells."""
    rows = sum(
        needs[study].most_rows * min(1, count / len(needs[study].places))
        for study, count in Counter(task.study for task in shard.tasks).items()
    )
    return shard.memory + cost.ROW_BYTES * rows


def _trials_orders(shard: Shard, studies: Sequence[Needs]) -> Iterator[TrialsOrder]:
    for number, group in groupby(shard.tasks, key=lambda task: task.study):
        needs, tasks = studies[number], list(group)
        study, first_search = needs.study, len(needs.places) - len(needs.study.searches)
        subjects = [
            study.searches[task.place - first_search]
            if task.place >= first_search
            else needs.places[task.place][0]
            for task in tasks
        ]
        cells = tuple(each for each in subjects if isinstance(each, Cell))
        # A stopping rule counts from the start.
        spans = [
            (cell, range(t.first * t.divisible, t.last)) for t in tasks for cell in needs.places[t.place]
        ]
        yield TrialsOrder(
            needs.held.part(replace(study, cells=cells, text=""), spans), [*zip(tasks, subjects, strict=True)]
        )
