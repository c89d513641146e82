import subprocess
import tempfile
from pathlib import Path

import pytest
from scheduling.driver import modelled_seconds, run, summary, write_study
from workflow.commands import command, ended, gated_estimator, started, wait_for

from planted.places import WORKFLOW
from workflow import slurm

pytestmark = pytest.mark.skipif(bool(slurm.missing()), reason=slurm.missing())

#: This cluster keeps no accounts, and the test should not wait as long between looks as a real run does.
OPTIONS = {
    "slurm": [
        "--slurm-no-account",
        "--slurm-init-seconds-before-status-checks=2",
    ],
    "cluster-generic": [],
}


@pytest.fixture
def env():
    with (
        tempfile.TemporaryDirectory() as folder,
        slurm.cluster(Path(folder)) as env,
    ):  # a socket's path is short
        yield env


@pytest.mark.parametrize("profile", OPTIONS)
def test_a_cluster_retries_a_cancelled_job_and_gives_the_local_summary(tmp_path, env, profile):
    path = write_study(tmp_path, a=[9], estimators=["spectral-one", gated_estimator(tmp_path)], trials=60)
    options = [
        "--profile",
        WORKFLOW / "profiles" / profile,
        "--seconds-between-status-checks=1",
        *OPTIONS[profile],
    ]
    words = command(*options, studies=path, shard_seconds=modelled_seconds(path) * 0.6)
    with started(tmp_path, words, env) as process:
        wait_for(lambda: list(tmp_path.glob("waiting-*")) or process.poll() is not None)
        assert process.poll() is None, process.stdout.read()
        cancelled = next(tmp_path.glob("waiting-*")).name.removeprefix("waiting-")
        subprocess.run(["scancel", cancelled], env=env, check=True)
        (tmp_path / "closed").unlink()
        output = ended(process)
    assert "Ran 120 trials" in output and "cancelled" in output.lower()
    assert summary(tmp_path / "results") == run(path, tmp_path / "local")[0]

    listing = ["squeue", "--noheader", "--states=all", "--format=%i %T %m %l"]
    jobs = {
        job: rest
        for job, *rest in map(str.split, subprocess.check_output(listing, env=env, text=True).splitlines())
    }
    state, memory, limit = jobs.pop(cancelled)
    assert state == "CANCELLED"
    assert len(jobs) >= 3 and {each[0] for each in jobs.values()} == {"COMPLETED"}
    doubled = [
        "COMPLETED",
        f"{2 * int(memory.removesuffix('M'))}M",
        f"{2 * int(limit.removesuffix(':00'))}:00",
    ]
    assert doubled in jobs.values()
