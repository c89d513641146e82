"""Searches, from the study to boundary.csv."""

import json

import pytest
from command import planted as command
from scheduling.driver import finish, modelled_seconds, plan, run, run_shard, stored_trials, trial_jobs

import planted
from planted.trials import runner


def write(folder, within=0.06, trials=2000, parameters=None, **keys):
    search = {"find": "1/2", "from": 0.2, "to": 1.5, "within": within}
    study = {
        "model": "pds",
        "parameters": parameters or {"n": 200, "rho": "1/3", "b": [1, 3], "signal": search},
    }
    (path := folder / "small.yaml").write_text(
        json.dumps(study | {"estimators": ["spectral-one", "genie"], "trials": trials} | keys)
    )
    return path


def tables(results):
    return [(results / "small" / name).read_bytes() for name in ("boundary.csv", "summary.csv")]


def test_the_genies_crossing_is_where_the_theory_puts_it_and_its_cells_are_ordinary(tmp_path):
    results = planted.run(write(tmp_path, within=0.03), tmp_path)
    boundary = results.boundary
    assert boundary.status.eq("found").all() and (boundary.ci_high - boundary.ci_low).max() <= 0.06
    for row in boundary.query("estimator == 'genie'").itertuples():
        low, found, high = (
            planted.PDS(200, "1/3", b=row.b, signal=x) for x in (row.ci_low, row.signal, row.ci_high)
        )
        assert low.prediction() < 0.5 < high.prediction()
        assert row.a == pytest.approx(found.a, rel=1e-5)
    assert (
        results.summary.trials.sum()
        == boundary.trials.sum()
        == len(results.trials)
        == stored_trials(tmp_path)
    )
    cell = results.summary.query("0 < successes < trials").iloc[-1]
    assert ": failure, " in command(
        tmp_path, f"replay small b={cell.b} a={cell.a} --estimator {cell.estimator}"
    )


def test_a_search_is_the_same_on_two_cores_and_after_an_interruption(tmp_path, monkeypatch):
    path = write(tmp_path)
    _, computed = run(path, tmp_path / "one")
    run(path, tmp_path / "two", cores=2, shard_seconds=modelled_seconds(path) / 20)
    calls, real = iter(range(10**6)), runner.run_trial

    def interrupted(*arguments):
        if next(calls) == computed // 2:
            raise KeyboardInterrupt
        return real(*arguments)

    _, manifest = plan(path, tmp_path / "cut")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(runner, "run_trial", interrupted)
        run_shard(manifest, *trial_jobs(manifest))
    with pytest.raises(planted.InputError, match="lost trials"):
        finish(manifest)
    assert run(path, tmp_path / "cut")[1] == computed - computed // 2
    assert tables(tmp_path / "one") == tables(tmp_path / "two") == tables(tmp_path / "cut")


def test_a_tighter_search_reuses_every_trial_and_a_looser_one_needs_none(tmp_path):
    _, loose = run(write(tmp_path), tmp_path)
    before = tables(tmp_path)
    _, more = run(write(tmp_path, within=0.03), tmp_path)
    assert more > 0 and loose + more == planted.load(tmp_path / "small").boundary.trials.sum()
    assert (run(write(tmp_path), tmp_path)[1], tables(tmp_path)) == (0, before)


def test_no_crossing_and_a_spent_budget_are_reported_as_such(tmp_path):
    grids = [
        {"n": 200, "rho": "1/3", "b": 1, "a": {"find": 0.5, "from": low, "to": high, "within": 0.001}}
        for low, high in (("b", 3), (25, 35), (4, 20))
    ]
    boundary = planted.run(write(tmp_path, trials=100, parameters=grids, estimators="genie")).boundary
    assert boundary.status.tolist() == ["always below", "always above", "budget spent"]
    assert boundary.a.isna().tolist() == boundary.signal.isna().tolist() == [True, True, False]


def test_a_search_on_a_variable_or_on_n(tmp_path):
    clique = {"n": 100, "K": "c*sqrt(n)", "alpha": 1, "p": 1, "q": 0.5}
    variables = {"c": {"find": 0.5, "from": 0.5, "to": 4, "within": 0.1}}
    (row,) = planted.run(
        write(tmp_path, parameters=clique, model="cpds", variables=variables, estimators="polished")
    ).boundary.itertuples()
    assert row.ci_low <= row.c <= row.ci_high and abs(row.K - 10 * row.c) <= 0.5
    grid = {
        "n": {"find": 0.5, "from": 50, "to": 400, "within": 30},
        "K": "n/4",
        "a": "0.25*n/log(n)",
        "b": "0.05*n/log(n)",
    }
    (row,) = planted.run(write(tmp_path, parameters=grid, estimators="genie")).boundary.itertuples()
    assert row.status == "found" and 50 < row.ci_low <= row.n <= row.ci_high < 400
