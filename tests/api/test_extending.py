"""A new model, estimator, metric and kind of figure are one file each, in a copy of the package."""

import os
import shutil

import pandas as pd
from scheduling.driver import run, stored_trials, write_study
from workflow.commands import directly, output_of

from planted.places import WORKFLOW

FILES = {
    "models/bipartite.py": '''import numpy as np
from planted.models import checks, declared
from planted.models.block import BlockModel
from planted.models.solving import Solvable

class Bipartite(BlockModel):
    """Two equal sides, with few edges inside each."""

    name, planted, axes = "bipartite", False, ("n", "c")
    declared = {"n": declared.N, "c": declared.Declared("The edge probability across is c·log n/n.")}
    solvable = (Solvable(("c",)),)

    def setup(self, n, c):
        n, c = checks.order(n), checks.rate(c, "c", zero=False)
        self.P = checks.scaled(c, "c", n, "it") * np.array([[1 / 9, 1], [1, 1 / 9]])
        self.set_sizes(n, checks.shares("1/2"))
        return {"n": n, "c": c}

    @classmethod
    def signal_of(cls, n, c):
        return c * (1 - 1 / 3) ** 2 / 2
''',
    "estimators/lowest.py": """from planted.estimators.base import Estimator
from planted.estimators.cost import Cost

class Lowest(Estimator):
    name, cost = "lowest", Cost(pair=1e-8)

    def estimate(self, graph, stream):
        return (graph.operator().eigenpairs(bottom=1)[1][:, 0] > 0).astype(int)
""",
    "metrics/accuracy.py": """from planted.metrics.base import Metric

class Accuracy(Metric):
    name, title, least = "accuracy", "accuracy", 0

    @staticmethod
    def score(confusion):
        return 1 - confusion.errors / confusion.n
""",
    "figures/kinds/effort.py": """from typing import ClassVar
from planted.figures.along import Along

class Effort(Along):
    name: ClassVar[str] = "effort"

    def topic(self, scene):
        return "trials"

    def draw(self, panel, scene, rows, page, x, by):
        panel.ax.plot(rows[x], rows["trials"], "o")

    def describe(self, sheet, scene, rows, x):
        sheet.result = f"The cells took {rows['trials'].sum()} trials."
""",
}


def test_they_run_in_a_study_and_every_earlier_trial_is_still_in_use(tmp_path):
    for folder in ("src", "config"):
        shutil.copytree(WORKFLOW / folder, tmp_path / "checkout" / folder)
    for name, text in FILES.items():
        (tmp_path / "checkout/src/planted" / name).write_text(text)
    old = write_study(
        tmp_path, estimators=["spectral-one", "genie"], metrics="ari", figures=[{"kind": "curves"}]
    )
    before, _ = run(old, results := tmp_path / "results")
    keys = {"model": "bipartite", "parameters": {"n": 200, "signal": [0.2, 3]}, "metrics": "accuracy"}
    new = write_study(
        tmp_path, "new", estimators=["lowest", "polished"], figures=[{"kind": "effort"}], **keys
    )

    output_of(
        tmp_path, directly(old, new, cores=1), env=os.environ | {"PYTHONPATH": str(tmp_path / "checkout/src")}
    )
    assert ((results / "small/summary.csv").read_bytes(), stored_trials(results)) == (before, 72 + 48)
    summary = pd.read_csv(results / "new/summary.csv")
    assert summary.successes.tolist() == [0, 0, 12, 12]
    assert summary.predicted.round(2).tolist() == [0, 0, 1, 1] and 0.6 < summary.accuracy[0] < 1
    assert (results / "new/figures/effort.pdf").exists()
    assert "The cells took 48 trials." in (results / "report.html").read_text()
