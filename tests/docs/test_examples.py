"""The examples are short, show what they say, and give the same numbers however they are run."""

import tempfile
from pathlib import Path

import nbformat
import pytest
from command import ROOT
from nbclient import NotebookClient
from workflow.commands import command, output_of

import planted
from workflow import slurm

EXAMPLES = ROOT / "examples"
STUDIES = sorted(EXAMPLES.glob("*.yaml"))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    return folder, {path.stem: planted.run(path, folder).summary for path in STUDIES}


def test_each_is_at_most_30_lines():
    for study in STUDIES:
        files = [study, *{use.path for use in planted.study.reader.read_study(study).functions}]
        assert sum(bool(line.strip()) for file in files for line in file.read_text().splitlines()) <= 30


def test_they_show_what_they_say(results):
    found = results[1]
    strong = found["libraries"].query("signal == 1.3").set_index("estimator").ari
    assert strong.min() > 0.9 > found["libraries"].query("signal == 0.1").ari.max()
    overlap = found["corrected"].groupby("spread").overlap.mean()
    assert overlap.is_monotonic_decreasing and overlap.iloc[-1] > 0.5
    errors = found["misspecified"].query("signal == 0.8").set_index("factor").mean_errors
    assert errors[1.0] < errors[1.9]
    assert found["versus"].query("signal == 1.2").success_rate.min() > 0.9


@pytest.mark.parametrize("way", ["cores", pytest.param("slurm", marks=pytest.mark.thorough)])
def test_snakemake_gives_the_same_numbers(results, tmp_path, way):
    studies = ",".join(map(str, STUDIES))
    if way == "cores":
        output_of(tmp_path, command("--cores=2", studies=studies))
    elif slurm.missing():
        pytest.skip(slurm.missing())
    else:
        options = ["--profile", ROOT / "profiles/cluster-generic", "--seconds-between-status-checks=1"]
        with tempfile.TemporaryDirectory() as folder, slurm.cluster(Path(folder)) as env:
            output_of(tmp_path, command(*options, studies=studies), env=env)
    for name in results[1]:
        assert (tmp_path / "results" / name / "summary.csv").read_bytes() == (
            results[0] / name / "summary.csv"
        ).read_bytes()


def test_the_notebook_runs_and_shows_its_result_and_a_figure(tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(EXAMPLES / "notebook.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert sum(len(cell.source.splitlines()) for cell in code) <= 30
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [output.get("data", {}) for cell in code for output in cell.outputs]
    assert [data["text/html"].count("<td>found</td>") for data in shown if "text/html" in data] == [6]
    assert any("image/png" in data for data in shown)
