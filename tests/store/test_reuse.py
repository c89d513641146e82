"""However the work is divided, interrupted or extended, the tables are those of one run from nothing."""

import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scheduling.driver import (
    ADAPTIVE,
    check,
    finish,
    modelled_seconds,
    plan,
    run,
    run_shard,
    segment_files,
    stored_trials,
    trial_jobs,
    write_study,
)

import planted
from planted.scheduling.stages import journal
from planted.store import fingerprint
from planted.store import segments as store
from planted.store.prune import prune
from planted.study.reader import read_study
from planted.trials import runner

OWN = "import numpy as np\n\ndef guess(graph, model, rng):\n    return np.full(graph.n, {})\n"


def table(summary):
    return pd.read_csv(io.BytesIO(summary))


def counts(summary):
    return table(summary).set_index(["a", "estimator"])["trials"]


studies = st.fixed_dictionaries(
    {
        "a": st.sets(st.sampled_from([4, 8, 9, 20]), min_size=1),
        "estimators": st.lists(st.sampled_from(["spectral-one", "genie", "mle"]), min_size=1, unique=True),
        "trials": st.sampled_from([1, 10, 25, ADAPTIVE, {"half_width": 0.25, "max": 15}]),
    }
)


@settings(max_examples=15)
@given(st.lists(studies, min_size=2, max_size=3))
def test_after_any_history_only_new_trials_are_computed_and_the_result_is_a_fresh_runs(
    tmp_path_factory, history
):
    folder, held = tmp_path_factory.mktemp("history"), {}
    for shape in history:
        summary, computed = run(path := write_study(folder, **shape), folder / "results")
        assert computed == sum(max(count - held.get(key, 0), 0) for key, count in counts(summary).items())
        held |= {key: max(count, held.get(key, 0)) for key, count in counts(summary).items()}
    assert summary == run(path, folder / "fresh")[0]


@pytest.mark.parametrize(
    ("change", "new"),
    [
        ({"trials": 20}, 3 * 8),
        ({"a": (4, 9, 12, 20)}, 12),
        ({"estimators": ("genie", "spectral-one")}, 3 * 12),
        ({"seed": 1}, 3 * 12),
        ({"trials": 5}, 0),
        ({"a": (9,)}, 0),
        ({"title": "Another title", "name": "renamed"}, 0),
        ({"estimators": [{"name": "spectral-one", "label": "relabelled"}]}, 0),
    ],
    ids=repr,
)
def test_a_changed_study_computes_only_what_is_new(tmp_path, change, new):
    run(write_study(tmp_path), tmp_path / "results")
    changed = write_study(tmp_path, **change)
    assert run(changed, tmp_path / "results") == (run(changed, tmp_path / "fresh")[0], new)


@pytest.mark.parametrize("trials", [25, ADAPTIVE], ids=repr)
def test_the_division_into_jobs_and_processes_changes_nothing(tmp_path, trials):
    path = write_study(tmp_path, estimators=("spectral-one", "mle"), trials=trials)
    whole, _ = run(path, tmp_path / "whole")
    machine = {"cores": 2, "shard_seconds": modelled_seconds(path) / 20}
    shards = plan(path, tmp_path / "divided", **machine)[0].trial_jobs.values()
    assert len(shards) > 2 if trials == 25 else max(shard.threads for shard in shards) == 2
    assert run(path, tmp_path / "divided", **machine)[0] == whole


def test_gaps_left_by_jobs_that_never_ran_are_filled(tmp_path):
    path = write_study(tmp_path, trials=40)
    _, manifest = plan(path, tmp_path / "results", shard_seconds=modelled_seconds(path) / 5)
    for job in trial_jobs(manifest)[::2]:
        run_shard(manifest, job)
    with pytest.raises(planted.InputError, match="lost trials"):
        finish(manifest)
    held = stored_trials(tmp_path / "results")
    assert 0 < held < 120
    assert run(path, tmp_path / "results") == (run(path, tmp_path / "fresh")[0], 120 - held)


def test_simulate_gives_the_trials_of_a_study(tmp_path):
    run(write_study(tmp_path, a=[9], estimators=("spectral-one", "mle"), trials=ADAPTIVE), tmp_path)
    simulated = planted.simulate(planted.PDS(n=120, rho="1/3", a=9, b=1), ["spectral-one", "mle"], ADAPTIVE)
    loaded = planted.load(tmp_path / "small").trials
    pd.testing.assert_frame_equal(loaded.drop(columns="seconds"), simulated.drop(columns="seconds"))


def test_a_job_saves_within_30_seconds_and_a_retry_goes_on_from_there(tmp_path, monkeypatch):
    path, results = write_study(tmp_path, a=[9], trials=100), tmp_path / "results"
    _, manifest = plan(path, results)
    real, unsaved = runner.run_trial, []

    def one_second_each(trial, methods, metrics):
        unsaved.append(trial.number - stored_trials(results))
        if trial.number == 70:
            raise KeyboardInterrupt
        return real(trial, methods, metrics)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(runner, "CHUNK_SECONDS", 0)
        patch.setattr(runner, "run_trial", one_second_each)
        patch.setattr(journal, "monotonic", lambda: len(unsaved))
        run_shard(manifest, "trials-0")
    assert 1 < max(unsaved) < 30
    assert stored_trials(results) == 70
    run_shard(manifest, "trials-0")
    assert (stored_trials(results), len(segment_files(results))) == (100, 1)
    assert finish(manifest) == run(path, tmp_path / "fresh")[0]


def test_a_job_of_trials_reads_nothing_that_earlier_runs_stored(tmp_path, monkeypatch):
    run(write_study(tmp_path, trials={"half_width": 0.25, "max": 15}), tmp_path)
    _, manifest = plan(write_study(tmp_path, trials=ADAPTIVE), tmp_path)
    monkeypatch.setattr(store, "read_segment", lambda path, wanted=None: pytest.fail(f"read {path}"))
    run_shard(manifest, "trials-0")
    assert manifest.usage()["rows"] > 0


def test_a_truncated_file_is_named_and_its_trials_are_computed_again(tmp_path):
    run(write_study(tmp_path, trials=5), tmp_path)
    (early,) = segment_files(tmp_path)
    summary, _ = run(path := write_study(tmp_path), tmp_path)
    early.write_bytes(early.read_bytes()[:-100])
    assert f"{early} is damaged" in check([read_study(path)], tmp_path)
    assert run(path, tmp_path) == (summary, 3 * 5)
    assert prune(tmp_path) == "Kept 36 trials, and removed 0 trials and 1 damaged files."
    assert run(path, tmp_path) == (summary, 0)


def test_a_solver_held_to_too_few_iterations_is_undecided(tmp_path):
    held = {"name": "spectral-one", "max_iterations": 2}
    (row,) = table(run(write_study(tmp_path, a=[9], estimators=[held]), tmp_path)[0]).itertuples()
    assert (row.trials, row.successes, row.undecided, row.ci_low, row.ci_high) == (12, 0, 12, 0, 1)


def test_an_edit_to_a_users_function_is_computed_again_and_says_why(tmp_path):
    (tmp_path / "own.py").write_text(OWN.format(1))
    path = write_study(tmp_path, a=[9], estimators=["genie", {"use": "own.py:guess"}])
    assert table(run(path, tmp_path)[0])["mean_errors"][1] == 40
    (tmp_path / "own.py").write_text("# a comment\n" + OWN.format(1))
    assert run(path, tmp_path)[1] == 0
    (tmp_path / "own.py").write_text(OWN.format(0))
    report = check([read_study(path)], tmp_path)
    assert "12 stored trials of guess cannot be reused: the file own.py changed" in report
    summary, computed = run(path, tmp_path)
    assert (table(summary)["mean_errors"][1], computed) == (80, 12)


def test_no_table_mixes_the_trials_from_before_and_after_an_edit(tmp_path):
    (tmp_path / "own.py").write_text(OWN.format(1))
    shape = {"a": [9], "estimators": [{"use": "own.py:guess"}]}
    before, _ = run(write_study(tmp_path, trials=5, **shape), tmp_path)
    _, manifest = plan(write_study(tmp_path, **shape), tmp_path)
    (tmp_path / "own.py").write_text(OWN.format(0))
    run_shard(manifest, "trials-0")
    with pytest.raises(planted.InputError, match=r"the file own\.py has changed since this run began"):
        finish(manifest)
    assert (tmp_path / "small/summary.csv").read_bytes() == before


def test_a_users_function_is_costed_from_its_stored_timings(tmp_path):
    (tmp_path / "own.py").write_text("import time\n" + OWN.format("time.sleep(0.05) or 1"))
    shape = {"a": [9], "estimators": [{"use": "own.py:guess"}]}
    path = write_study(tmp_path, trials=2, **shape)
    assert "is a guess" in check([read_study(path)], tmp_path)
    run(path, tmp_path)
    found, _ = plan(write_study(tmp_path, trials=1002, **shape), tmp_path)
    assert found.seconds > 1000 * 0.05
    assert not found.needs[0].guessed


def test_check_counts_what_is_stored_and_writes_nothing(tmp_path):
    results = tmp_path / "results"
    check([read_study(path := write_study(tmp_path))], results)
    assert not results.exists()
    run(path, results)
    words = " ".join(check([read_study(write_study(tmp_path, trials=20))], results).split())
    assert words.startswith(
        "small: 3 cells × 1 estimator trials in the store 36 trials to run 24 jobs of trials 1"
    )


def test_a_retry_asks_for_more(tmp_path):
    _, manifest = plan(write_study(tmp_path), tmp_path)
    for job in manifest.jobs.values():
        assert 0 < job.mem_mb(1) < job.mem_mb(2) < job.mem_mb(3)
        assert 0 < job.minutes(1, threads=1) < job.minutes(2, threads=1) < job.minutes(3, threads=1)


def test_prune_keeps_what_the_given_studies_use(tmp_path):
    run(write_study(tmp_path, estimators=("spectral-one", "genie")), tmp_path)
    keep, before = [read_study(path := write_study(tmp_path))], segment_files(tmp_path)
    assert prune(tmp_path, keep, dry_run=True).startswith("Would keep 36 trials, and remove 36 trials")
    assert segment_files(tmp_path) == before
    prune(tmp_path, keep)
    assert stored_trials(tmp_path) == 36
    assert run(path, tmp_path)[1] == 0


def test_another_numpy_recomputes_and_prune_spares_its_trials(tmp_path, monkeypatch):
    path = write_study(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(fingerprint, "NUMPY", "1.0")
        patch.setattr(fingerprint, "_fingerprint", fingerprint._fingerprint.__wrapped__)
        run(path, tmp_path)
    assert "36 stored trials of spectral-one cannot be reused: NumPy changed" in check(
        [read_study(path)], tmp_path
    )
    assert run(path, tmp_path)[1] == 36
    assert prune(tmp_path) == "Kept 72 trials, and removed 0 trials and 0 damaged files."
    assert run(path, tmp_path)[1] == 0


def test_prune_alone_drops_the_trials_of_code_that_has_changed(tmp_path, monkeypatch):
    path = write_study(tmp_path)
    with monkeypatch.context() as patch:
        older = fingerprint.Fingerprint({"behaviour": "older", "NumPy": fingerprint.NUMPY})
        patch.setattr(fingerprint, "_fingerprint", lambda *_: older)
        run(path, tmp_path)
    assert run(path, tmp_path)[1] == 36
    assert prune(tmp_path) == "Kept 36 trials, and removed 36 trials and 0 damaged files."
    assert run(path, tmp_path)[1] == 0
