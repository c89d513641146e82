"""Every row of a summary can be replayed by the values that it shows."""

import pytest
from command import planted as command
from scipy.io import mmread

import planted

CSBM = {
    "model": "csbm",
    "parameters": {"n": 150, "rho": 0.3, "p1": 0.9, "p2": 0.6, "q": 0.2, "signal": [0.4, 0.6]},
}
SWEPT = {"name": "spectral-two", "y1": {"from": 0.1, "to": 10, "steps": 4, "scale": "log"}}


@pytest.mark.parametrize("y2", [[2], [2, 3]], ids=["one option", "both options"])
def test_a_swept_option_beside_an_automatic_one(tmp_path, y2):
    estimators = [SWEPT | {"y2": y2}, {"name": "spectral-two", "label": "automatic"}]
    results = planted.run(CSBM | {"estimators": estimators, "trials": 3}, tmp_path)
    errors = results.trials.query("trial == 2").errors
    for row, wrong in zip(results.summary.itertuples(), errors, strict=True):
        cell = f"signal={row.signal} y1={row.y1}" + f" y2={row.y2}" * (len(y2) > 1)
        output = command(tmp_path, f"replay python {cell} --estimator {row.estimator} --trial 2")
        assert (f"failure, {wrong} misclassified" if wrong else ": success") in output
        assert "the study" not in output  # neither recorded another outcome, nor stopped before this trial
    assert command(tmp_path, "replay python signal=0.4 --show 0").count(": failure") == 4 * len(y2) + 1


@pytest.mark.parametrize(
    ("model", "parameters"), [("submatrix", {"mu": 0.5}), ("cpds", {"t": 9, "p": 0.7, "q": 0.2})]
)
def test_a_saved_graph_is_the_one_that_was_drawn(tmp_path, model, parameters):
    study = {
        "model": model,
        "parameters": {"n": 60, "K": 20, **parameters},
        "estimators": "genie",
        "trials": 2,
    }
    (drawn,) = planted.run(study, tmp_path).study.models
    command(tmp_path, "replay python --trial 1 --save graph.mtx")
    present, absent = drawn.sample(0, 1)[0].to_matrices()
    assert (
        abs(
            mmread(tmp_path / "graph.mtx", spmatrix=False) - (present if absent is None else present - absent)
        ).max()
        < 1e-6
    )
