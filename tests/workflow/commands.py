"""Snakemake and `planted run`, run as a user would run it."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from planted.places import WORKFLOW


def command(*options, checkout=WORKFLOW, **config):
    settings = [f"{key}={value}" for key, value in config.items()]
    words = [sys.executable, "-m", "snakemake", "--snakefile", checkout / "Snakefile", *options]
    return [*map(str, words), *["--config"] * bool(settings), *settings]


def under_snakemake(*studies, cores=2):
    return command(f"--cores={cores}", studies=",".join(map(str, studies)))


def directly(*studies, cores=2):
    return [Path(sys.executable).with_name("planted"), "run", *studies, f"--cores={cores}"]


either_way = pytest.mark.parametrize("way", [under_snakemake, directly])


@contextmanager
def started(cwd, words, env=None):
    """A run in a process group of its own, which ends with the block."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(words, cwd=cwd, env=env, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def ended(process, succeeds=True):
    # Less than the 300 s after which idle workers leave, so that a run which waits for them fails.
    output = process.communicate(timeout=280)[0]
    assert (process.returncode == 0) == succeeds, output
    return output


def snakemake(cwd, *options, succeeds=True, env=None, **config):
    return output_of(cwd, command(*options or ["--cores=2"], **config), succeeds, env)


def output_of(cwd, words, succeeds=True, env=None):
    with started(cwd, words, env) as process:
        return ended(process, succeeds)


def own_estimator(folder, body, name="own"):
    """A user's estimator that does this, and then labels every vertex 1."""
    lines = "".join(f"    {line}\n" for line in [*body.splitlines(), "return [1] * graph.n"])
    (folder / f"{name}.py").write_text(f"import os, time\n\ndef estimate(graph, model, rng):\n{lines}")
    return {"use": f"{name}.py:estimate"}


def wait_for(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


def published(results):
    """The files that people open, with their contents."""
    files = [results / "report.html", *results.glob("[!.]*/**/[!.]*.*")]
    return {path.relative_to(results).as_posix(): path.read_bytes() for path in files}


def gated_estimator(folder, at=8):
    """A user's estimator that waits in its `at`-th call while the file `closed` exists, and says so."""
    (folder / "closed").touch()
    (folder / "gate.py").write_text(
        f"""import itertools, os, pathlib, time
FOLDER, CALLS = pathlib.Path({json.dumps(str(folder))}), itertools.count(1)

def gated(graph, model, rng):
    if next(CALLS) == {at} and (FOLDER / "closed").exists():
        (FOLDER / f"waiting-{{os.environ.get('SLURM_JOB_ID', os.getpid())}}").touch()
        while (FOLDER / "closed").exists():
            time.sleep(0.05)
    return rng.integers(2, size=graph.n)
"""
    )
    return {"use": "gate.py:gated"}
