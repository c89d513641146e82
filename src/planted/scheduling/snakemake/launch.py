"""Starting the workflow from anywhere, with or without a checkout."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ruamel.yaml import YAML

from planted.places import WORKFLOW

#: `planted run` passes its settings in this variable, which leaves `--config` free for the user.
LAUNCHED = "PLANTED_SETTINGS"
PROFILES = WORKFLOW / "profiles"


def launch(
    studies: Sequence[Path], results: Path, cores: int | None, profile: str | None, options: Sequence[str]
) -> NoReturn:
    """Become Snakemake, running these studies or else the default ones, so that signals reach it directly."""
    settings: dict[str, object] = {"results": str(results.absolute())}
    if studies:
        settings["studies"] = [str(path.absolute()) for path in studies]
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    # As options, since Snakemake announces a profile, and would prefer one in the working directory.
    defaults = YAML(typ="safe").load(PROFILES / "default" / "config.yaml")
    for key, value in defaults.items():
        command += [f"--{key}", *([] if value is True else value if isinstance(value, list) else [value])]
    command += ["--workflow-profile=none"]
    if profile:
        command += [f"--profile={_located(profile)}"]
    if cores or not profile:
        command += [f"--cores={cores or 'all'}"]
    os.execve(sys.executable, [*command, *options], os.environ | {LAUNCHED: json.dumps(settings)})


def _located(profile: str) -> str:
    """A folder of the user's comes first, then a shipped one. Snakemake looks up any other name."""
    for folder in (Path(profile), PROFILES / profile, WORKFLOW / profile):
        if any(folder.glob("config*.yaml")):
            return str(folder.absolute())
    return profile
