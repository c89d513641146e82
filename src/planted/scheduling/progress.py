"""What the user sees of a run, whatever runs its jobs: one bar, the cause of a failure, and a last word."""

import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import TextIO

from tqdm import tqdm

from planted.errors import InputError
from planted.results.publish import REPORT
from planted.scheduling.forecast import duration
from planted.scheduling.manifest import REPORT_JOB, Manifest
from planted.scheduling.schedule import report_is_due
from planted.scheduling.stages import perform
from planted.usercode.calling import in_flight

BAR = "{percentage:3.0f}% |{bar:30}| {elapsed} gone"
COMPILING = "No trial has finished yet. On a new installation the kernels are compiled first, once."
PATIENCE = 8  # seconds before that is said
STOPPED = "The run stopped. Finished trials are kept, and the same command resumes it."
LOG_LINES = 25  # of a failed job that are shown
FULL_BYTES = 1e6  # with less than this free, a disk counts as full


class _Bar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # no thread of its own, since jobs may be forked from this process


class Progress:
    """Follows the jobs through their files, so it works on a cluster too.

    A `live` bar redraws itself, as in a terminal. Otherwise there is a line now and then, as for a log.
    """

    def __init__(self, manifest: Manifest, live: bool, began: float | None = None) -> None:
        self.manifest, self.live = manifest, live
        self.began = self.shown = self.working_since = began or monotonic()
        self.left = _shares(manifest)
        self.done = dict.fromkeys(self.left, 0.0)
        self.total = sum(self.left.values())
        self.bar = _Bar(bar_format="{desc}", leave=False, delay=1, miniters=0, disable=not live)
        self.impatient = any("trials" in job.stages for job in manifest.jobs.values())
        self.next_line = 30.0
        self.causes: dict[tuple[str, ...], tuple[str, str]] = {}

    def update(self) -> None:
        now = monotonic()
        if now - self.shown < max(1, len(self.left) / 100):
            return
        for job in list(self.left):
            if self.manifest.done(job):
                self.done[job] = self.left.pop(job)
            else:  # a retry counts from 0 again
                self.done[job] = max(self.done[job], min(self.manifest.usage(job)["done"], self.left[job]))
        done, gone = min(sum(self.done.values()), self.total), now - self.began
        if not done:  # compiling, or a queue, says nothing of the pace
            self.working_since = now
            if self.impatient and gone > PATIENCE:
                self.impatient = False
                _Bar.write(COMPILING, file=sys.stderr)
        line = _Bar.format_meter(done, self.total, gone, bar_format=BAR)
        if done > 0.02 * self.total or now - self.working_since > 120:
            line += f", {_Bar.format_interval((now - self.working_since) * (self.total / done - 1))} left"
        if self.live:
            self.bar.set_description_str(line, refresh=False)
            self.bar.update(0)
        elif gone > self.next_line:
            self.next_line = gone + max(30, gone / 20)
            print(line, file=sys.stderr, flush=True)
        self.shown = now

    @contextmanager
    def in_background(self) -> Iterator[None]:
        def follow() -> None:
            while not finished.wait(0.5):
                self.update()

        finished, thread = threading.Event(), threading.Thread(target=follow, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()
            self.bar.close()

    def failed(self, job: str, verdict: str = "") -> None:
        """Say why, with what its runner knows. Jobs of the same studies fail alike: one speaks for all."""
        waiting = tuple(name for name, each in self.manifest.jobs.items() if job in each.after)
        alike = (job,) if waiting in ((), (REPORT_JOB,)) else waiting
        speaker, said = self.causes.get(alike, (job, ""))
        # A retry may have mended that one, or failed in another way.
        if speaker == job or self.manifest.done(speaker):
            self.causes[alike] = job, (text := cause(self.manifest, job, verdict))
            if text != said:
                _Bar.write(text, file=sys.stderr)

    def conclude(self, out: TextIO) -> bool:
        """The last word, and whether every job has finished."""
        self.bar.close()
        manifest = self.manifest
        finished = all(map(manifest.done, manifest.jobs))
        if not finished and (REPORT_JOB,) not in self.causes and report_is_due(manifest.results):
            with suppress(InputError, OSError):  # for the studies that did finish
                perform(manifest, REPORT_JOB, manifest.order(REPORT_JOB))
        lines = [note for job in manifest.jobs if (note := manifest.text(job, "done"))]
        if finished and (rows := manifest.usage()["rows"]):
            lines.append(f"Ran {rows:,.0f} trials in {duration(monotonic() - self.began)}.")
        lines.append(f"The report is {manifest.results / REPORT}" if finished else STOPPED)
        print(*lines, sep="\n", file=out if finished else sys.stderr, flush=True)
        return finished


def _shares(manifest: Manifest) -> dict[str, float]:
    """Each job's part of the bar. Trials get most of it, since their time may be no more than a guess."""
    trials = {name: job.seconds for name, job in manifest.jobs.items() if "trials" in job.stages}
    others = {name: job.seconds for name, job in manifest.jobs.items() if name not in trials}
    scale = min(1, 0.1 * sum(trials.values()) / sum(others.values())) if trials else 1
    return trials | {name: scale * seconds for name, seconds in others.items()}


def cause(manifest: Manifest, job: str, verdict: str = "") -> str:
    """Why a job failed."""
    if shutil.disk_usage(manifest.results).free < FULL_BYTES:  # which leaves no room for a log
        return f"Error: the disk that holds {manifest.results} is full."
    log = manifest.file(job, "log")
    if calls := in_flight(manifest.file(job, "call")):
        lines = [*(f"Error: a job died in {call}" for call in calls), f"(its output is in {log})"]
    elif lines := manifest.text(job, "log").splitlines()[-LOG_LINES:]:
        lines.append(f"(from {log})")
    silent = f"The job {job} ended with no message, as when it is killed for want of memory or of time."
    return "\n".join([*(lines or [silent]), *filter(None, [verdict])])
