# The main process plans the run. A cluster job parses this file again, and only reads that plan.
import os
import sys
from pathlib import Path

from snakemake.logging import logger
from snakemake.settings.types import DeploymentMethod
from snakemake.utils import min_version

min_version("9.27")

try:
    from planted.scheduling.manifest import PILOT, Manifest
except ModuleNotFoundError as error:
    sys.exit(
        f"Error: this Python lacks {error.name}. Run `make figures`, or install the package beside Snakemake: "
        "`pip install -e .` or `conda env create -f environment.yml`."
    )

if workflow.is_main_process:
    from planted.scheduling.snakemake.session import Session

    on_cluster = workflow.resource_settings.nodes is not None
    SESSION = Session(config, workflow.resource_settings.cores, on_cluster)
    os.environ["PLANTED_PLAN"] = str(SESSION.manifest.folder)
    if not on_cluster and "mem_mb" not in workflow.global_resources:
        workflow.register_resource("mem_mb", int(SESSION.machine.memory / 1e6))
    # Jobs must run the code that was planned for, so they use this Python even under `--sdm conda`.
    workflow.deployment_settings.deployment_method -= {DeploymentMethod.CONDA}
    output = workflow.output_settings
    if not (output.dryrun or output.verbose or output.printshellcmds):
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(SESSION.quiet)

    onstart:
        SESSION.start()

    onsuccess:
        SESSION.succeed()

    onerror:
        SESSION.fail(log[0])


envvars:
    "PLANTED_PLAN",


RUN = Manifest(Path(os.environ["PLANTED_PLAN"]))
PYTHON = sys.executable
SCRIPTS = Path(workflow.basedir, "workflow", "scripts")
ENVIRONMENT = str(Path(workflow.basedir, "environment.yml"))
JOB = "{params.python:q} {params.script:q} {params.plan:q} {wildcards.job:q} > {log:q} 2>&1"


def mem_mb(wildcards, attempt):
    return RUN.mem_mb(wildcards.job, attempt)


def runtime(wildcards, attempt):
    return RUN.runtime(wildcards.job, attempt)


def reported(folder):
    """Mark a built folder's figures for `snakemake --report`."""
    return report(
        folder,
        patterns=["figures/{figure}.png"],
        caption=str(Path(workflow.basedir, "workflow", "report", "figure.rst")),
        category=lambda wildcards: next(name for name, job in RUN.plan["built"].items() if job == wildcards.job),
        labels={"figure": "{figure}"},
    )
