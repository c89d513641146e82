"""The shell scripts and the Makefile, against stand-ins for the programs that they call."""

import os
import shutil
import subprocess

import pytest

from planted.places import WORKFLOW

PROFILE = WORKFLOW / "profiles/cluster-generic"
#: Prints a job's state in the format that it is asked for.
STATE = 'for word; do case $word in --format=*) echo "${{word#*=}}" | sed s/%T/{}/ ;; esac; done'


def call(folder, script, *words, **programs):
    for name, body in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    (folder / "sed").symlink_to(shutil.which("sed"))
    env = {"PATH": str(folder), "PLANTED_SACCT": str(folder / "sacct")}
    done = subprocess.run([script, *words], env=env, capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else None


@pytest.mark.parametrize(
    ("squeue", "answer"),
    [
        (STATE.format("COMPLETED"), "success"),
        (STATE.format("TIMEOUT"), "failed"),
        (STATE.format("CANCELLED"), "failed"),
        (STATE.format("RESV_DEL_HOLD"), "running"),
        ("echo 'squeue: warning: FAILED to read a plugin' >&2; " + STATE.format("RUNNING"), "running"),
        ("echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1", "success"),
        ("true", "success"),
        ("echo 'slurm_load_jobs error: Socket timed out' >&2; exit 1", "running"),
    ],
)
def test_status(tmp_path, squeue, answer):
    assert call(tmp_path, PROFILE / "status.sh", "12", squeue=squeue) == answer


def test_status_asks_the_cluster_that_has_the_job(tmp_path):
    there = f"echo CLUSTER: other; {STATE.format('FAILED')}"
    squeue = f'case "$*" in *"--jobs=12 --clusters=other") {there} ;; *) {STATE.format("RUNNING")} ;; esac'
    assert call(tmp_path, PROFILE / "status.sh", "12;other", squeue=squeue) == "failed"


def test_status_with_no_squeue_is_an_error(tmp_path):
    assert call(tmp_path, PROFILE / "status.sh", "12") is None


def test_cancel_tells_the_cluster_that_has_the_job(tmp_path):
    assert call(tmp_path, PROFILE / "cancel.sh", "7", "12;b", scancel='echo "$*"') == "7\n--clusters=b 12"


@pytest.mark.parametrize(
    ("sacct", "answer"),
    [("echo '7|CANCELLED by 1000'; echo '8|RUNNING'", "7|CANCELLED\n8|RUNNING"), ("exit 1", None)],
)
def test_the_slurm_executor_is_given_plain_states(tmp_path, sacct, answer):
    assert call(tmp_path, WORKFLOW / "workflow/bin/sacct", sacct=sacct) == answer


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_looks_for_none_of_our_programs_on_the_path():
    words = [
        "make",
        "--dry-run",
        "--no-print-directory",
        "figures",
        "test",
        "validate",
        "benchmark",
        "gallery",
    ]
    env = {"PATH": os.environ["PATH"]}
    programs = {
        line.split()[0]
        for line in subprocess.check_output(words, cwd=WORKFLOW, env=env, text=True).splitlines()
    }
    assert ".venv/bin/snakemake" in programs
    assert {name for name in programs if "/" not in name} <= {"python3"}
