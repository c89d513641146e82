"""Edits to a copy of the checkout, in which `degree` is an estimator with two small kernels."""

import os
import shutil

from scheduling.driver import stored_trials, write_study
from workflow.commands import snakemake

import planted
from planted.scheduling.settings import WORKFLOW

FILES = {
    "kernels/inner.py": """from planted.kernels.compiler import kernel

@kernel
def label():
    return 1
""",
    "kernels/outer.py": """from planted.kernels.compiler import kernel
from planted.kernels.inner import label

@kernel
def outer():
    return label()
""",
    "estimators/degree.py": """import numpy as np
from planted.estimators.base import Estimator
from planted.kernels.outer import outer

def degree(model):
    return Estimator(lambda graph, stream: np.full(graph.n, outer(), np.int8))
""",
}


def test_an_edit_recomputes_the_trials_that_it_can_change_and_no_others(tmp_path):
    checkout, results = tmp_path / "checkout", tmp_path / "results"
    for folder in ("src", "workflow", "profiles", "config"):
        shutil.copytree(WORKFLOW / folder, checkout / folder)
    for name in ("Snakefile", "environment.yml"):
        shutil.copy(WORKFLOW / name, checkout)
    package = checkout / "src/planted"
    for name, text in FILES.items():
        (package / name).write_text(text)
    # Nothing can be written under this home, and both jobs compile into an empty cache.
    (tmp_path / "home").touch()
    (tmp_path / "tmp").mkdir()
    env = {key: x for key, x in os.environ.items() if not key.startswith(("XDG_", "NUMBA_"))}
    env |= {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "tmp")}
    env |= {"PYTHONPATH": str(checkout / "src"), "PYTHONDONTWRITEBYTECODE": "1"}

    def errors(*options, **keys):
        path = write_study(tmp_path, a=[9], estimators=["degree", "genie"], **keys)
        output = snakemake(tmp_path, "--cores=2", *options, checkout=checkout, env=env, studies=path)
        return planted.load(results / "small").summary["mean_errors"][0], stored_trials(results), output

    def edit(name, old, new):
        text = (package / name).read_text()
        assert old in text
        (package / name).write_text(text.replace(old, new))

    installed = sorted(checkout.rglob("*"))
    assert errors()[:2] == (40, 24)
    assert sorted(checkout.rglob("*")) == installed

    edit("kernels/inner.py", "return 1", "return 0")
    mean, stored, output = errors()
    assert (mean, stored) == (80, 36)
    assert "12 stored trials of degree cannot be reused: planted.kernels.inner changed" in output

    edit("estimators/degree.py", "outer(), np", "1 - outer(), np")
    assert errors()[:2] == (40, 48)

    edit("estimators/degree.py", "def degree", "# a comment\ndef degree")
    with (package / "figures/study.py").open("a") as file:
        file.write(f"\nPath({str(tmp_path / 'redrawn')!r}).touch()\n")
    assert errors(title="A new title")[:2] == (40, 48)
    assert (tmp_path / "redrawn").exists()
    assert "A new title" in (results / "report.html").read_text()
