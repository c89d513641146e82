"""The command of every rule: python -m planted.scheduling.snakemake.job FOLDER JOB THREADS."""

import gc
import sys
from pathlib import Path

from planted.scheduling import stages
from planted.scheduling.manifest import Manifest

if __name__ == "__main__":
    folder, job, threads = sys.argv[1:]
    try:
        manifest = Manifest.read(Path(folder))
    except FileNotFoundError:
        sys.exit("Error: the workflow's onstart handler has not run. See 'As a module' in docs/cluster.md.")
    gc.disable()  # the libraries are here to stay, and need not be searched for garbage
    stages.load(manifest.jobs[job].stages[0])
    gc.freeze()
    gc.enable()
    stages.main(manifest, job, int(threads))
    gc.freeze()  # nor on the way out
