"""What jobs do. A stage is a module with `run(manifest, job, order, threads)`, which returns any notes.

A stage is loaded when it is needed, since trials take Numba and figures take Matplotlib.
"""

import math
import os
import signal
import sys
from concurrent.futures import BrokenExecutor
from importlib import import_module
from time import monotonic
from types import ModuleType

from planted.errors import InputError
from planted.scheduling.manifest import Manifest

SAME_STOP_SECONDS = 5


def load(stage: str) -> ModuleType:
    return import_module(f"{__name__}.{stage}")


def perform(manifest: Manifest, job: str, order: object, threads: int = 1) -> None:
    """Do a job in this process."""
    notes = []
    for stage in manifest.jobs[job].stages:
        notes += load(stage).run(manifest, job, order, threads)
    manifest.file(job, "done").write_text("\n".join(notes), encoding="utf-8")


def main(manifest: Manifest, job: str, threads: int) -> None:
    """Do a job in a process of its own. What the user can mend is said without a traceback."""
    stopped = -math.inf

    def stop(*_: object) -> None:
        # Ctrl-C comes from the terminal, and then from the main process, which must not cut the saving short.
        nonlocal stopped
        if monotonic() - stopped > SAME_STOP_SECONDS:
            stopped = monotonic()
            # At once, since a scheduler may not wait for the saving.
            os.write(2, b"The job was cancelled, or ran out of time.\n")
            raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    try:
        perform(manifest, job, manifest.order(job), threads)
    except KeyboardInterrupt:
        sys.exit(1)
    except BrokenExecutor:
        sys.exit("A process of the job crashed, or was killed for want of memory.")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
