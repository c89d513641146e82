"""The main process of a run, as the Snakefile sees it: planning, a progress bar, and the last word."""

import atexit
import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from planted.errors import InputError
from planted.experiment.files import lock, scratch
from planted.experiment.manifest import Manifest, write_manifest
from planted.experiment.publish import REPORT
from planted.experiment.settings import LAUNCHED, machine, read_settings
from planted.experiment.survey import survey
from planted.study.fingerprint import digest
from planted.study.reader import read_studies

LOG_LINES = 25  # of a failed job that are shown


class Session:
    """Plans on creation, and holds the results folder until the process ends."""

    def __init__(self, config: Mapping[str, Any], cores: int | None, cluster: bool) -> None:
        try:
            settings = read_settings(config, sys.argv)
            studies = read_studies(settings.studies)
            self.machine = machine(cores, cluster, settings.shard_seconds)
            atexit.register(lock(settings.results).release)
            found = survey(studies, settings.results, self.machine)
            self.manifest = _with_plain_path(write_manifest(found, settings))
        except (InputError, OSError) as error:
            sys.exit(f"Error: {error}")
        self._finished = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        _say(*found.notes(), found.outline())
        if self.manifest.up_to_date():
            _say(f"Nothing has changed. The report is {settings.results / REPORT}")

    def start(self) -> None:
        self._watcher.start()

    def succeed(self) -> None:
        self._stop()
        self.manifest.tidy()
        _say(f"The report is {self.manifest.results / REPORT}")

    def fail(self) -> None:
        self._stop()
        logs = [path for path in sorted(self.manifest.folder.glob("*.log")) if not self._complete(path.stem)]
        # Jobs often fail alike, and one message says it.
        for path in [path for path in logs if path.stat().st_size][:1]:
            lines = path.read_text(errors="replace").splitlines()[-LOG_LINES:]
            print(*lines, f"(from {path.resolve()})", sep="\n", file=sys.stderr)
        print("The run stopped. Finished trials are kept, and the same command resumes it.", file=sys.stderr)

    def _stop(self) -> None:
        self._finished.set()
        if self._watcher.is_alive():
            self._watcher.join()

    def _complete(self, job: str) -> bool:
        built = self.manifest.work / "built" / self.manifest.plan["built"].get(job, job)
        return Path(self.manifest.done(job)).exists() or built.exists()

    def _watch(self) -> None:
        jobs = self.manifest.plan["jobs"]
        left = {job: each["seconds"] for job, each in jobs.items() if not self._complete(job)}
        done = dict.fromkeys(left, 0.0)
        live = sys.stderr.isatty()  # a terminal gets one bar; a log file, a line now and then
        style = "{percentage:3.0f}% |{bar:30}| {elapsed} gone, {remaining} left" + ("" if live else "\n")
        pause = max(1 if live else 30, len(left) / 100)
        with tqdm(
            total=sum(left.values()), bar_format=style, leave=False, miniters=0, smoothing=0, delay=1
        ) as bar:
            while not self._finished.wait(pause):
                for job in list(left):
                    if self._complete(job):
                        done[job] = left.pop(job)
                    else:
                        with suppress(OSError, ValueError):  # not there yet, or half written
                            done[job] = min(float(self.manifest.progress(job).read_text()), left[job])
                bar.update(sum(done.values()) - bar.n)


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
