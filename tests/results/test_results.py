"""format-1/ was written by the first release. It is never regenerated: every later release must open it."""

import json
import shutil
from pathlib import Path

import pytest
from scheduling.driver import run, write_study

import planted
from planted.store.segments import STORE, read_store

FIXTURE = Path(__file__).with_name("format-1")


def test_results_of_format_1_open_whole():
    results = planted.load(FIXTURE / "first")
    study, summary, trials = results.study, results.summary, results.trials
    assert (study.title, study.seed, study.trials.half_width) == ("Première étude", 7, 0.25)
    assert tuple(study.models) == tuple(
        planted.CPDS(n=150, rho="1/3", t=20, p=p, q=0.1) for p in ("1/2", "2/3")
    )
    assert [spec.label for spec in study.estimators] == ["NA", "NA", "mle", "held"]
    assert results.provenance["format_version"] == 1
    assert (set(summary["model"]), set(trials["seed"])) == ({"cpds"}, {7})
    assert summary["rho"].eq(1 / 3).all()
    assert summary["estimator"].tolist() == ["NA", "NA", "mle", "held"] * 2
    assert summary["successes"].tolist() == [12, 10, 10, 0, 8, 8, 8, 0]
    assert len(trials) == summary["trials"].sum()
    assert (trials["outcome"] == "success").sum() == summary["successes"].sum()
    assert (trials["outcome"] == "undecided").sum() == summary["undecided"].sum() > 0
    assert trials["errors"].isna().tolist() == trials["estimator"].isin(["mle", "held"]).tolist()


def test_a_store_of_format_1_opens_whole():
    (segment,), old = read_store(FIXTURE / STORE), planted.load(FIXTURE / "first")
    assert sum(len(each.rows) for each in segment.stretches) == len(old.trials)
    assert {each.fingerprint.behaviour for each in segment.stretches} == set(
        old.provenance["fingerprints"].values()
    )


def test_todays_results_have_the_columns_of_format_1(tmp_path):
    run(write_study(tmp_path, estimators=[{"name": "genie", "label": "007"}], a=["1/7"]), tmp_path)
    old, new = planted.load(FIXTURE / "first"), planted.load(tmp_path / "small")
    for table, first, last in (("summary", "trials", "predicted"), ("trials", "trial", "seconds")):
        assert set(getattr(new, table).loc[:, first:last]) >= set(getattr(old, table).loc[:, first:last])
    assert old.provenance.keys() <= new.provenance.keys()
    assert (new.summary["estimator"][0], new.summary["a"][0], new.trials["a"][0]) == ("007", 1 / 7, 1 / 7)


def test_the_wrong_folder_and_a_later_format_are_named(tmp_path):
    with pytest.raises(planted.InputError, match=r"choose one of .*first"):
        planted.load(FIXTURE)
    shutil.copytree(FIXTURE / "first", tmp_path, dirs_exist_ok=True)
    (tmp_path / "provenance.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(planted.InputError, match="format version 99"):
        planted.load(tmp_path)


def test_a_later_run_into_the_same_folder_changes_no_result_that_is_open(tmp_path):
    first, second = (planted.run(write_study(tmp_path, a=[a]), tmp_path) for a in (4, 20))
    assert (set(first.trials.a), set(second.trials.a)) == ({4}, {20})
