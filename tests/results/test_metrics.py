"""Metrics, almost exact recovery and the stop on failures, from the study to the tables."""

import numpy as np
import pandas as pd
import pytest
from scheduling.driver import check, run, write_study
from sklearn.metrics import adjusted_rand_score

import planted
from planted.study.reader import read_study

SCORE = "def score(labels, truth):\n    return {} * float((labels == truth).mean())\n"
ESTIMATORS = ["spectral-one", "mle"]


def test_a_new_metric_reruns_the_labellings_once_and_says_so(tmp_path):
    (tmp_path / "mine.py").write_text(SCORE.format(1))
    run(write_study(tmp_path, estimators=ESTIMATORS), tmp_path)
    path = write_study(tmp_path, estimators=ESTIMATORS, metrics=["ari", {"use": "mine.py:score"}])
    assert "36 stored trials run again for a new metric" in check([read_study(path)], tmp_path)
    assert (run(path, tmp_path)[1], run(path, tmp_path)[1]) == (36, 0)
    results = planted.load(tmp_path / "small")
    trials = results.trials.query("estimator == 'spectral-one'")
    assert np.allclose(trials.score, 1 - trials.errors.astype(float) / 120)
    assert results.summary.score.dropna().tolist() == pytest.approx(
        trials.groupby("a").score.mean().tolist(), rel=1e-5
    )
    assert results.summary.query("estimator == 'mle'")[["ari", "score_low"]].isna().all(axis=None)

    (tmp_path / "mine.py").write_text(SCORE.format(2))
    assert run(write_study(tmp_path, estimators=ESTIMATORS, metrics="ari"), tmp_path)[1] == 0
    assert (
        run(write_study(tmp_path, estimators=ESTIMATORS, metrics={"use": "mine.py:score"}), tmp_path)[1] == 36
    )
    assert planted.load(tmp_path / "small").summary.score.max() == 2


def test_an_estimator_may_return_any_clusters_under_any_names():
    def split(graph, model, rng):
        labels = planted.recover(graph, model, "polished")
        return np.where(np.arange(graph.n) < 5, 10**12, -7 * labels)

    model = planted.SBM(200, 0.5, b=1, signal=3)
    table = planted.simulate(model, split, trials=4, metrics=["ari", adjusted_rand_score])
    assert table.errors.tolist() == [5] * 4
    assert np.allclose(table.ari, table.adjusted_rand_score)


def test_almost_exact_recovery_comes_from_the_stored_trials(tmp_path):
    run(write_study(tmp_path, a=[7], trials=60), tmp_path)
    errors = planted.load(tmp_path / "small").trials.errors
    assert run(write_study(tmp_path, a=[7], trials=60, success={"errors": "n/30"}), tmp_path)[1] == 0
    row = planted.load(tmp_path / "small").summary.iloc[0]
    assert (errors == 0).sum() < row.successes == (errors <= 4).sum() < 60
    assert np.isnan(row.predicted) and "predicted_spectral" not in row
    assert planted.summarise(planted.load(tmp_path / "small").trials).predicted.isna().all()


def test_an_estimator_that_labels_only_when_it_is_sure_has_no_mean_errors():
    table = planted.simulate(planted.PDS(40, 0.5, 6, 1), "sdp-exact", trials=12, metrics="overlap")
    (row,) = planted.summarise(table).itertuples()
    assert 0 < row.successes < 12 and np.isnan([row.mean_errors, row.overlap]).all()


def test_the_interval_of_a_mean_allows_for_the_undecided_trials():
    def choosy(graph, model, rng):
        if rng.random() < 0.5:
            raise planted.NotConverged
        return planted.recover(graph, model, "polished")

    (row,) = planted.summarise(planted.simulate(planted.PDS(100, 0.5, 20, 1), choosy, 40)).itertuples()
    assert row.mean_errors == 0 and row.mean_errors_high > 100 * row.undecided / 40 > 25


def test_counting_failures_stops_each_cell_on_its_own(tmp_path):
    run(write_study(tmp_path, a=[3, 8, 24], trials={"failures": 10, "max": 300}), tmp_path)
    summary = planted.load(tmp_path / "small").summary
    low, middle, high = zip(summary.trials, summary.trials - summary.successes, strict=True)
    assert low == (10, 10) and high == (300, 0) and 10 < middle[0] < 300 and 10 <= middle[1] <= 13


def test_summarise_gives_the_summary_and_counts_a_repeated_trial_once(tmp_path):
    results = planted.run(write_study(tmp_path, estimators=ESTIMATORS, metrics="overlap"))
    again = planted.summarise(pd.concat([results.trials, results.trials.head(7)]))
    pd.testing.assert_frame_equal(again, results.summary[again.columns], check_dtype=False)
    other = results.trials.assign(seed=1)
    assert planted.summarise(pd.concat([results.trials, other])).trials.eq(24).all()
    with pytest.raises(planted.InputError, match="twice with different results"):
        planted.summarise(pd.concat([results.trials, results.trials.assign(errors=1)]))
