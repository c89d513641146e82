"""Where the CPU time of a run goes, and what more cores gain. Each run starts from an empty results folder.

    python benchmarks/overhead.py [STUDY ...] [--direct] [--cores 2 1]

With no studies it runs the default ones. --direct uses `planted run` in place of Snakemake. Compiled kernels
are reused: set NUMBA_CACHE_DIR to a new folder to count the compilation too.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

from planted.places import WORKFLOW
from planted.scheduling.manifest import WORK, Manifest

PARTS = {
    "trials": "trials",
    "constants": "the estimators' constants",
    "compiling": "compiling or loading kernels",
}


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    memory: float  # the peak of the largest process, in bytes


def run(studies: list[Path], results: Path, cores: int, *flags: str, direct: bool = False) -> Usage:
    """Run the studies as a user would."""
    paths = [str(path.absolute()) for path in studies]
    if direct:
        command = [Path(sys.executable).with_name("planted"), "run", *(paths or ["--papers"])]
        command += [f"--cores={cores}", f"--results={results}"]
    else:
        command = [
            sys.executable,
            "-m",
            "snakemake",
            "--snakefile",
            WORKFLOW / "Snakefile",
            f"--cores={cores}",
        ]
        command += ["--config", f"results={results}", *[f"studies={','.join(paths)}"] * bool(paths)]
    start = monotonic()
    with subprocess.Popen([*command, *flags], cwd=results.parent) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The run failed.")
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit)


def last_manifest(results: Path) -> Manifest:
    (folder,) = (results / WORK).glob("run-*")
    return Manifest.read(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("studies", nargs="*", type=Path)
    parser.add_argument("--cores", nargs="+", type=int, default=[2])
    parser.add_argument("--direct", action="store_true")
    arguments, walls = parser.parse_args(), {}
    for cores in arguments.cores:
        with tempfile.TemporaryDirectory() as folder:
            usage = run(arguments.studies, results := Path(folder, "results"), cores, direct=arguments.direct)
            manifest = last_manifest(results)
            spent = manifest.usage()
            parts = {label: spent[name] for name, label in PARTS.items()}
            parts["the rest of the jobs of trials"] = spent["total"] - sum(parts.values())
            parts["scheduling, tables and figures"] = usage.cpu - spent["total"]
        walls[cores] = usage.wall
        print(f"\n--cores {cores}: {usage.wall:.1f} s, {usage.cpu:.1f} CPU-seconds")
        for label, seconds in parts.items():
            print(f"  {label:32} {seconds:7.1f} s {seconds / usage.cpu:6.1%}")
    fewest, *more = sorted(walls)
    for cores in more:
        print(f"{cores} cores are {walls[fewest] / walls[cores]:.2f} times as fast as {fewest}.")


if __name__ == "__main__":
    main()
