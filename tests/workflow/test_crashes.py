import os
import random
import signal
import time

import pytest
from scheduling.driver import ADAPTIVE, modelled_seconds, run, stored_trials, summary, write_study
from workflow.commands import command, ended, gated_estimator, published, snakemake, started, wait_for


def test_a_second_run_is_turned_away_and_a_killed_run_resumes(tmp_path):
    path, results = (
        write_study(tmp_path, estimators=["spectral-one", gated_estimator(tmp_path)]),
        tmp_path / "results",
    )
    with started(tmp_path, command("--cores=2", studies=path)):
        wait_for(lambda: list(tmp_path.glob("waiting-*")))
        assert f"another run is using {results}" in snakemake(tmp_path, studies=path, succeeds=False)
    (tmp_path / "closed").unlink()
    snakemake(tmp_path, studies=path)
    assert summary(results) == run(path, tmp_path / "fresh")[0]


def test_ctrl_c_keeps_the_finished_trials(tmp_path):
    path = write_study(tmp_path, estimators=[gated_estimator(tmp_path, at=20)])
    with started(tmp_path, command("--cores=1", studies=path)) as process:
        wait_for(lambda: list(tmp_path.glob("waiting-*")))
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in ended(process, succeeds=False)
        wait_for(lambda: stored_trials(tmp_path / "results") >= 12, seconds=30)


@pytest.mark.thorough
def test_twenty_runs_killed_at_random_moments_end_as_the_uninterrupted_one(tmp_path):
    """Every other kill spares the jobs, which go on writing beside the next run."""
    path = write_study(tmp_path, a=range(2, 22), estimators=["spectral-one", "mle"], trials=ADAPTIVE)
    expected, _ = run(path, tmp_path / "fresh")
    settings, start = {"studies": path, "shard_seconds": modelled_seconds(path) / 3.5}, time.monotonic()
    snakemake(tmp_path, results="uninterrupted", **settings)
    length, rng = time.monotonic() - start, random.Random(0)
    assert summary(tmp_path / "uninterrupted") == expected
    killed = attempt = 0
    while killed < 20:
        results = tmp_path / f"results-{(attempt := attempt + 1)}"
        with started(tmp_path, command("--cores=2", results=results, **settings)) as process:
            time.sleep(moment := length * (killed + rng.random()) / 20)
            if process.poll() is not None:  # this run was quicker
                length *= 0.9
                continue
            (os.kill if killed % 2 else os.killpg)(process.pid, signal.SIGKILL)
            process.wait()
            print(f"killed at {moment:.1f} s of {length:.1f}, with {stored_trials(results)} trials stored")
            snakemake(tmp_path, results=results, **settings)
        killed += 1
        assert summary(results) == expected
        assert published(results).keys() == published(tmp_path / "uninterrupted").keys()


@pytest.mark.thorough
def test_two_runs_started_at_once_corrupt_nothing(tmp_path):
    words = command("--cores=2", studies=(path := write_study(tmp_path, trials=200)))
    with started(tmp_path, words) as first, started(tmp_path, words) as second:
        outputs = [process.communicate()[0] for process in (first, second)]
    assert sorted("another run is using" in output for output in outputs) == [False, True]
    assert (summary(tmp_path / "results"), stored_trials(tmp_path / "results")) == run(
        path, tmp_path / "fresh"
    )
