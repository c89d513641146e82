from pathlib import Path

import pytest
from scheduling.driver import check, write_study

from planted import InputError
from planted.scheduling.settings import read_settings
from planted.scheduling.snakemake.session import as_typed
from planted.study.reader import read_study


def test_given_studies_replace_the_defaults():
    defaults, given = read_settings({}), read_settings({"studies": "a.yaml, b c.yaml"})
    assert defaults.theory and all(path.is_file() for path in defaults.studies)
    assert (given.studies, given.theory) == ((Path.cwd() / "a.yaml", Path.cwd() / "b c.yaml"), False)


@pytest.mark.parametrize(("typed", "parsed"), [("2024", 2024), ("2024.10", 2024.1), ("007", 7), ("1e3", 1e3)])
def test_a_folder_named_like_a_number_keeps_its_name(typed, parsed):
    config = as_typed({"results": parsed}, ["--config", f"results={typed}"])
    assert read_settings(config).results == Path.cwd() / typed


@pytest.mark.parametrize("typed", [False, "false", "False"])
def test_theory_can_be_turned_off(typed):
    assert not read_settings({"theory": typed}).theory


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"study": "a.yaml"}, "unknown setting 'study'"),
        ({"studies": None}, "cannot be empty"),
        ({"studies": "a.yaml,"}, "cannot be empty"),
        ({"results": None}, "cannot be empty"),
        ({"theory": "maybe"}, "true or false"),
        ({"shard_seconds": 0}, "positive number"),
        ({"shard_seconds": "long"}, "positive number"),
    ],
)
def test_bad_settings_are_refused(config, message):
    with pytest.raises(InputError, match=message):
        read_settings(config)


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ({"name": "Theory"}, "keeps this name for itself"),
        ({"parameters": {"n": 10**7, "rho": 0.5, "a": 100, "b": 100}}, "needs about .* GB of memory"),
        (
            {"a": [step / 8 for step in range(101)], "trials": 10**7},
            "the limit for one study is 1,000,000,000",
        ),
    ],
)
def test_a_study_past_a_limit_is_refused(tmp_path, shape, message):
    with pytest.raises(InputError, match=message):
        check([read_study(write_study(tmp_path, **shape))], tmp_path)
