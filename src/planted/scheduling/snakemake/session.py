"""The main process of a run, as the Snakefile sees it. Nothing is written to the results before `start`."""

import atexit
import json
import logging
import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from time import monotonic
from typing import Any

from planted.digests import digest
from planted.errors import InputError
from planted.files import scratch
from planted.places import WORKFLOW
from planted.scheduling import forecast
from planted.scheduling.manifest import new_run
from planted.scheduling.progress import Progress
from planted.scheduling.schedule import Schedule, make_schedule
from planted.scheduling.settings import machine, read_for_run, read_settings
from planted.scheduling.snakemake.launch import LAUNCHED


class Session:
    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self.workflow, self.began = workflow, monotonic()
        # Under `snakemake`, standard output belongs to --dag and its like.
        self.out = sys.stdout if LAUNCHED in os.environ else sys.stderr
        with _plain_errors():
            self.settings = read_settings(as_typed(config, sys.argv) | json.loads(os.getenv(LAUNCHED, "{}")))
            self.studies = read_for_run(self.settings.studies)
            self.results = _plain_name(self.settings.results)
        self.run = new_run()
        self.following, self.concluded = ExitStack(), False
        self.progress: Progress | None = None

    @cached_property
    def schedule(self) -> Schedule:
        """Made when the jobs are first asked for, because only then has Snakemake chosen its executor."""
        workflow, settings = self.workflow, self.settings
        # A dry run takes the executor's place but keeps its settings, of which the local one has none.
        cluster = workflow.non_local_exec or bool(getattr(workflow.executor_settings, "__dict__", None))
        where = machine(workflow.resource_settings.cores, cluster, settings.shard_seconds)
        if not cluster and "mem_mb" not in workflow.global_resources:
            workflow.register_resource("mem_mb", int(where.memory / 1e6))
        with _plain_errors():
            schedule = make_schedule(
                self.studies, settings.results, where, theory=settings.theory, run=self.run
            )
        print(*forecast.in_brief(schedule), sep="\n", file=self.out, flush=True)
        return schedule

    def start(self) -> None:
        manifest = self.schedule.manifest
        if manifest.jobs:
            atexit.register((held := ExitStack()).close)
            with _plain_errors():
                held.enter_context(manifest.written(self.schedule.orders))
            if sacct := shutil.which("sacct"):  # workflow/bin/sacct says why
                os.environ["PLANTED_SACCT"] = os.getenv("PLANTED_SACCT", sacct)
                os.environ["PATH"] = f"{WORKFLOW / 'workflow/bin'}{os.pathsep}{os.environ['PATH']}"
            self.progress = Progress(manifest, sys.stderr.isatty(), self.began)
            self.following.enter_context(self.progress.in_background())

    def conclude(self) -> None:
        self.following.close()
        if self.progress:
            self.progress.conclude(self.out)
            self.concluded = True

    def filter(self, record: logging.LogRecord) -> bool:
        """For Snakemake's terminal: one bar in place of its account of every job, and a failed job's own
        message in place of its command. Other warnings and errors pass, and Snakemake's log file has all.
        """
        facts = vars(record)
        if record.levelno <= logging.INFO:
            return self.workflow.executor_plugin is None  # --lint, --report and their like
        if self.progress and str(facts.get("event")) == "job_error":
            job = Path(*facts["log"][:1]).stem
            if job in self.progress.manifest.jobs:  # and not a rule of a workflow that imports this one
                self.progress.failed(job, (facts["rule_msg"] or "").strip())  # a scheduler's verdict
                return False
        return facts.get("exception") != "RuleException" and not self.concluded


def as_typed(config: Mapping[str, Any], argv: Sequence[str]) -> dict[str, Any]:
    """Snakemake reads results=2024.10 as a number."""
    typed = [word.removeprefix("results=") for word in argv if word.startswith("results=")]
    return dict(config) | ({"results": typed[-1]} if typed and "results" in config else {})


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


def _plain_name(results: Path) -> Path:
    """A link among Snakemake's own files, so that no rule meets a brace or a quote in the folder's name."""
    link = Path(".snakemake", "planted", digest(str(results)))
    link.parent.mkdir(parents=True, exist_ok=True)
    new = scratch(link)
    new.symlink_to(results)
    return new.replace(link)
