"""One real run, with awkward names and the user's own estimator, and what the other commands make of it."""

import html
import json
import re
import shutil

import numpy as np
import pytest
from command import planted as command
from scipy.io import mmread
from study_files import CENSORED, write_study
from workflow.commands import published

import planted

TITLE = "Rényi <b>$x_$ 50%"
MINE = """
from pathlib import Path
import numpy as np
from theory import busiest  # named like one of the workflow's scripts

def estimate(graph, model, rng, noise):
    weight = float(Path(__file__).with_name("weight.txt").read_text())
    present, absent = graph.to_matrices()
    return busiest((present - weight * absent).sum(axis=1) + noise * rng.random(graph.n), model.K)
"""
HELPER = "import numpy as np\ndef busiest(score, K): return np.where(score >= np.sort(score)[-K], 0, 1)\n"
ESTIMATORS = (
    "[spectral-one, mle, {use: mine.py:estimate, depends: weight.txt, label: $_%, noise: [0.1, 1/3]}]"
)
MODEL = planted.CPDS(n=120, rho="1/3", t=12, p=0.7, q=0.2)
STUDY = "'my work/study.yaml' --results 2024"


def write_work(folder):
    (work := folder / "my work").mkdir()
    for name, text in {"mine.py": MINE, "theory.py": HELPER, "weight.txt": "1"}.items():
        (work / name).write_text(text)
    grid = CENSORED | {"n": "120", "rho": "1/3", "t": "12", "p": "[0.7, 0.99]", "q": "0.2"}
    write_study(work, grid, model="cpds", title=TITLE, estimators=ESTIMATORS, trials="12", seed="4")


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    write_work(folder)
    return folder, command(folder, f"run {STUDY} --cores 1")


@pytest.fixture
def folder(ran, tmp_path):
    return shutil.copytree(ran[0], tmp_path / "copy", symlinks=True)


def test_a_run_says_little_and_ends_with_the_report(ran):
    folder, output = ran
    lines = [line for line in output.splitlines() if " left" not in line]
    assert len(lines) <= 4
    assert lines[-1] == f"The report is {folder / '2024/report.html'}"
    page = (folder / "2024/report.html").read_text(encoding="utf-8")
    assert html.escape(TITLE) in page
    assert TITLE not in page


@pytest.mark.parametrize("jobs", [1, 2])
def test_simulate_gives_the_pipelines_table(folder, jobs):
    mine = {"use": f"{folder}/my work/mine.py:estimate", "label": "$_%", "noise": [0.1, 1 / 3]}
    table = planted.simulate(MODEL, ["spectral-one", "mle", mine], trials=12, seed=4, jobs=jobs)
    stored = planted.load(folder / "2024/study").trials.query("p == 0.7")
    assert table.dtypes.equals(stored.dtypes)
    assert table.drop(columns="seconds").equals(stored.drop(columns="seconds"))


@pytest.mark.parametrize(
    ("file", "added", "to_run"),
    [("mine.py", "# so", 0), ("mine.py", "x = 1", 48), ("theory.py", "x = 1", 48), ("weight.txt", "0", 48)],
)
def test_an_edit_recomputes_its_estimator_and_no_other(folder, file, added, to_run):
    with (folder / "my work" / file).open("a") as opened:
        opened.write(added)
    output = command(folder, f"check {STUDY}")
    assert re.search(rf"in the store +{96 - to_run}\n +trials to run +{to_run}\n", output)
    assert (f"{file} changed" in output) == bool(to_run)


def test_replay_rebuilds_the_first_failure(folder):
    trials = planted.load(folder / "2024/study").trials
    first = trials.query("p == 0.7 and estimator == 'spectral-one' and outcome == 'failure'").iloc[0]
    output = command(folder, "replay 2024/study p=7/10 --estimator spectral-one --save out/g --show 99")
    assert f"seed 4, trial {first.trial}\n" in output
    assert f"spectral-one: failure, {first.errors} misclassified\n" in output

    graph, truth = MODEL.sample(4, first.trial)
    present, absent = graph.to_matrices()
    saved = mmread(folder / "out/g.mtx", spmatrix=False).toarray()
    assert np.array_equal(saved, (present - absent).toarray())
    assert np.array_equal(np.loadtxt(folder / "out/g.truth.txt"), truth)
    labels = planted.recover(graph, MODEL, seed=4, trial=first.trial)
    assert [list(map(int, line.split())) for line in re.findall(r"(?m)^ +\d[\d ]+$", output)] == [
        [v, truth[v], labels[v], *((saved[v, truth == r] == sign).sum() for sign in (1, -1) for r in (0, 1))]
        for v in np.flatnonzero(labels != truth)
    ]


@pytest.mark.parametrize("trial", [0, 5, 11])
def test_replay_gives_every_estimators_stored_outcome(folder, trial):
    stored = planted.load(folder / "2024/study").trials.query(f"p == 0.7 and trial == {trial}")
    output = command(folder, f"replay 2024/study p=0.7 --trial {trial} --show 0")
    assert re.findall(r": (success|failure|undecided)", output) == stored.outcome.tolist()
    assert "(but" not in output
    assert "changed" not in output


def test_replay_says_when_it_is_not_a_stored_trial(folder):
    assert "stopped before this trial, after 12" in command(folder, "replay 2024/study p=.7 --trial 12")
    line = "replay 2024/study p=.99 noise=1/3 --trial 0"
    assert "$_% noise=0.3333333333333333: success\n" in command(folder, line)
    (folder / "my work/weight.txt").write_text("-5")
    provenance = folder / "2024/study/provenance.json"  # it names the files where they were for the run
    record = json.loads(provenance.read_bytes())
    use = record["study"]["estimators"][-1]["use"]
    use["path"], *use["depends"] = (
        f"{folder}/my work/{name}" for name in ("mine.py", "theory.py", "weight.txt")
    )
    provenance.write_text(json.dumps(record))
    output = command(folder, line)
    assert "The code behind $_% has changed" in output
    assert "(but the study recorded success)" in output
    (folder / "my work/mine.py").unlink()
    assert "$_% cannot be replayed" in command(folder, line)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "say which cell with p=VALUE; choose from 0.7, 0.99"),
        ("p=0.8", "there is no p=0.8 here; choose from 0.7, 0.99"),
        ("p=0.7 a=1", "these results have no a"),
        ("p=0.7 --estimator genie", "choose from spectral-one, mle, $_%"),
    ],
)
def test_replay_says_what_there_is_to_choose(ran, words, cause):
    assert cause in command(ran[0], f"replay 2024/study {words}", status=1)


def test_a_failing_estimator_stops_the_run_is_named_and_spoils_nothing(folder):
    before = published(folder / "2024")
    (folder / "my work/weight.txt").write_text("one")
    output = command(folder, f"run {STUDY} --cores 1", status=1)
    assert re.search(r'(?s)mine.py:estimate raised ValueError.*mine.py", line 7.*in trial 0 of CPDS', output)
    assert output.splitlines()[-1].startswith("The run stopped")
    assert published(folder / "2024") == before


@pytest.mark.thorough
def test_own_estimator_under_a_cluster_executor(ran, tmp_path):
    write_work(tmp_path)
    (profile := tmp_path / "shell").mkdir()
    (profile / "config.yaml").write_text(
        "executor: cluster-generic\ncluster-generic-submit-cmd: bash\njobs: 1\n"
    )
    command(tmp_path, f"run {STUDY} --profile shell")
    assert (tmp_path / "2024/study/summary.csv").read_bytes() == (
        ran[0] / "2024/study/summary.csv"
    ).read_bytes()
    (tmp_path / "my work/weight.txt").write_text("-5")
    assert "Ran 48 trials" in command(tmp_path, f"run {STUDY} --profile shell")
    before, after = (planted.load(each / "2024/study").summary for each in (ran[0], tmp_path))
    assert (before.mean_errors.fillna(0) != after.mean_errors.fillna(0)).equals(after.estimator == "$_%")
