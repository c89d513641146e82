"""What a run may and may not do to the folder that it is given."""

import pytest
from command import planted
from scheduling.driver import run, summary, write_study
from workflow.commands import directly, either_way, output_of, own_estimator, snakemake, under_snakemake


def contents(folder):
    return {path: (path.stat().st_mtime_ns, path.is_dir() or path.read_bytes()) for path in folder.rglob("*")}


@pytest.mark.parametrize("name", ["report.html", "small/summary.csv", "small"])
def test_a_file_of_the_users_in_the_way_stops_the_run_before_any_job(tmp_path, name):
    write_study(tmp_path)
    (mine := tmp_path / "out" / name).parent.mkdir(parents=True)
    mine.write_text("mine")
    before = contents(tmp_path)
    assert planted(tmp_path, "run small.yaml --results out", status=1).startswith(
        f"Error: {mine} is in the way"
    )
    assert contents(tmp_path) == before


@either_way
def test_a_failure_holds_back_no_table_and_no_other_study(tmp_path, way):
    results = tmp_path / "results"
    paths = [
        write_study(tmp_path, "raises", estimators=["spectral-one", own_estimator(tmp_path, "1 / 0")]),
        write_study(tmp_path, "undrawn"),
        write_study(tmp_path, "sound", title="The sound one"),
    ]
    (results / "undrawn/figures").mkdir(parents=True)
    (results / "undrawn/figures/curves.png").write_text("mine")
    output = output_of(tmp_path, way(*paths), succeeds=False)
    assert summary(results, "undrawn") == summary(results, "sound") == run(paths[2], tmp_path / "fresh")[0]
    assert output.count("raised ZeroDivisionError") == output.count("curves.png is in the way") == 1
    assert "The sound one" in (results / "report.html").read_text()
    assert (results / "undrawn/figures/curves.png").read_text() == "mine"


def test_a_dry_run_leaves_the_log_of_a_failed_run(tmp_path):
    results = tmp_path / "results"
    study = write_study(tmp_path, a=[9], estimators=[own_estimator(tmp_path, "1 / 0")])
    for way in (directly, under_snakemake):  # the second stores nothing, so the dry run plans the same jobs
        output_of(tmp_path, way(study, cores=1), succeeds=False)
    before = contents(results)
    assert any(b"ZeroDivisionError" in path.read_bytes() for path in before if path.suffix == ".log")
    snakemake(tmp_path, "--cores=1", "--dry-run", studies=study)
    assert contents(results) == before


def test_a_broken_study_is_left_out_of_the_report_until_it_is_run_again(tmp_path):
    results, names = tmp_path / "results", ("blank", "resaved", "sound")
    for name in names:
        write_study(tmp_path, name, title=f"The {name} one")
    planted(tmp_path, "run blank.yaml resaved.yaml")
    table = summary(results, "resaved")
    (results / "resaved/summary.csv").write_bytes(table.replace(b",", b";"))
    for path in results.glob("blank/figures/curves.*"):
        path.unlink()

    def reported():
        return [name for name in names if f"The {name} one" in (results / "report.html").read_text()]

    output = planted(tmp_path, "run sound.yaml")
    assert "leaves out blank" in output
    assert reported() == ["resaved", "sound"]  # the page does not read summary.csv
    assert "is now summary-edited-1.csv" in planted(tmp_path, "run blank.yaml resaved.yaml")
    assert reported() == list(names) and summary(results, "resaved") == table
