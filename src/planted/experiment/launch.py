"""Starting the workflow from anywhere, with or without a checkout."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from planted.experiment.settings import LAUNCHED, WORKFLOW

#: With one of these, Snakemake's own output is what the user is asking for.
TALKATIVE = {"-n", "--dry-run", "--dryrun", "--verbose", "-p", "--printshellcmds", "--lint", "--summary"}


def launch(
    study_paths: Sequence[str | Path],
    results: Path,
    cores: int | None,
    profile: str | None = None,
    options: Sequence[str] = (),
) -> int:
    """Run Snakemake on these studies, or on the default ones, and return its exit status."""
    settings: dict[str, object] = {"results": str(Path(results).absolute())}
    if study_paths:
        settings["studies"] = [str(Path(path).absolute()) for path in study_paths]
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    command += ["--workflow-profile", str(WORKFLOW / "profiles" / "default" / "config.yaml")]
    if profile:
        shipped = WORKFLOW / "profiles" / profile
        command += ["--profile", profile if Path(profile).exists() or not shipped.is_dir() else str(shipped)]
    if cores or not profile:
        command += ["--cores", str(cores or "all")]
    if not TALKATIVE.intersection(options):
        command += ["--quiet", "all"]
    return subprocess.call([*command, *options], env=os.environ | {LAUNCHED: json.dumps(settings)})
