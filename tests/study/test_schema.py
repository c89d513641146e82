"""The JSON Schema that editors use."""

import json

import pytest
from command import ROOT, planted
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML
from study_files import study_text

SCHEMA = (ROOT / "config/study.schema.json").read_text(encoding="utf-8")
VALIDATOR = Draft202012Validator(json.loads(SCHEMA))
STUDIES = [
    *ROOT.glob("config/studies/**/*.yaml"),
    *ROOT.glob("examples/*.yaml"),
    *ROOT.glob("src/**/starter.yaml"),
]


def test_it_is_current():
    assert planted(ROOT, "schema") == SCHEMA, "run: planted schema > config/study.schema.json"
    Draft202012Validator.check_schema(json.loads(SCHEMA))


@pytest.mark.parametrize("path", sorted(STUDIES), ids=lambda path: str(path.relative_to(ROOT)))
def test_it_accepts_our_studies(path):
    VALIDATOR.validate(YAML(typ="safe").load(path))


@pytest.mark.parametrize(
    "text",
    [
        study_text(trails="5"),
        study_text(estimators="[spectral_one]"),
        study_text({"rho": "0,25"}),
        study_text({"a": "{from: 1, to: 2}"}),
    ],
)
def test_it_rejects_slips(text):
    assert not VALIDATOR.is_valid(YAML(typ="safe").load(text))
