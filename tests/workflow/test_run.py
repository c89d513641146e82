import os
import re
import shutil
import subprocess

import pytest
from scheduling.driver import modelled_seconds, run, scheduled, stored_trials, summary, write_study
from workflow.commands import command, directly, output_of, own_estimator, published, snakemake

import planted
from planted.places import WORKFLOW

QUICK = WORKFLOW / "config/studies/quick.yaml"
#: Matplotlib refuses this on import, as it does Jupyter's backend where that is not installed.
NOTEBOOK = {"MPLBACKEND": "a_notebooks_inline"}


def test_quick_runs_to_a_report_and_a_second_run_does_nothing(tmp_path):
    results = tmp_path / "2024"
    lines = snakemake(
        tmp_path, studies=QUICK, results=2024, shard_seconds=modelled_seconds(QUICK) * 0.6
    ).splitlines()
    assert lines[-1] == f"The report is {results / 'report.html'}"
    assert len([line for line in lines if "% |" not in line]) <= 6
    assert f"Ran {stored_trials(results):,} trials" in lines[-2]
    first = published(results)
    names = ("summary.csv", "trials.parquet", "provenance.json", "figures/diagram.png", "figures/diagram.pdf")
    assert {f"quick/{name}" for name in names} <= first.keys()
    assert summary(results, "quick") == run(QUICK, tmp_path / "one job on one core")[0]

    times = [(results / name).stat().st_mtime_ns for name in first]
    assert "Nothing has changed" in snakemake(tmp_path, studies=QUICK, results=2024)
    assert [(results / name).stat().st_mtime_ns for name in first] == times

    snakemake(tmp_path, "--report", "snakemake.html", studies=QUICK, results=2024)
    assert "diagram.png" in (tmp_path / "snakemake.html").read_text()

    (results / "quick/summary.csv").unlink()
    output_of(tmp_path, [*directly(QUICK), "--results=2024"])
    assert published(results) == first


def test_a_changed_study_from_another_directory_tops_up_what_planted_run_began(tmp_path):
    results, here, there = tmp_path / "my {odd} résumé's [results]", tmp_path / "here", tmp_path / "the re"
    output_of(here, [*directly(write_study(here)), "--results", results])
    path = write_study(there, trials=20)
    assert "Ran 24 trials" in snakemake(there, "--cores=2", studies=path.name, results=results)
    assert (summary(results), stored_trials(results)) == run(path, tmp_path / "fresh")


def test_an_option_whose_text_looks_like_numbers_is_drawn_against_time(tmp_path):
    (tmp_path / "own.py").write_text("def f(graph, model, rng, mode):\n    return [1] * graph.n\n")
    estimators, figures = [{"use": "own.py:f", "mode": ["1", "2"]}], [{"kind": "time", "x": "mode"}]
    path = write_study(tmp_path, a=[9], estimators=estimators, trials=3, figures=figures)
    output_of(tmp_path, directly(path, cores=1))
    assert (tmp_path / "results/small/figures/time.png").exists()


def test_a_bad_study_stops_before_any_job_with_one_message(tmp_path):
    output = snakemake(tmp_path, studies=write_study(tmp_path, trails=100), succeeds=False)
    (message,) = [line for line in output.splitlines() if not line.startswith("Using workflow specific")]
    assert message.startswith(f"Error: {tmp_path / 'small.yaml'}") and "trials" in message
    assert not (tmp_path / "results").exists()


def test_a_study_given_as_configfile_stops_with_the_right_command(tmp_path):
    output = snakemake(tmp_path, "--cores=1", "--configfile", QUICK, succeeds=False)
    assert "--config studies=" in output
    assert not (tmp_path / "results").exists()


def test_snakemakes_lint_finds_only_that_jobs_share_the_main_environment(tmp_path):
    """They must, to run the very code that the schedule was made for."""
    output = snakemake(tmp_path, "--lint", succeeds=False)
    assert set(re.findall(r"\* (.*):", output)) == {"Specify a conda environment or container for each rule."}


@pytest.mark.parametrize(
    ("options", "jobs"),
    [(["--cores=2", "--jobs=2"], 2), (["--profile", WORKFLOW / "profiles/cluster-generic"], 1)],
    ids=["workstation", "cluster"],
)
def test_only_an_executor_makes_a_cluster_and_a_dry_run_writes_nothing(tmp_path, options, jobs):
    """Under a minute of work is a job for each core of a workstation, and one job on a cluster."""
    path = write_study(tmp_path, a=[step / 5 for step in range(100)], trials=1000)
    output = snakemake(tmp_path, *options, "--dry-run", studies=path)
    assert "100,000 trials to run" in output
    assert output.count("rule trials:") == jobs
    assert not (tmp_path / "results").exists()


def test_a_job_uses_no_more_threads_than_it_was_granted(tmp_path):
    body = "import multiprocessing\nassert 'Main' in multiprocessing.current_process().name"
    estimators, trials = [own_estimator(tmp_path, body)], {"half_width": 0.2, "max": 8}
    path = write_study(tmp_path, a=[9], estimators=estimators, trials=trials)
    assert [job.threads for job in scheduled(path, tmp_path, cores=2).trial_jobs.values()] == [2]
    snakemake(tmp_path, "--cores=2", "--max-threads=1", studies=path)
    assert planted.load(tmp_path / "results/small").summary["trials"].tolist() == [8]


def test_an_estimator_may_change_the_working_directory(tmp_path):
    path = write_study(tmp_path, a=[9], estimators=[own_estimator(tmp_path, "os.chdir('/')")], trials=4)
    snakemake(tmp_path, "--cores=1", studies=path, env=os.environ | NOTEBOOK)
    assert planted.load(tmp_path / "results/small").summary["trials"].tolist() == [4]


def test_the_workflow_runs_as_the_module_that_the_manual_shows(tmp_path):
    (block,) = re.findall(r"(?s)```snakemake\n(.*?)```", (WORKFLOW / "docs/cluster.md").read_text())
    (tmp_path / "Snakefile").write_text(block.replace("path/to/planted", str(WORKFLOW)))
    path = write_study(tmp_path, "my")
    output_of(tmp_path, command("--cores=2", checkout=tmp_path))
    assert summary(tmp_path / "results", "my") == run(path, tmp_path / "fresh")[0]
    assert (tmp_path / "results/report.html").exists()


def test_the_catalogue_is_offered_the_workflow_only_if_it_can_find_the_snakefile():
    offered = (WORKFLOW / ".snakemake-workflow-catalog.yml").exists()
    assert not offered or (WORKFLOW / "workflow/Snakefile").exists()


def test_each_process_computes_on_one_thread_even_when_started_from_a_notebook(tmp_path):
    (tmp_path / "own.py").write_text(
        "import numpy, scipy.linalg, threadpoolctl\n\n"
        "def threads(graph, model, rng):\n"
        "    assert {pool['num_threads'] for pool in threadpoolctl.threadpool_info()} == {1}\n"
        "    return numpy.ones(graph.n)\n"
    )
    path = write_study(
        tmp_path, a=[9], estimators=[{"use": "own.py:threads"}], trials={"half_width": 0.2, "max": 8}
    )
    env = os.environ | {"OMP_NUM_THREADS": "4", "OPENBLAS_NUM_THREADS": "4"}
    env |= NOTEBOOK
    assert [job.threads for job in scheduled(path, tmp_path, cores=2).trial_jobs.values()] == [2]
    output_of(tmp_path, directly(path), env=env)
    assert planted.load(tmp_path / "results/small").summary["trials"].tolist() == [8]


def test_a_full_disk_is_a_clear_error_and_the_run_resumes_once_there_is_room(tmp_path):
    """The disk is a small one in memory, which only this test's processes can see."""
    (disk := tmp_path / "disk").mkdir()
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    mount = "mount -t tmpfs -o size=20m none disk"
    if not shutil.which("unshare") or subprocess.run([*private, mount], cwd=tmp_path).returncode:
        pytest.skip("this system does not let a test mount a disk of its own")
    (tmp_path / "own.py").write_text(
        "import contextlib, numpy, os\n\n"
        "def fills(graph, model, rng):\n"
        "    if not os.path.exists('cleared'):\n"
        "        with contextlib.suppress(OSError), open('disk/ballast', 'ab') as file:\n"
        "            file.write(bytes(30_000_000))\n"
        "    return numpy.ones(graph.n)\n"
    )
    path = write_study(tmp_path, a=[9], estimators=["spectral-one", {"use": "own.py:fills"}], trials=3)
    script = f'{mount}; "$@" && exit 1; touch cleared; rm disk/ballast; "$@"; cp -r disk/results .'
    words = [*directly(path, cores=1), "--results", disk / "results"]
    done = subprocess.run([*private, script, "sh", *words], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f"Error: the disk that holds {disk / 'results'} is full." in done.stderr
    assert planted.load(tmp_path / "results/small").summary["trials"].tolist() == [3, 3]


def test_a_scheduler_that_refuses_a_job_is_heard(tmp_path):
    pytest.importorskip("snakemake_executor_plugin_cluster_generic")
    options = ["--profile", WORKFLOW / "profiles/cluster-generic", "--retries=0"]
    options += ["--cluster-generic-submit-cmd=echo no such queue; false", "--seconds-between-status-checks=1"]
    options += ["--cluster-generic-status-cmd=false", "--cluster-generic-cancel-cmd=true"]
    output = snakemake(tmp_path, *options, studies=write_study(tmp_path), succeeds=False)
    assert "no such queue" in output
