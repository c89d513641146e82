"""A job's finished trials on their way to the store, and its progress on the way to the screen."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from planted.scheduling.manifest import Manifest
from planted.store.segments import STORE, Stretch, merge_shelf, write_segment
from planted.store.versioned import Versioned

#: A job saves at the first pause after this long, so a kill costs under 30 s and the trial in flight.
SAVE_SECONDS = 15


class Journal:
    def __init__(self, manifest: Manifest, job: str, studies: list[Versioned]) -> None:
        self.shelf = manifest.results / STORE / manifest.shelf(job)
        self.studies = studies
        self.unsaved: list[Stretch] = []
        #: `done` is in the seconds of the cost model, `rows` counts trials, and the rest are CPU seconds.
        self.usage = manifest.usage(job) | {"done": 0.0}  # a retry adds to the earlier attempts
        self.usage_path = manifest.file(job, "usage")
        self.report_seconds = max(0.5, manifest.jobs[job].seconds / manifest.jobs[job].threads / 100)
        self.saved, self.reported = monotonic(), -self.report_seconds

    def add(self, stretch: Stretch) -> None:
        self.unsaved.append(stretch)
        self.usage["rows"] += len(stretch.rows)

    def pause(self, done: float) -> None:
        self.usage["done"], now = done, monotonic()
        if now - self.saved > SAVE_SECONDS:
            self.save()
        if now - self.reported > self.report_seconds:
            self.report()

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Whatever stops the job, its finished trials are kept. A job that ends well leaves one file."""
        try:
            yield
            self.save()
        finally:
            self.save()  # again, if that was what an interrupt cut short
            self.report()
        merge_shelf(self.shelf)

    def save(self) -> None:
        if self.unsaved:
            # Estimators are imported on first use, so an edit since the job began could be in these rows.
            self.check_code()
            write_segment(self.shelf, self.unsaved)
        self.unsaved, self.saved = [], monotonic()

    def check_code(self) -> None:
        for each in self.studies:
            each.check_unchanged()

    def report(self) -> None:
        self.usage["total"] = sum(os.times()[:4])
        self.usage_path.write_text(json.dumps(self.usage))
        self.reported = monotonic()
