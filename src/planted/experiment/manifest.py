"""The plan of a run, written once into a folder named by its hash. The workflow and its jobs read only that.

<results>/.work/plans/<hash>/   plan.json, and for each job <job>.json, .log, .progress and .done
<results>/.work/built/<hash>/   a study's tables and figures, before they are published
<results>/.work/published       the state of the published files when they were last up to date
"""

import json
import math
import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from planted.experiment import publish
from planted.experiment.files import UNFINISHED, replacing
from planted.experiment.holdings import Pinned
from planted.experiment.provenance import package_digest
from planted.experiment.settings import Settings
from planted.experiment.survey import Survey
from planted.study.fingerprint import digest
from planted.study.plan import Shard, pilot

WORK = ".work"
PILOT = "kernels"


@dataclass(frozen=True)
class Manifest:
    folder: Path

    @cached_property
    def plan(self) -> dict[str, Any]:
        return self.read("plan")

    def read(self, job: str) -> dict[str, Any]:
        document: dict[str, Any] = json.loads((self.folder / f"{job}.json").read_bytes())
        return document

    @property
    def work(self) -> Path:
        return self.folder.parents[1]

    @property
    def results(self) -> Path:
        return Path(self.plan["results"])

    @property
    def stamp(self) -> Path:
        return self.work / "published"

    @property
    def kernels(self) -> list[str]:
        """What a job of trials waits for."""
        return [self.done(PILOT)] if PILOT in self.plan["jobs"] else []

    def built(self, name: str) -> str:
        return str(self.work / "built" / self.plan["built"][name])

    def log(self, job: str) -> str:
        return str(self.folder / f"{job}.log")

    def done(self, job: str) -> str:
        return str(self.folder / f"{job}.done")

    def progress(self, job: str) -> Path:
        return self.folder / f"{job}.progress"

    def shelf(self, job: str) -> str:
        """The folder of the store that a job writes to."""
        return f"{self.folder.name}-{job}"

    def threads(self, job: str) -> int:
        return int(self.plan["jobs"][job]["threads"])

    def mem_mb(self, job: str, attempt: int) -> int:
        return math.ceil(float(self.plan["jobs"][job]["memory"]) / 1e6) << (attempt - 1)

    def runtime(self, job: str, attempt: int) -> int:
        """Minutes: three times the estimate and ten to start and compile in, doubled on each retry."""
        seconds = float(self.plan["jobs"][job]["seconds"]) / self.threads(job)
        return math.ceil(10 + 3 * seconds / 60) << (attempt - 1)

    def up_to_date(self) -> bool:
        return self.stamp.exists()

    def tidy(self) -> None:
        """Remove older plans, and what is built but no longer published. The store is not touched."""
        keep = {self.folder.name, *(each["built"] for each in publish.records(self.results).values())}
        for path in (*self.work.glob("plans/*"), *self.work.glob("built/*")):
            if path.name not in keep:
                shutil.rmtree(path, ignore_errors=True)
        for name in self.plan["built"]:
            for path in (self.results / name).rglob(f".*{UNFINISHED}"):
                path.unlink()


def write_manifest(found: Survey, settings: Settings) -> Manifest:
    """Write the plan, and withdraw whatever it shows to be out of date. The caller holds the lock."""
    code = package_digest()
    shards = {f"trials-{number}": shard for number, shard in enumerate(found.shards)}
    if first := pilot(found.shards):
        shards[PILOT] = first
    documents = {job: _shard_document(found, shard) for job, shard in shards.items()}
    jobs: dict[str, dict[str, Any]] = {
        job: {"threads": shard.threads, "seconds": shard.seconds, "memory": found.memory(shard)}
        for job, shard in shards.items()
    }
    touched = {job: {task.study for task in shard.tasks} for job, shard in shards.items()}
    built = {}
    for number, balance in enumerate(found.balances):
        study = balance.pinned.study
        part = _part(balance.pinned, range(len(study.cells)))
        job = built[study.name] = f"{re.sub(r'[^A-Za-z0-9]+', '-', study.name)[:40]}_{digest([part, code])}"
        documents[job] = {"parts": [part], "shelves": _shelves(found, (cell.key for cell in study.cells))}
        jobs[job] = {"threads": 1, "seconds": balance.tables_seconds, "memory": balance.tables_memory}
        jobs[job] |= {"name": study.name, "after": [each for each in shards if number in touched[each]]}
    if settings.theory:
        built["theory"] = f"theory_{code}"
    documents["plan"] = {"results": str(settings.results), "code": code, "jobs": jobs, "built": built}

    manifest = Manifest(settings.results / WORK / "plans" / digest(documents))
    for job, document in documents.items():
        with replacing(manifest.folder / f"{job}.json") as path:
            path.write_text(json.dumps(document))
    # The same plan may have run before, into a store that has since lost trials.
    for path in manifest.folder.iterdir():
        if path.suffix in (".done", ".progress", ".log"):
            path.unlink()
    for balance in found.balances:
        if balance.tasks:
            shutil.rmtree(manifest.built(balance.pinned.study.name), ignore_errors=True)
    published = {name: record["built"] for name, record in publish.records(settings.results).items()}
    if not (
        built.items() <= published.items()
        and all(Path(manifest.built(name)).is_dir() for name in built)
        and manifest.stamp.exists()
        and manifest.stamp.read_text() == publish.state(settings.results)
    ):
        manifest.stamp.unlink(missing_ok=True)
    return manifest


def _shard_document(found: Survey, shard: Shard) -> dict[str, Any]:
    parts, cells = [], set[str]()
    for number, group in groupby(shard.tasks, key=lambda task: task.study):
        pinned, tasks = found.balances[number].pinned, list(group)
        spans = [(task.first, task.last, task.graphs, task.seconds) for task in tasks]
        parts.append(_part(pinned, [task.cell for task in tasks]) | {"tasks": spans})
        cells.update(pinned.study.cells[task.cell].key for task in tasks)
    return {"parts": parts, "shelves": _shelves(found, cells)}


def _part(pinned: Pinned, cells: Iterable[int]) -> dict[str, Any]:
    """The study on some of its cells."""
    study, cells = pinned.study, list(cells)
    signals = tuple(study.signals[i] for i in cells) if study.signals else ()
    part = replace(study, cells=tuple(study.cells[i] for i in cells), signals=signals)
    return {"study": part.to_json(), "fingerprints": pinned.digests}


def _shelves(found: Survey, cells: Iterable[str]) -> list[str]:
    """The folders of the store that a job must read, so that none scans it all."""
    return sorted({folder for cell in cells for folder in found.held.folders.get(cell, ())})
