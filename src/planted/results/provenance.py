"""What made a study's results: the code, the libraries and the processors."""

import json
import platform
import subprocess
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.metadata import distribution, version
from pathlib import Path
from typing import Any

from planted.digests import digest
from planted.models.users import UsersFamily
from planted.places import PACKAGE, WORKFLOW
from planted.store.index import StoredTrials
from planted.store.versioned import changed, recorded
from planted.study.resolved import Cell, EstimatorSpec, Study
from planted.study.saving import to_json
from planted.usercode.calling import inputs_of

FORMAT_VERSION = 2
NUMERICAL = ("numpy", "scipy", "numba")
LIBRARIES = ("planted", *NUMERICAL, "pandas", "pyarrow", "matplotlib", "snakemake")


def provenance(
    stored: StoredTrials, study: Study, rows: Iterable[tuple[Cell, EstimatorSpec, Any]]
) -> dict[str, Any]:
    """For a summary with these rows."""
    stretches = [stretch for cell, spec, _ in rows for stretch in stored.held(cell, spec)]
    # A model's signal is computed here, for the tables.
    family = study.family
    signal = inputs_of([family.signal] if isinstance(family, UsersFamily) and family.signal else [])
    inputs = {name: recorded(used) for name, (_, used) in signal.items()}
    for text in {stretch.inputs for stretch in stretches}:
        for name, (_, used) in json.loads(text).items():
            inputs[name] = inputs.get(name, {}) | used
    now = {use.name: use.path.parent for use in study.functions if use.path}
    return {
        "format_version": FORMAT_VERSION,
        "versions": _versions(LIBRARIES),
        "commit": _commit(),
        "computed_on": [json.loads(each) for each in sorted({stretch.platform for stretch in stretches})],
        "fingerprints": stored.versioned.behaviours,
        "inputs": {name: dict(sorted(inputs[name].items())) for name in sorted(inputs) if name in now},
        "study": to_json(study),
    }


def inputs_changed(folder: Path, study: Study) -> list[str]:
    """What the user's functions used for the tables in this folder that is no longer as it was."""
    inputs = json.loads((folder / "provenance.json").read_bytes()).get("inputs", {})
    uses = [(inputs.get(use.name, {}), use.path.parent) for use in study.functions if use.path]
    return [name for used, home in uses for name in changed(used, home)]


@cache
def this_platform() -> str:
    """What is kept with each stored run, since the jobs of one study may run on different machines."""
    from llvmlite.binding import get_host_cpu_name

    return json.dumps({"cpu": f"{platform.machine()} {get_host_cpu_name()}", **_versions(NUMERICAL)})


def package_digest() -> str:
    """Everything that tables and figures are made with. They are cheap, so any edit makes them again."""
    files = [path for root in (PACKAGE, WORKFLOW / "workflow") for path in sorted(root.rglob("[!.]*[!~]"))]
    sources = [path for path in files if path.is_file() and "__pycache__" not in path.parts]
    return digest([_versions(LIBRARIES), [sha256(path.read_bytes()).hexdigest() for path in sources]])


def _versions(libraries: Iterable[str]) -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in libraries}


def _commit() -> str | None:
    """Of the checkout, marked if edited, or of the git URL that the package was installed from."""
    if (WORKFLOW / ".git").exists():
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        try:
            return (
                subprocess.run(command, cwd=WORKFLOW, capture_output=True, text=True).stdout.strip() or None
            )
        except FileNotFoundError:  # compute nodes often have no git
            return None
    origin = json.loads(distribution("planted").read_text("direct_url.json") or "{}")
    commit: str | None = origin.get("vcs_info", {}).get("commit_id")
    return commit
