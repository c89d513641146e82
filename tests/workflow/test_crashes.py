import json
import os
import random
import re
import signal
import time

import numpy as np
import pytest
from scheduling.driver import ADAPTIVE, run, stored_trials, summary, write_study
from workflow.commands import (
    command,
    directly,
    either_way,
    ended,
    gated_estimator,
    output_of,
    own_estimator,
    published,
    snakemake,
    started,
    under_snakemake,
    wait_for,
)

import planted
from planted.scheduling.stages import journal


def test_a_second_run_is_turned_away_and_a_killed_run_resumes(tmp_path):
    path, results = (
        write_study(tmp_path, estimators=["spectral-one", gated_estimator(tmp_path)]),
        tmp_path / "results",
    )
    with started(tmp_path, command("--cores=2", studies=path)):
        wait_for(lambda: list(tmp_path.glob("waiting-*")))
        assert f"another run is using {results}" in output_of(tmp_path, directly(path), succeeds=False)
    (tmp_path / "closed").unlink()
    snakemake(tmp_path, studies=path)
    assert summary(results) == run(path, tmp_path / "fresh")[0]


@either_way
def test_ctrl_c_keeps_every_finished_trial_and_blames_no_estimator(tmp_path, way):
    path = write_study(tmp_path, a=[9], estimators=[gated_estimator(tmp_path, at=20)], trials=500)
    with started(tmp_path, way(path, cores=1)) as process:
        wait_for(lambda: list(tmp_path.glob("waiting-*")))
        os.killpg(process.pid, signal.SIGINT)
        output = ended(process, succeeds=False)
        wait_for(lambda: stored_trials(tmp_path / "results") == 19, seconds=30)
    assert "Traceback" not in output and "gate.py" not in output


def test_the_jobs_of_a_killed_planted_run_save_their_trials_and_stop(tmp_path):
    path = write_study(tmp_path, a=[9], estimators=[gated_estimator(tmp_path, at=20)], trials=30)
    with started(tmp_path, directly(path, cores=1)) as process:
        wait_for(lambda: list(tmp_path.glob("waiting-*")))
        process.kill()
        process.wait()
        wait_for(lambda: stored_trials(tmp_path / "results") == 19, seconds=30)
    (tmp_path / "closed").unlink()
    assert run(path, tmp_path / "results")[1] == 11


def test_trials_are_saved_on_time_after_one_that_returned_at_once(tmp_path, monkeypatch):
    """After the first, a trial takes at least 0.05 s. So a second's work, at most, is 20 trials."""
    calls, saves, write = [], [0], journal.write_segment
    monkeypatch.setattr(journal, "SAVE_SECONDS", 0.5)
    monkeypatch.setattr(journal, "write_segment", lambda *given: (saves.append(len(calls)), write(*given)))

    def uneven(graph, model, rng):
        calls.append(time.sleep(0.05 * bool(calls)))
        return [1] * graph.n

    study = json.loads(write_study(tmp_path, a=[9], trials=40).read_text())
    planted.run(study | {"estimators": [{"use": uneven}]}, progress=False)
    assert saves[-1] == 40 and max(np.diff(saves)) <= 20


@pytest.mark.parametrize(("way", "cores"), [(under_snakemake, 1), (directly, 2)])
def test_an_estimator_that_segfaults_is_named_with_its_trial(tmp_path, way, cores):
    """With two cores the cell is one job with two workers, of which one dies."""
    body = """print("chatter", flush=True)
from planted.usercode.calling import current_trial
if "trial 3 " in str(current_trial.get()): os.kill(os.getpid(), 11)"""
    path = write_study(tmp_path, a=[9], estimators=[own_estimator(tmp_path, body)], trials=ADAPTIVE)
    output = output_of(tmp_path, way(path, cores=cores), succeeds=False)
    assert re.search(r"Error: a job died in own.py:estimate, in trial 3 of PDS", output), output
    assert "joblib" not in output


@pytest.mark.thorough
@either_way
def test_ten_runs_killed_at_random_moments_end_as_the_uninterrupted_one(tmp_path, way):
    """Every other kill spares the jobs, which go on writing beside the next run."""
    path = write_study(tmp_path, a=range(2, 22), estimators=["spectral-one", "mle"], trials=ADAPTIVE)
    expected, _ = run(path, tmp_path / "fresh")
    (whole := tmp_path / "uninterrupted").mkdir()
    start = time.monotonic()
    output_of(whole, way(path))
    length, rng = time.monotonic() - start, random.Random(0)
    assert summary(whole / "results") == expected
    killed = attempt = 0
    while killed < 10:
        (folder := tmp_path / f"attempt-{(attempt := attempt + 1)}").mkdir()
        results = folder / "results"
        with started(folder, way(path)) as process:
            time.sleep(moment := length * (killed + rng.random()) / 10)
            if process.poll() is not None:  # this run was quicker
                length *= 0.9
                continue
            (os.kill if killed % 2 else os.killpg)(process.pid, signal.SIGKILL)
            process.wait()
            print(f"killed at {moment:.1f} s of {length:.1f}, with {stored_trials(results)} trials stored")
            output_of(folder, way(path))
        killed += 1
        assert summary(results) == expected
        assert published(results).keys() == published(whole / "results").keys()


@pytest.mark.thorough
def test_two_runs_started_at_once_corrupt_nothing(tmp_path):
    words = command("--cores=2", studies=(path := write_study(tmp_path, trials=200)))
    with started(tmp_path, words) as first, started(tmp_path, words) as second:
        outputs = [process.communicate()[0] for process in (first, second)]
    assert sorted("another run is using" in output for output in outputs) == [False, True]
    assert (summary(tmp_path / "results"), stored_trials(tmp_path / "results")) == run(
        path, tmp_path / "fresh"
    )
