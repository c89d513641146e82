"""The jobs of one run, and the folder through which they hear from the main process and answer it.

<results>/.work/run-<id>/ holds the manifest, and for each job these files:

<job>.order   what to work on
<job>.log     all that it printed
<job>.usage   how far it is, and where its time went
<job>.call.*  the call of a user's function that is in flight, for each process
<job>.done    that it has finished, with anything that the user should be told
"""

import json
import math
import pickle
import shutil
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle

from planted.files import UNFINISHED, lock

WORK = ".work"
STAMP = f"{WORK}/published"  # the state of the published files when the report was written
REPORT_JOB = "report"


def new_run() -> Path:
    """A folder for a run, within the results. No run reads what another left in its own."""
    return Path(WORK, f"run-{uuid.uuid4().hex[:16]}")


@dataclass(frozen=True)
class Job:
    stages: tuple[str, ...]  # modules of `stages`, run in turn
    seconds: float  # summed over its threads
    memory: float  # bytes
    threads: int = 1
    after: tuple[str, ...] = ()

    def mem_mb(self, attempt: int) -> int:
        return math.ceil(self.memory / 1e6) << (attempt - 1)

    def minutes(self, attempt: int, threads: int) -> int:
        """Three times the estimate and ten to start and compile in, doubled on each retry."""
        return math.ceil(10 + 3 * self.seconds / threads / 60) << (attempt - 1)


@dataclass(frozen=True)
class Manifest:
    results: Path
    folder: Path
    jobs: Mapping[str, Job]  # the most urgent first
    code: str  # a hash of the package that the jobs must run

    @staticmethod
    def read(folder: Path) -> Manifest:
        manifest: Manifest = pickle.loads((folder / "manifest").read_bytes())
        return manifest

    @contextmanager
    def written(self, orders: Mapping[str, object]) -> Iterator[None]:
        """Hold the results folder, clear away what earlier runs left unfinished, and write the orders."""
        with lock(self.results):
            unfinished = [f"{place}.*{UNFINISHED}" for place in ("", "*/")]
            for path in (path for each in (f"{WORK}/run-*", *unfinished) for path in self.results.glob(each)):
                if path.is_dir():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink(missing_ok=True)
            self.folder.mkdir(parents=True)
            (self.folder / "manifest").write_bytes(pickle.dumps(self))
            for job, order in orders.items():  # which may hold a function from a notebook
                self.file(job, "order").write_bytes(cloudpickle.dumps(order))
            yield

    def file(self, job: str, kind: str) -> Path:
        return self.folder / f"{job}.{kind}"

    def text(self, job: str, kind: str) -> str:
        try:
            return self.file(job, kind).read_text(encoding="utf-8", errors="replace").strip()
        except FileNotFoundError:
            return ""

    def order(self, job: str) -> Any:
        return pickle.loads(self.file(job, "order").read_bytes())

    def done(self, job: str) -> bool:
        return self.file(job, "done").exists()

    def usage(self, *jobs: str) -> dict[str, float]:
        """The sum over these jobs, or over all."""
        total: dict[str, float] = defaultdict(float)
        for job in jobs or self.jobs:
            try:
                for name, amount in json.loads(self.text(job, "usage")).items():
                    total[name] += amount
            except ValueError:  # not there yet, or half written
                continue
        return total

    def shelf(self, job: str) -> str:
        """The folder of the store that a job writes to."""
        return f"{self.folder.name}-{job}"
