"""From a survey of what is needed to the manifest that the jobs read."""

import json
import re
import shutil
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from planted.files import replacing
from planted.results import publish
from planted.results.provenance import package_digest
from planted.scheduling.manifest import PILOT, WORK, Manifest
from planted.scheduling.settings import Settings
from planted.scheduling.shards import Shard, Task, pilot
from planted.scheduling.survey import Survey
from planted.store.fingerprint import digest
from planted.store.index import Pinned


def write_manifest(found: Survey, settings: Settings) -> Manifest:
    """Write the plan, and withdraw whatever it shows to be out of date. The caller holds the lock."""
    documents = _documents(found, settings)
    manifest = Manifest(settings.results / WORK / "plans" / digest(documents))
    for job, document in documents.items():
        with replacing(manifest.folder / f"{job}.json") as path:
            path.write_text(json.dumps(document))
    _withdraw(manifest, {balance.pinned.study.name for balance in found.balances if balance.tasks})
    return manifest


def _documents(found: Survey, settings: Settings) -> dict[str, Any]:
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
        study, part = balance.pinned.study, balance.pinned.to_json()
        job = built[study.name] = f"{re.sub(r'[^A-Za-z0-9]+', '-', study.name)[:40]}.{digest([part, code])}"
        shelves = {shelf for cell in study.cells for shelf in found.held.shelves.get(cell.key, ())}
        documents[job] = {"part": part, "shelves": sorted(shelves)}
        jobs[job] = {"threads": 1, "seconds": balance.tables_seconds, "memory": balance.tables_memory}
        jobs[job] |= {"name": study.name, "after": [each for each in shards if number in touched[each]]}
    if settings.theory:
        built["theory"] = f"theory_{code}"
    return documents | {
        "plan": {"results": str(settings.results), "code": code, "jobs": jobs, "built": built}
    }


def _shard_document(found: Survey, shard: Shard) -> dict[str, Any]:
    parts = []
    for number, group in groupby(shard.tasks, key=lambda task: task.study):
        pinned, tasks = found.balances[number].pinned, list(group)
        described = [_task_document(found, pinned, task) for task in tasks]
        parts.append(_on_cells(pinned, (task.cell for task in tasks)).to_json() | {"tasks": described})
    return {"parts": parts}


def _task_document(found: Survey, pinned: Pinned, task: Task) -> dict[str, Any]:
    cell, series = pinned.study.cells[task.cell], found.held.series
    origin = task.first if task.divisible else 0  # the stopping rule counts from the start
    return {name: getattr(task, name) for name in ("first", "last", "graphs", "seconds")} | {
        "stored": [series[key].outline(origin, task.last) for key in pinned.keys(cell)],
        "predict": series[pinned.prediction(cell)].constants is None,
    }


def _on_cells(pinned: Pinned, cells: Iterable[int]) -> Pinned:
    study = replace(pinned.study, cells=tuple(pinned.study.cells[i] for i in cells), signals=())
    return replace(pinned, study=study)


def _withdraw(manifest: Manifest, unfinished: set[str]) -> None:
    # The same plan may have run before, into a store that has since lost trials.
    for path in manifest.folder.iterdir():
        if path.suffix in (".done", ".ledger", ".log"):
            path.unlink(missing_ok=True)
    published, current = publish.records(manifest.results), True
    for name, job in manifest.plan["built"].items():
        folder = Path(manifest.built(name))
        if name in unfinished or not publish.whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
        current &= folder.exists() and published.get(name, {}).get("built") == job
    if not (
        current and manifest.stamp.exists() and manifest.stamp.read_text() == publish.state(manifest.results)
    ):
        manifest.stamp.unlink(missing_ok=True)
