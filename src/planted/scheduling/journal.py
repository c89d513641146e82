"""A job's finished trials on their way to the store, and its progress on the way to the screen."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from planted.scheduling.manifest import Manifest
from planted.store.index import Pinned, check_code
from planted.store.segments import STORE, Key, Run, merge_shelf, write_segment

#: A job saves at the first pause after this long, so a crash costs under 30 s or the one trial in flight.
SAVE_SECONDS = 15


class Journal:
    def __init__(self, manifest: Manifest, job: str, studies: list[Pinned]) -> None:
        self.shelf = manifest.results / STORE / manifest.shelf(job)
        self.studies = studies
        self.runs: dict[Key, list[Run]] = defaultdict(list)
        #: `done` is in the seconds of the cost model, `rows` counts trials, and the rest are CPU seconds.
        self.ledger = manifest.read_ledger(job) | {"done": 0.0}  # a retry adds to the earlier attempts
        self.ledger_path = manifest.ledger(job)
        self.report_seconds = max(0.5, manifest.jobs[job]["seconds"] / manifest.threads(job) / 100)
        self.saved = self.reported = monotonic()

    def add(self, run: Run) -> None:
        self.runs[run.key].append(run)
        self.ledger["rows"] += len(run.rows)

    def pause(self, done: float) -> None:
        self.ledger["done"], now = done, monotonic()
        if now - self.saved > SAVE_SECONDS:
            self.save()
        if now - self.reported > self.report_seconds:
            self.report()

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Whatever stops the job, its finished trials are kept. A job that ends well leaves one file."""
        try:
            yield
        finally:
            self.save()
            self.report()
        merge_shelf(self.shelf)

    def save(self) -> None:
        runs, self.runs, self.saved = self.runs, defaultdict(list), monotonic()
        # Estimators are imported on first use, so an edit made since the job began could be in these rows.
        check_code(self.studies)
        if runs:
            code = {each.digest: each for pinned in self.studies for each in pinned.code.values()}
            write_segment(self.shelf, [run for each in runs.values() for run in each], code)

    def report(self) -> None:
        self.ledger["total"] = sum(os.times()[:4])
        self.ledger_path.write_text(json.dumps(self.ledger))
        self.reported = monotonic()
