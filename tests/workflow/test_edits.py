"""Edits to a copy of the checkout, in which `degree` is an estimator with two small kernels."""

import os
import shutil

from scheduling.driver import stored_trials, write_study
from workflow.commands import command, directly, output_of

import planted
from planted.places import WORKFLOW

FILES = {
    "../sitecustomize.py": """import pwd

def nobody(uid):
    raise KeyError(uid)

pwd.getpwuid = nobody
""",
    "kernels/edited/inner.py": """from planted.kernels.compiler import kernel

@kernel
def label():
    return 1
""",
    "kernels/edited/outer.py": """from planted.kernels.compiler import kernel
from planted.kernels.edited.inner import label

@kernel
def outer():
    return label()
""",
    "estimators/degree.py": """import numpy as np
from planted.estimators.base import Estimator
from planted.estimators.cost import Cost
from planted.kernels.edited import outer

class Degree(Estimator):
    name, cost = "degree", Cost()

    def estimate(self, graph, stream):
        return np.full(graph.n, outer.outer(), np.int8)
""",
}


def test_an_edit_recomputes_the_trials_that_it_can_change_and_no_others(tmp_path):
    checkout, results = tmp_path / "checkout", tmp_path / "results"
    for folder in ("src", "workflow", "profiles", "config"):
        shutil.copytree(WORKFLOW / folder, checkout / folder)
    shutil.copy(WORKFLOW / "Snakefile", checkout)
    package = checkout / "src/planted"
    (package / "kernels/edited").mkdir()
    shutil.copy(package / "kernels/sampling/__init__.py", package / "kernels/edited")
    for name, text in FILES.items():
        (package / name).write_text(text)
    # The user has no name, nothing can be written under this home, and the cache of kernels is empty.
    (tmp_path / "home").touch()
    (tmp_path / "tmp").mkdir()
    env = {
        key: x for key, x in os.environ.items() if not key.startswith(("XDG_", "NUMBA_", "USER", "LOGNAME"))
    }
    env |= {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "tmp")}
    env |= {"PYTHONPATH": str(checkout / "src"), "PYTHONDONTWRITEBYTECODE": "1"}

    def errors(way=directly, **keys):
        path = write_study(tmp_path, a=[9], estimators=["degree", "genie"], **keys)
        output = output_of(tmp_path, way(path), env=env)
        return planted.load(results / "small").summary["mean_errors"][0], stored_trials(results), output

    def edit(name, old, new):
        text = (package / name).read_text()
        assert old in text
        (package / name).write_text(text.replace(old, new))

    installed = sorted(checkout.rglob("*"))
    assert errors(lambda path: command("--cores=2", checkout=checkout, studies=path))[:2] == (40, 24)
    assert sorted(checkout.rglob("*")) == installed

    edit("kernels/edited/inner.py", "return 1", "return 0")
    mean, stored, output = errors()
    assert (mean, stored) == (80, 36)
    assert "12 stored trials of degree cannot be reused: planted.kernels.edited.inner changed" in output

    edit("estimators/degree.py", "outer.outer()", "1 - outer.outer()")
    assert errors()[:2] == (40, 48)

    edit("estimators/degree.py", "class Degree", "# a comment\nclass Degree")
    with (package / "figures/study.py").open("a") as file:
        file.write(f"\nopen({str(tmp_path / 'redrawn')!r}, 'w').close()\n")
    assert errors(title="A new title")[:2] == (40, 48)
    assert (tmp_path / "redrawn").exists()
    assert "A new title" in (results / "report.html").read_text()
