"""What this process may use of the machine, which in a container or an allocation is less than there is."""

from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

ROOT = Path("/")
#: By controller, the folder of Linux's control groups and the file with a group's limit: versions 2 and 1.
LIMITS = {"": ("sys/fs/cgroup", "memory.max"), "memory": ("sys/fs/cgroup/memory", "memory.limit_in_bytes")}


def cores() -> int:
    from joblib import cpu_count

    return int(cpu_count())


def memory() -> int:
    """Bytes: the machine's, or the least limit of this process's control group and of those above it."""
    limits = [psutil.virtual_memory().total]
    for path in _limit_files():
        with suppress(OSError, ValueError):  # no such file, or "max"
            limits.append(int(path.read_text()))
    return int(min(limits))


def _limit_files() -> list[Path]:
    groups = ROOT / "proc/self/cgroup"
    paths = []
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controller, group = line.split(":", 2)
        if controller in LIMITS:
            (folder, name), own = LIMITS[controller], PurePosixPath(group.lstrip("/"))
            paths += [ROOT / folder / each / name for each in (own, *own.parents)]
    return paths
