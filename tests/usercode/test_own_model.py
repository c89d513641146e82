"""A model of the user's gets all that ours get."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from command import planted as command
from scheduling.driver import stored_trials
from scipy.stats import fisher_exact

import planted

PDS = """import numpy as np
import planted

def sample(rng, n, rho, a, b):
    inside = np.arange(n) < int(rho * n)
    upper = np.triu(rng.random((n, n)) < np.where(np.outer(inside, inside), a, b) * np.log(n) / n, 1)
    return upper | upper.T, 1 - inside

def signal(n, rho, a, b):
    return rho * planted.theory.f(a, b)
"""
ASSUMING = """import planted

def spectral(graph, model, rng):
    return planted.recover(graph, planted.PDS(model.n, model.rho, model.a, model.b), "spectral-one")

def first(graph, model, rng):
    return [0] * model.K + [1] * (graph.n - model.K)
"""
PARAMETERS = {"n": 150, "rho": "1/3", "a": 7, "b": 1}


@pytest.fixture
def study(tmp_path):
    (tmp_path / "mine.py").write_text(PDS)
    (tmp_path / "methods.py").write_text(ASSUMING)
    model = {
        "use": f"{tmp_path}/mine.py:sample",
        "k": 2,
        "planted": True,
        "signal": f"{tmp_path}/mine.py:signal",
    }
    return {
        "model": model,
        "parameters": PARAMETERS,
        "estimators": [{"use": f"{tmp_path}/methods.py:spectral"}],
    }


def test_pds_as_a_users_model_agrees_with_ours(study):
    theirs = planted.run(study | {"trials": 600}).summary.iloc[0]
    ours = planted.summarise(planted.simulate(planted.PDS(**PARAMETERS), "spectral-one", 600)).iloc[0]
    assert 150 < ours.successes < 450
    assert fisher_exact([[x.successes, x.trials - x.successes] for x in (ours, theirs)]).pvalue > 0.01
    assert theirs.mean_errors_low < ours.mean_errors_high and ours.mean_errors_low < theirs.mean_errors_high
    assert (theirs.signal, theirs.model) == (ours.signal, "mine.py:sample")


def test_the_order_of_its_vertices_tells_nothing(study, tmp_path):
    found = planted.run(
        study | {"estimators": {"use": f"{tmp_path}/methods.py:first"}, "trials": 100, "metrics": "overlap"}
    )
    assert found.summary.overlap_low[0] < 0 < found.summary.overlap_high[0] < 0.05


def test_an_edit_recomputes_it_and_nothing_else_and_it_replays(study, tmp_path):
    results = tmp_path / "results"
    ours = {
        "name": "ours",
        "model": "pds",
        "parameters": PARAMETERS,
        "estimators": study["estimators"],
        "trials": 5,
    }

    def stored():
        planted.run(ours, results), planted.run(study | {"trials": 5}, results)
        return stored_trials(results)

    assert (stored(), stored()) == (10, 10)
    (tmp_path / "mine.py").write_text(PDS.replace("a, b) *", "a / 7, b) *"))
    assert stored() == 15
    errors = planted.load(results / "python").trials.errors[3]
    assert f"failure, {errors} misclassified" in command(tmp_path, "replay results/python --trial 3")


def test_it_can_be_searched(study):
    search = {"a": {"find": 0.5, "from": 3, "to": 20, "within": 0.7}}
    theirs = planted.run(study | {"parameters": PARAMETERS | search, "trials": 500}).boundary.iloc[0]
    ours = {"model": "pds", "parameters": PARAMETERS | search, "estimators": "spectral-one", "trials": 500}
    ours = planted.run(ours).boundary.iloc[0]
    assert theirs.status == ours.status == "found"
    assert theirs.ci_low < ours.ci_high and ours.ci_low < theirs.ci_high


def test_an_estimator_that_needs_parameters_is_refused_with_the_way_to_assume_some(study, tmp_path):
    with pytest.raises(
        planted.InputError, match=r"needs the parameters.*planted\.recover\(graph, planted\.SBM"
    ):
        planted.run(study | {"estimators": "polished", "trials": 5}, tmp_path / "results")
    assert not (tmp_path / "results").exists()


FORMS = {
    "networkx": lambda edges: nx.Graph([(3, 3), *edges]),
    "pairs": np.array,
    "frame": lambda edges: pd.DataFrame(edges, columns=["u", "v"]),
    "graph": lambda edges: planted.Graph.from_pairs(5, *np.array(edges).T),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_labels_follow_their_vertices_in_any_form(form):
    def star(rng, n):
        return FORMS[form]([(2, 4), (2, 0), (1, 2)]), [7, 7, -1, 7, 7]

    def hub(graph, model, rng):
        return 100 * (graph.degrees()[0] == 3)

    study = {"model": {"use": star, "k": 2}, "parameters": {"n": 5}, "estimators": {"use": hub}, "trials": 8}
    assert planted.run(study).summary.successes[0] == 8


@pytest.mark.parametrize(
    ("drawn", "cause"),
    [
        (np.zeros((4, 4)), "must return a graph and its labels"),
        ((np.zeros((4, 4)), [0, 1, 2, 3]), "name 4 communities, but k is 2"),
        ((np.zeros((4, 4)), [0, 1]), "has shape"),
        ((2.5 * (1 - np.eye(4)), [0, 1, 0, 1]), "the value 2.5.*WeightedGraph.from_matrix"),
        ((np.zeros((5, 5)), [0, 1, 0, 1]), "the graph of"),
    ],
)
def test_what_it_returns_is_checked(drawn, cause):
    study = {"model": {"use": lambda rng, n: drawn, "k": 2}, "parameters": {"n": 4}, "trials": 1}
    with pytest.raises(planted.InputError, match=f"(?s){cause}.*trial 0"):
        planted.run(study | {"estimators": {"use": lambda graph, model, rng: [0] * 4}})
