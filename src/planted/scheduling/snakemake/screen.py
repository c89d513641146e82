"""What a run shows while it goes: one progress bar, in place of Snakemake's account of every job."""

import logging
import sys
import threading
from itertools import count

from tqdm import tqdm

from planted.scheduling.manifest import PILOT, Manifest

EVENTS = ("workflow_started", "run_info", "resources_info")
PREAMBLE = ("Assuming ", "Building DAG", "Using shell", "Conda environments", "host: ", "Nothing to be done")
#: Snakemake's ways to say that a job failed. The job's own message is shown instead.
FAILED = ("RuleException:\nCalledProcessError", "Exiting because a job", "WorkflowError:\nAt least one job")
FIRST_JOB = "Waiting for the first job, which on a new installation compiles the kernels: up to a minute."
PATIENCE = 16  # half seconds, before that is said
EARLY = "{percentage:3.0f}% |{bar:30}| {elapsed} gone"  # until there is a pace to go by
LOST = "The scheduler reports that a job failed."


class Quiet(logging.Filter):
    """For Snakemake's terminal handler. Its warnings and its own errors pass, and its log file has all."""

    running = False

    def filter(self, record: logging.LogRecord) -> bool:
        event, text = str(getattr(record, "event", None)), str(record.msg)
        if event == "job_error":
            if verdict := getattr(record, "rule_msg", None):  # a scheduler's, such as a time-out
                tqdm.write(verdict.partition("For further error details")[0].strip() or LOST, file=sys.stderr)
            return False
        if record.levelno > logging.INFO:
            return not text.startswith(FAILED)
        return not (self.running or event in EVENTS or text.startswith(PREAMBLE))


class Progress(threading.Thread):
    """Follows the jobs through their ledgers, so it works on a cluster too."""

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(daemon=True)
        self.manifest = manifest
        self.finished = threading.Event()

    def stop(self) -> None:
        self.finished.set()
        if self.is_alive():
            self.join()

    def run(self) -> None:
        manifest = self.manifest
        # Compiling is no part of the work that the bar measures, and would spoil its pace.
        for tick in count():
            if PILOT not in manifest.jobs or manifest.complete(PILOT) or self.finished.wait(0.5):
                break
            if tick == PATIENCE:
                print(FIRST_JOB, file=sys.stderr, flush=True)
        left = {job: each["seconds"] for job, each in manifest.jobs.items() if not manifest.complete(job)}
        done = dict.fromkeys(left, 0.0)
        live = sys.stderr.isatty()  # a terminal gets one bar; a log file, a line now and then
        with tqdm(
            total=sum(left.values()), bar_format=EARLY, leave=False, smoothing=0, disable=not live
        ) as bar:
            waited = 0.0
            while not self.finished.wait(pause := max(1 if live else max(30, waited / 20), len(left) / 100)):
                waited += pause
                for job in list(left):
                    if manifest.complete(job):
                        done[job] = left.pop(job)
                    else:  # a retry counts from 0 again
                        done[job] = max(done[job], min(manifest.read_ledger(job)["done"], left[job]))
                bar.n = min(sum(done.values()), bar.total)
                bar.bar_format = EARLY + ", {remaining} left" * (bar.n > 0.02 * bar.total or waited > 120)
                if live:
                    bar.refresh()
                else:
                    line = tqdm.format_meter(bar.n, bar.total, waited, bar_format=bar.bar_format)
                    print(line, file=sys.stderr, flush=True)
