"""An upgrade that changes no number recomputes nothing."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from scheduling.driver import run
from store import pin

import planted
from planted.store.fingerprint import NUMPY, fingerprint, shipped, text_digest

FIRST_RELEASE = Path(__file__).with_name("first-release")  # it is never regenerated
COUNTS = ["estimator", "trials", "successes", "undecided", "mean_errors"]


def test_the_table_is_up_to_date():
    subjects = pin.cases()
    assert [each for each in subjects if "behaviour" not in fingerprint(*each.split()).parts] == [], (
        "make behaviours"
    )
    assert shipped()["text"] == text_digest(), "make behaviours"
    assert sum(each["trials"] for each in shipped()["behaviours"].values()) > 20_000


@pytest.mark.skipif(NUMPY != "2.4", reason="the first release's trials were made with NumPy 2.4")
@pytest.mark.parametrize("name", ["pds", "cpds", "csbm", "sbm"])
def test_the_first_releases_trials_are_used_and_only_undecided_verdicts_are_tried_again(tmp_path, name):
    shutil.copytree(FIRST_RELEASE, tmp_path, dirs_exist_ok=True)
    old, study = planted.load(tmp_path / name).summary, tmp_path / f"{name}.yaml"
    summary, computed = run(study, tmp_path)
    assert computed == old.undecided.sum()
    new, decided = pd.read_csv(io.BytesIO(summary)), old.undecided == 0
    pd.testing.assert_frame_equal(new.loc[decided, COUNTS], old.loc[decided, COUNTS])
    assert new.successes.between(old.successes, old.successes + old.undecided).all()
