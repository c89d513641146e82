"""The commands that run no trials."""

import re
from types import SimpleNamespace

import pytest
from command import ROOT, planted
from ruamel.yaml import YAML
from study_files import write_study

from planted.cli import COMMANDS
from planted.study.reader import read_study


@pytest.mark.parametrize("command", COMMANDS)
def test_help(tmp_path, command):
    assert f"\n  {command} " in planted(tmp_path, "--help")
    assert planted(tmp_path, f"{command} -h").startswith(f"Usage: planted {command}")


def test_the_citation_has_the_packages_version(tmp_path):
    version = YAML(typ="safe").load(ROOT / "CITATION.cff")["version"]
    assert planted(tmp_path, "--version") == f"planted, version {version}\n"


def test_init_writes_a_valid_study_and_overwrites_nothing(tmp_path):
    assert "planted run 'new folder/v1.2.yaml'" in planted(tmp_path, "init 'new folder/v1.2'")
    path = tmp_path / "new folder/v1.2.yaml"
    assert read_study(path).swept == ("a", "b")
    path.write_text("mine")
    assert "exists already" in planted(tmp_path, "init 'new folder/v1.2.yaml'", status=1)
    assert path.read_text() == "mine"


def test_check_writes_nothing(tmp_path):
    study = write_study(tmp_path)
    assert re.search(
        r"2 cells × 2 estimators\n.* 0\n  trials to run +20\n", planted(tmp_path, "check study.yaml")
    )
    assert list(tmp_path.iterdir()) == [study]


def test_a_graph_that_cannot_fit_is_refused_with_the_estimate(tmp_path, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=8e9, available=8e9))
    write_study(tmp_path, {"n": "1e7", "a": "50", "b": "40"})
    assert re.search(r"needs about [\d.,]+ GB.* 8.0 GB", planted(tmp_path, "check study.yaml", status=1))


def test_a_mistake_stops_a_run_with_one_line_before_any_job(tmp_path):
    study = write_study(tmp_path, trials=None, trails="100")
    output = planted(tmp_path, "run study.yaml", status=1)
    assert output == "Error: study.yaml: unknown key trails; did you mean trials?\n"
    assert list(tmp_path.iterdir()) == [study]


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        (
            "pds n=1000 rho=1/4 a=10 b=1",
            ["signal +0.604898 .below 1", "signal 1 at a +14.18", "success +0.47"],
        ),
        ("PDS n=1e9 rho=.25 signal=1 b=0", ["a=4, b=0", "at the threshold"]),
        ("pds rho=1/4 a=10 b=1", [r"PDS\(rho=0.25", "signal +0.604898", r"35.7027\n$"]),
        ("pds n=100 rho=.5 a=0 b=0", ["signal +0 "]),
        ("csbm n=3000 rho=.5 t=10 p1=.9 p2=.1 q=.5", ["t_c +9.472136", "t_one +11.97822"]),
        ("csbm n=300 rho=.5 t=10 p1=.5 p2=.5 q=.5", ["t_c +none", "t_one +none"]),
        ("cpds n=999 rho=1/4 t=20 q=1 signal=1 --solve p --side below", ["p=0.8,"]),
        (
            "sbm n=900 rho=[1/3,1/3,1/3] Q=[[9,1,1],[1,9,1],[1,1,9]]",
            ["signal +1.33333 .above 1"],
        ),  # (√9 − √1)²/3
    ],
)
def test_threshold(tmp_path, words, lines):
    output = planted(tmp_path, f"threshold {words}")
    assert [line for line in lines if not re.search(line, output)] == []
    assert "nan" not in output


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("threshold pds n=1000 rho=1/4 a=10", 1, "b is missing"),
        ("threshold pds n = 1000", 1, "expected NAME=VALUE"),
        ("threshold pds n=9 n=10", 1, "n is given twice"),
        ("threshold pds n=1000 rho=1/4 a=[1,2] b=1", 1, "one value for each"),
        ("threshold cpds n=500 rho=1/4 t=100 p=.5 q=.1", 1, "needs n ≥ 648"),
        ("threshold cpds n=999 rho=1/4 t=20 q=1 signal=1", 1, "--solve p --side above or below"),
        ("threshold submatrix rho=1/4 mu=0.4", 1, "n is missing"),
        ("threshold pds K=50 a=9 b=1", 1, "n is missing"),
        ("threshold gnp n=5", 1, "there is no model gnp"),
        ("check none.yaml", 1, "none.yaml: cannot be read"),
        ("replay .", 1, "does not hold the results of a study"),
        ("prune", 1, "has no store"),
        ("run", 2, "give either study files"),
    ],
)
def test_mistakes_get_one_line(tmp_path, line, status, cause):
    *usage, message = planted(tmp_path, line, status).splitlines()
    assert cause in message
    assert not usage or usage[0].startswith("Usage: ")


def test_no_claim_is_made_for_a_clique_that_noise_can_imitate(tmp_path):
    output = planted(tmp_path, "threshold cpds n=1e6 rho=29/1000000 t=72382 p=1 q=0.5")
    assert "possible" not in output and "on the hard side" in output
    assert "predicted success  none is claimed" in output
