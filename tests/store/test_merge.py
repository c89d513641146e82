import os

import pytest
from command import planted as command
from scheduling.driver import run, stored_trials, write_study

import planted
from planted.store import segments
from planted.store.merge import merge

OWN = "def f(graph, model, rng):\n    return rng.integers(2, size=graph.n)\n"
ESTIMATORS = ["genie", {"use": "own.py:f"}]


@pytest.fixture
def folders(tmp_path):
    """Two co-authors, each with a copy of the code, and 2 × 5 trials in common."""
    for name, a, trials in (("mine", [4, 9], 5), ("theirs", [9, 20], 12)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "own.py").write_text(OWN)
        run(write_study(tmp_path / name, a=a, estimators=ESTIMATORS, trials=trials), tmp_path / name)
    return tmp_path / "mine", tmp_path / "theirs"


def test_merging_twice_or_into_itself_adds_each_trial_once(folders):
    mine, theirs = folders
    assert command(mine, "merge ../theirs --results .").startswith("Added 38 trials; 10 were there already.")
    assert merge([theirs, mine, theirs], mine).startswith("Added 0 trials")
    assert (stored_trials(mine), stored_trials(theirs)) == (58, 48)
    path = write_study(mine, estimators=ESTIMATORS)
    assert run(path, mine) == (run(path, mine / "fresh")[0], 2 * 7)


@pytest.mark.parametrize("files", [0, 1, 2])
def test_a_merge_that_is_cut_short_loses_and_doubles_nothing(folders, monkeypatch, files):
    mine, theirs = folders
    written = iter(range(9))

    def dies(_):
        if next(written) == files:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(segments, "SEGMENT_ROWS", 5)
        patch.setattr(os, "fsync", dies)
        merge([theirs], mine)
    assert 20 <= stored_trials(mine) < 58
    merge([theirs], mine)
    assert stored_trials(mine) == 58


def test_the_trials_of_another_version_of_a_function_stay_apart(folders):
    mine, theirs = folders
    (mine / "own.py").write_text(OWN.replace("(2,", "(1,"))
    merge([theirs], mine)
    assert run(write_study(mine, a=[20], estimators=ESTIMATORS), mine)[1] == 12


def test_a_folder_without_a_store_is_named(folders):
    with pytest.raises(planted.InputError, match="small has no store of trials"):
        merge([folders[1] / "small"], folders[0])
