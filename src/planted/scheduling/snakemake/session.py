"""The main process of a run, as the Snakefile sees it: planning, progress, and the last word."""

import atexit
import os
import shutil
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from time import monotonic
from typing import Any

from planted.errors import InputError
from planted.files import lock, scratch
from planted.results.publish import REPORT
from planted.scheduling.manifest import Manifest
from planted.scheduling.planning import write_manifest
from planted.scheduling.settings import LAUNCHED, machine, read_settings
from planted.scheduling.snakemake.screen import Progress, Quiet
from planted.scheduling.survey import check_limits, duration, survey
from planted.store.fingerprint import digest
from planted.study.reader import read_studies

LOG_LINES = 25  # of a failed job that are shown
FULL_BYTES = 1e6  # with less than this free, a disk counts as full


class Session:
    """Plans on creation, and holds the results folder until the process ends."""

    def __init__(self, config: Mapping[str, Any], cores: int | None, cluster: bool) -> None:
        self.began = monotonic()
        try:
            settings = read_settings(config, sys.argv)
            studies = read_studies(settings.studies)
            self.machine = machine(cores, cluster, settings.shard_seconds)
            check_limits(studies, self.machine)
            atexit.register((held := ExitStack()).close)
            held.enter_context(lock(settings.results))
            found = survey(studies, settings.results, self.machine)
            self.manifest = _with_plain_path(write_manifest(found, settings))
        except (InputError, OSError) as error:
            sys.exit(f"Error: {error}")
        self.quiet, self.progress = Quiet(), Progress(self.manifest)
        _say(*found.notes(), found.outline())
        if self.manifest.stamp.exists():
            _say(f"Nothing has changed. The report is {settings.results / REPORT}")

    def start(self) -> None:
        self.quiet.running = True
        self.progress.start()

    def succeed(self) -> None:
        self.progress.stop()
        self.manifest.tidy()
        if rows := self.manifest.spent()["rows"]:
            _say(f"Ran {rows:,.0f} trials in {duration(monotonic() - self.began)}.")
        _say(f"The report is {self.manifest.results / REPORT}")

    def fail(self, snakemake_log: str) -> None:
        self.progress.stop()
        print(self._cause(snakemake_log), file=sys.stderr)
        print("The run stopped. Finished trials are kept, and the same command resumes it.", file=sys.stderr)

    def _cause(self, snakemake_log: str) -> str:
        manifest = self.manifest
        if shutil.disk_usage(manifest.results).free < FULL_BYTES:  # which leaves no room for a log
            return f"Error: the disk that holds {manifest.results} is full."
        for path in sorted(manifest.folder.glob("*.log")):  # jobs often fail alike, and one message says it
            if not manifest.complete(path.stem) and (text := path.read_text(errors="replace")):
                return "\n".join([*text.splitlines()[-LOG_LINES:], f"(from {path.resolve()})"])
        return f"A job ended with no message, as when it is killed for want of memory. See {snakemake_log}"


def _with_plain_path(manifest: Manifest) -> Manifest:
    """The manifest through a link, so that no rule or scheduler meets a brace or quote in a folder's name."""
    link = Path(".snakemake", "planted", digest(str(manifest.work)))
    link.parent.mkdir(parents=True, exist_ok=True)
    new = scratch(link)
    new.symlink_to(manifest.work)
    new.replace(link)
    return Manifest(link / manifest.folder.relative_to(manifest.work))


def _say(*lines: str) -> None:
    """Under `snakemake`, standard output belongs to `--dag` and its like."""
    print(*lines, sep="\n", file=sys.stdout if LAUNCHED in os.environ else sys.stderr, flush=True)
