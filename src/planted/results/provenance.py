"""What made a study's results: the code, the libraries and the processors."""

import json
import platform
import subprocess
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.metadata import distribution, version
from typing import Any

from planted.scheduling.settings import WORKFLOW
from planted.store.fingerprint import PACKAGE, digest
from planted.store.index import Pinned

FORMAT_VERSION = 1
NUMERICAL = ("numpy", "scipy", "numba")
LIBRARIES = ("planted", *NUMERICAL, "pandas", "pyarrow", "matplotlib", "snakemake")


def provenance(pinned: Pinned, platforms: Iterable[str]) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "versions": _versions(LIBRARIES),
        "commit": _commit(),
        "computed_on": [json.loads(each) for each in sorted(platforms)],
        "fingerprints": pinned.digests,
        "study": pinned.study.to_json(),
    }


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
