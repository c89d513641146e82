"""The way into every job of the workflow. A job takes a manifest and its own name in it."""

import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from planted.errors import InputError
from planted.scheduling.manifest import Manifest


def main(job: Callable[[Manifest, str], None]) -> None:
    """Run a job from its command line. What the user can mend is said without a traceback."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit("The job was cancelled, or ran out of time."))
    gc.freeze()  # the libraries are here to stay, and need not be searched for garbage
    try:
        job(Manifest(Path(sys.argv[1])), sys.argv[2])
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    gc.freeze()  # nor on the way out
