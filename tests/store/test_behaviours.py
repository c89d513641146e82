"""An upgrade that changes no number recomputes nothing."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from scheduling.driver import run
from store import pin

import planted
from planted.store.fingerprint import fingerprint, shipped, text_digest

FIRST_RELEASE = Path(__file__).with_name("first-release")  # it is never regenerated
STUDIES = ["pds", "cpds", "csbm", "sbm"]
STORES = [".store", ".store-3.15"]  # made with Python 3.11 and NumPy 2.4, and with 3.15 and NumPy 2.5
COUNTS = ["estimator", "trials", "successes", "undecided", "mean_errors"]


def test_the_table_is_up_to_date():
    subjects = pin.cases()
    assert [each for each in subjects if "behaviour" not in fingerprint(*each.split()).parts] == [], (
        "make behaviours"
    )
    assert shipped()["text"] == text_digest(), "make behaviours"
    assert sum(each["trials"] for each in shipped()["behaviours"].values()) > 20_000


@pytest.mark.parametrize("name", STUDIES)
def test_todays_numpy_draws_the_graphs_that_the_first_release_drew(name):
    now, then = planted.run(FIRST_RELEASE / f"{name}.yaml"), planted.load(FIRST_RELEASE / name)
    new, old = (each.trials.query("estimator != 'mle'").errors.tolist() for each in (now, then))
    assert new == old
    assert len(set(old)) > 1


@pytest.mark.parametrize("store", STORES)
@pytest.mark.parametrize("name", STUDIES)
def test_the_first_releases_trials_are_used_and_only_undecided_verdicts_are_tried_again(
    tmp_path, name, store
):
    shutil.copytree(FIRST_RELEASE, tmp_path, dirs_exist_ok=True, ignore=lambda *_: STORES)
    shutil.copytree(FIRST_RELEASE / store, tmp_path / ".store")
    old, study = planted.load(tmp_path / name).summary, tmp_path / f"{name}.yaml"
    summary, computed = run(study, tmp_path)
    assert computed == old.undecided.sum()
    new, decided = pd.read_csv(io.BytesIO(summary)), old.undecided == 0
    pd.testing.assert_frame_equal(new.loc[decided, COUNTS], old.loc[decided, COUNTS])
    assert new.successes.between(old.successes, old.successes + old.undecided).all()
