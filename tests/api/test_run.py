import gc
import json
import os
import tempfile

import numpy as np
import pytest
from scheduling.driver import ADAPTIVE, run, stored_trials, summary, write_study

import planted
from planted import places


@pytest.mark.parametrize("jobs", [1, 2])
def test_it_gives_the_workflows_tables_and_then_computes_only_what_is_new(tmp_path, jobs):
    path = write_study(tmp_path, estimators=["spectral-one", "mle"], trials=ADAPTIVE)
    found = planted.run(path, tmp_path / "results", jobs=jobs)
    assert type(found) is type(planted.load(tmp_path / "results/small"))
    assert (summary(tmp_path / "results"), len(found.trials)) == run(path, tmp_path / "fresh")
    assert planted.run(path, tmp_path / "results").summary.equals(found.summary)
    assert stored_trials(tmp_path / "results") == len(found.trials)


def test_a_function_of_the_callers_runs_in_the_calling_process_or_in_others_alike(tmp_path):
    processes = set()

    def guess(graph, model, rng):
        processes.add(os.getpid())
        return rng.integers(2, size=graph.n)

    study = json.loads(write_study(tmp_path).read_text()) | {"estimators": [{"use": guess}]}
    here, there = (planted.run(study, jobs=jobs).trials for jobs in (1, 2))
    assert processes == {os.getpid()}
    assert here.errors.nunique() > 5 and here.errors.equals(there.errors)


def test_a_function_that_has_changed_is_not_given_the_old_ones_trials(tmp_path):
    study = json.loads(write_study(tmp_path, a=[9]).read_text())
    errors = [
        planted.run(
            study | {"estimators": [{"use": function, "label": "mine"}]}, tmp_path
        ).summary.mean_errors[0]
        for function in [lambda graph, model, rng, x=x: np.full(graph.n, x) for x in (1, 0)]
    ]
    assert errors == [40, 80]


def test_trials_are_not_stored_by_code_that_is_no_longer_the_code_on_disk(tmp_path, monkeypatch):
    monkeypatch.setitem(places.AS_IMPORTED, places.PACKAGE / "seeds.py", (0, 0))
    with pytest.raises(planted.InputError, match="restart Python"):
        planted.run(write_study(tmp_path), tmp_path / "results")


def test_with_no_folder_nothing_outlives_the_result(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "tmp"))
    scratch.mkdir()
    found = planted.run(write_study(tmp_path))
    assert len(found.trials) == 36
    del found
    gc.collect()
    assert not list(scratch.glob("planted-*"))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failing_function_is_named(tmp_path, jobs):
    study = json.loads(write_study(tmp_path).read_text())
    with pytest.raises(planted.InputError, match="raised ZeroDivisionError"):
        planted.run(study | {"estimators": [{"use": lambda graph, model, rng: 1 / 0}]}, jobs=jobs)


@pytest.mark.parametrize("jobs", [0, 1.5, "2", True])
def test_jobs_must_be_a_count(tmp_path, jobs):
    with pytest.raises(planted.InputError, match="jobs must be"):
        planted.run(write_study(tmp_path), jobs=jobs)
