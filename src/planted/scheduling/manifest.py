"""The plan of a run, written once into a folder named by its hash. The workflow and its jobs read only that.

<results>/.work/plans/<hash>/   plan.json, and for each job <job>.json, .log, .ledger and .done
<results>/.work/built/<hash>/   a study's tables and figures, before they are published
<results>/.work/published       the state of the published files when they were last up to date
"""

import json
import math
import shutil
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from planted.files import UNFINISHED
from planted.results import publish

WORK = ".work"
PILOT = "kernels"


@dataclass(frozen=True)
class Manifest:
    folder: Path

    @cached_property
    def plan(self) -> dict[str, Any]:
        return self.read("plan")

    @property
    def jobs(self) -> dict[str, Any]:
        jobs: dict[str, Any] = self.plan["jobs"]
        return jobs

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
        return [self.done(PILOT)] if PILOT in self.jobs else []

    def built(self, name: str) -> str:
        return str(self.work / "built" / self.plan["built"][name])

    def log(self, job: str) -> str:
        return str(self.folder / f"{job}.log")

    def done(self, job: str) -> str:
        return str(self.folder / f"{job}.done")

    def complete(self, job: str) -> bool:
        return (
            Path(self.done(job)).exists() or (self.work / "built" / self.plan["built"].get(job, job)).exists()
        )

    def ledger(self, job: str) -> Path:
        return self.folder / f"{job}.ledger"

    def read_ledger(self, job: str) -> dict[str, float]:
        try:
            return defaultdict(float, json.loads(self.ledger(job).read_bytes()))
        except (OSError, ValueError):  # not there yet, or half written
            return defaultdict(float)

    def spent(self) -> dict[str, float]:
        """The sum of the jobs' ledgers."""
        total: dict[str, float] = defaultdict(float)
        for job in self.jobs:
            for name, amount in self.read_ledger(job).items():
                total[name] += amount
        return total

    def shelf(self, job: str) -> str:
        """The folder of the store that a job writes to."""
        return f"{self.folder.name}-{job}"

    def threads(self, job: str) -> int:
        return int(self.jobs[job]["threads"])

    def mem_mb(self, job: str, attempt: int) -> int:
        return math.ceil(float(self.jobs[job]["memory"]) / 1e6) << (attempt - 1)

    def runtime(self, job: str, attempt: int) -> int:
        """Minutes: three times the estimate and ten to start and compile in, doubled on each retry."""
        seconds = float(self.jobs[job]["seconds"]) / self.threads(job)
        return math.ceil(10 + 3 * seconds / 60) << (attempt - 1)

    def priority(self, job: str) -> int:
        """Longest first, so that the cores finish together."""
        return math.ceil(float(self.jobs[job]["seconds"]))

    def tidy(self) -> None:
        """Remove older plans, and what is built but no longer published. The store is not touched."""
        keep = {self.folder.name, *(each["built"] for each in publish.records(self.results).values())}
        for path in (*self.work.glob("plans/*"), *self.work.glob("built/*")):
            if path.name not in keep:
                shutil.rmtree(path, ignore_errors=True)
        for name in self.plan["built"]:
            for path in (self.results / name).rglob(f".*{UNFINISHED}"):
                path.unlink(missing_ok=True)
        for path in self.results.glob(f".*{UNFINISHED}"):
            path.unlink(missing_ok=True)
