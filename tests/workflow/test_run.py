import os
import shutil
import subprocess

import pytest
from scheduling.driver import modelled_seconds, run, stored_trials, summary, write_study
from workflow.commands import command, published, snakemake

import planted
from planted.scheduling.settings import WORKFLOW

QUICK = WORKFLOW / "config/studies/quick.yaml"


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
    snakemake(tmp_path, studies=QUICK, results=2024)
    assert published(results) == first


def test_a_changed_study_from_another_directory_tops_up_and_a_failure_spoils_nothing(tmp_path):
    results, here, there = tmp_path / "my {odd} résumé's [results]", tmp_path / "here", tmp_path / "the re"
    snakemake(here, "--cores=1", studies=write_study(here), results=results)
    path = write_study(there, trials=20)
    assert "Ran 24 trials" in snakemake(there, "--cores=2", "--sdm=conda", studies=path.name, results=results)
    assert (summary(results), stored_trials(results)) == run(path, tmp_path / "fresh")

    before = published(results)
    (here / "own.py").write_text("def fails(graph, model, rng):\n    return 1 / 0\n")
    path = write_study(here, estimators=["spectral-one", {"use": "own.py:fails"}])
    output = snakemake(here, studies=path, results=results, succeeds=False)
    assert "own.py:fails raised ZeroDivisionError" in output
    assert output.splitlines()[-1].startswith("The run stopped")
    assert published(results) == before


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"trails": 100}, "trials"),
        ({"parameters": {"n": 100, "rho": 0.25, "a": 40, "b": 1}}, "1.84"),
    ],
)
def test_a_bad_study_stops_before_any_job_with_one_message(tmp_path, keys, cause):
    output = snakemake(tmp_path, studies=write_study(tmp_path, **keys), succeeds=False)
    (message,) = [line for line in output.splitlines() if not line.startswith("Using workflow specific")]
    assert message.startswith(f"Error: {tmp_path / 'small.yaml'}") and cause in message
    assert not (tmp_path / "results").exists()


def test_a_study_given_as_configfile_stops_with_the_right_command(tmp_path):
    output = snakemake(tmp_path, "--cores=1", "--configfile", QUICK, succeeds=False)
    assert "--config studies=" in output
    assert not (tmp_path / "results").exists()


def test_the_default_workflow_passes_snakemakes_lint(tmp_path):
    assert "good condition" in snakemake(tmp_path, "--lint")


def test_a_hundred_thousand_trials_are_a_few_jobs(tmp_path):
    path = write_study(tmp_path, a=[step / 5 for step in range(100)], trials=1000)
    output = snakemake(tmp_path, "--cores=2", "--dry-run", studies=path)
    assert "100,000 trials to run" in output
    assert 2 <= output.count("rule trials:") <= 4


def test_each_job_computes_on_one_thread(tmp_path):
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
    assert "threads: 2" in snakemake(tmp_path, "--cores=2", "--printshellcmds", studies=path, env=env)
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
    words = command("--cores=1", studies=path, results=disk / "results")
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
    print(output)
    assert "no such queue" in output
