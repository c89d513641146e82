# The main process schedules the run. A cluster job parses this file again, and reads the manifest of that run.
import os
import sys
from functools import cache
from pathlib import Path

from snakemake.logging import logger
from snakemake.utils import min_version

min_version("9.27")

try:
    from planted.scheduling.manifest import Manifest
except ModuleNotFoundError as error:
    sys.exit(
        f"Error: this Python lacks {error.name}. Run `make figures`, or install the package beside Snakemake: "
        "`pip install -e .` or `conda env create -f environment.yml`."
    )

os.environ.update(MPLBACKEND="agg")  # a notebook's would not load here
os.environ.setdefault("USER", str(os.getuid()))  # Snakemake asks for a name, and a container's user may have none

if workflow.is_main_process:
    from planted.scheduling.snakemake.session import Session

    SESSION = Session(workflow, config)
    os.environ["PLANTED_RUN"] = str(SESSION.results / SESSION.run)
    output = workflow.output_settings
    if not (output.dryrun or output.verbose or output.printshellcmds):
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(SESSION)

    onstart:
        SESSION.start()

    onsuccess:
        SESSION.conclude()

    onerror:
        SESSION.conclude()


envvars:
    "PLANTED_RUN",


RUN = Path(os.environ["PLANTED_RUN"])
CAPTION = workflow.current_basedir.join("../report/figure.rst")


@cache
def manifest():
    return SESSION.schedule.manifest if workflow.is_main_process else Manifest.read(RUN)


@cache
def priorities():
    return {job: place for place, job in enumerate(reversed(manifest().jobs))}


def priority(wildcards):
    return priorities()[wildcards.job]


def earlier_jobs(wildcards):
    return [RUN / f"{job}.done" for job in manifest().jobs[wildcards.job].after]


def last_jobs(wildcards):
    return [RUN / "report.done"] if manifest().jobs else []


def published_figures(wildcards):
    """For `snakemake --report`."""
    results = RUN.parents[1]
    marks = {"caption": CAPTION, "category": "{study}", "labels": {"figure": "{figure}"}}
    return [report(results, patterns=["{study,[^/]+}/figures/{figure}.png"], **marks)] * results.exists()


def mem_mb(wildcards, attempt):
    return manifest().jobs[wildcards.job].mem_mb(attempt)


def runtime(wildcards, attempt, threads):
    return manifest().jobs[wildcards.job].minutes(attempt, threads)
