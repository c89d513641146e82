"""The Python names that users rely on."""

import inspect
from fractions import Fraction
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

import planted
from planted import InputError

EASY = planted.PDS(n=200, rho=0.25, a=30, b=2)
HARD = planted.PDS(n=200, rho=0.25, a=11, b=2)


def test_the_tour():
    model = planted.CPDS(n=1000, rho=0.25, t=100, p=0.65, q=0.4)
    assert model.signal == pytest.approx(0.7960, abs=1e-4)
    graph, truth = model.sample(seed=0, trial=0)
    assert np.bincount(truth).tolist() == [250, 750]
    labels = planted.recover(graph, model, "spectral-one")
    assert np.count_nonzero(labels != truth) <= 6
    present, absent = graph.to_matrices()
    assert sparse.issparse(present)
    assert sparse.issparse(absent)
    graph = planted.Graph.from_matrices(present, absent)
    assert (planted.recover(graph, model, "spectral-one", seed=0) == labels).all()
    verdict = planted.mle_verdict(graph, model, truth, seed=0)
    table = planted.simulate(model, ["spectral-one", "mle"], trials=100, seed=0, jobs=1)
    assert " ".join(table) == "model n rho t p q signal estimator seed trial outcome errors seconds"
    assert table.query("estimator == 'mle' and trial == 0").outcome.item() == verdict
    # An independent implementation recovers 74% of such graphs, and the genie 89%.
    rates = table.outcome.eq("success").groupby(table.estimator).mean()
    assert rates.to_dict() == pytest.approx({"spectral-one": 0.74, "mle": 0.89}, abs=0.14)
    threshold = planted.theory.one_matrix_threshold(
        planted.CSBM(n=3000, rho=0.5, t=10, p1=0.9, p2=0.1, q=0.5)
    )
    assert threshold == pytest.approx(11.978220, abs=1e-6)


def test_every_signature_can_be_read_though_libraries_are_imported_late():
    """joblib.Memory needs that, as do many other decorators."""
    names = [getattr(planted, name) for name in dir(planted)]
    methods = [each for name in names if inspect.isclass(name) for each in vars(name).values()]
    functions = list(filter(inspect.isfunction, [*names, *methods]))
    assert {planted.fit, planted.Graph.to_matrices} <= set(functions)
    assert all(map(inspect.signature, functions))


def test_every_name_is_there():
    assert all(getattr(planted, name) for name in dir(planted))
    assert planted.SBM(n=300, rho=0.5, a1=8, a2=8, b=2).signal == pytest.approx(1)
    assert EASY.sample()[0].to_matrices()[1] is None
    with pytest.raises(AttributeError, match="no attribute 'simulation'"):
        planted.simulation  # noqa: B018


@pytest.mark.parametrize(
    ("model", "name", "options"),
    [
        (HARD, "spectral-one", {}),
        (HARD, "degree", {}),
        (planted.CPDS(200, 0.25, 20, 0.7, 0.2), "spectral-two", {"y1": 0.5, "y2": Fraction(2)}),
        (planted.CPDS(200, 0.25, 20, 0.7, 0.2), "spectral-one", {"y": np.float64(0.1)}),
    ],
)
def test_recover_gives_the_labels_that_a_trial_scored(model, name, options):
    table = planted.simulate(model, {"name": name, **options}, trials=8, seed=3)
    errors = []
    for trial in range(8):
        graph, truth = model.sample(3, trial)
        errors.append(
            np.count_nonzero(planted.recover(graph, model, name, seed=3, trial=trial, **options) != truth)
        )
    assert errors == table.errors.tolist()
    assert any(errors)


def test_mle_verdict_is_the_trials_outcome():
    outcomes = planted.simulate(HARD, "mle", trials=30, seed=1).outcome.tolist()
    graphs = (HARD.sample(1, trial) for trial in range(30))
    assert [planted.mle_verdict(g, HARD, x, seed=1, trial=i) for i, (g, x) in enumerate(graphs)] == outcomes
    assert {"success", "failure"} <= set(outcomes)


def test_proved_optimal_agrees_with_enumeration():
    model = planted.PDS(n=10, rho=0.3, a=3, b=1)
    sets = [np.where(np.isin(range(10), chosen), 0, 1) for chosen in combinations(range(10), 3)]
    for trial in range(5):
        graph, _ = model.sample(trial=trial)
        present, _ = graph.to_matrices()
        edges = [(1 - labels) @ present @ (1 - labels) for labels in sets]
        assert [planted.proved_optimal(graph, model, x) for x in sets] == [e == max(edges) for e in edges]
        assert planted.proved_optimal(graph, model, planted.recover(graph, model, "mle"))


def test_a_solver_that_stops_short_raises_and_is_undecided():
    graph, _ = HARD.sample()
    with pytest.raises(planted.NotConverged):
        planted.recover(graph, HARD, "spectral-one", max_iterations=2)
    table = planted.simulate(HARD, {"name": "spectral-one", "max_iterations": 2}, trials=3)
    assert table.outcome.tolist() == ["undecided"] * 3


THREE = planted.SBM(200, ["1/3"] * 3, Q=np.eye(3) * 20 + 1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda g, x: planted.recover((g, x), EASY), "model.sample returns"),
        (lambda g, x: planted.recover(g, "pds"), "model must be"),
        (
            lambda g, x: planted.recover(g, planted.PDS(300, 0.25, 9, 1)),
            "200 vertices, but the model has n=300",
        ),
        (
            lambda g, x: planted.recover(g, planted.CPDS(200, 0.25, 9, 0.9, 0.1)),
            "needs a matrix of absent pairs",
        ),
        (lambda g, x: planted.recover(g, EASY, "spectral_one"), "did you mean spectral-one"),
        (lambda g, x: planted.recover(g, EASY, "genie"), "genie is an oracle"),
        (lambda g, x: planted.recover(g, EASY, "degree", y=1), "degree has no option y"),
        (lambda g, x: planted.recover(g, EASY, max_iterations=[1, 2]), "takes one value"),
        (lambda g, x: planted.mle_verdict(g, EASY, 1 - x), "K=50 planted vertices, not to 150"),
        (lambda g, x: planted.mle_verdict(g, EASY, x == 0), "values of type bool"),
        (lambda g, x: planted.proved_optimal(g, EASY, x[1:]), r"has shape \(199,\)"),
        (lambda g, x: planted.proved_optimal(g, THREE, x), "two communities only"),
        (lambda g, x: planted.simulate(EASY, []), "the list is empty"),
        (lambda g, x: planted.simulate(EASY, "mle", trials=0), "trials: must be a whole number"),
        (lambda g, x: planted.simulate(EASY, "mle", trials=1e9), "to 10,000,000"),
        (lambda g, x: planted.simulate(EASY, "mle", seed=0.5), "seed: must be a whole number"),
        (lambda g, x: planted.simulate(planted.PDS(1e12, 0.25, 9, 1), "mle"), "past the limit"),
    ],
)
def test_mistakes_are_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call(*EASY.sample())


def test_a_model_cannot_be_changed():
    model = planted.PDS(200, 0.25, 30, 2)
    for change in (lambda: setattr(model, "a", 2), lambda: delattr(model, "a")):
        with pytest.raises(AttributeError, match="cannot be changed"):
            change()
    with pytest.raises(TypeError):
        model.parameters["a"] = 2
    with pytest.raises(ValueError, match="read-only"):
        model.P[0, 0] = 0
    assert (model.a, model.replace(a=2).signal) == (30, 0)


def test_a_subclass_with_its_own_sample_is_refused_with_the_way_to_give_a_model():
    with pytest.raises(planted.InputError, match=r"model: \{use: mine.py:sample"):

        class Empty(planted.SBM):
            def sample(self, seed=0, trial=0): ...


def test_labels_are_ordinary_integers():
    graph, truth = (model := planted.PDS(200, 0.25, 30, 2)).sample()
    labels = planted.recover(graph, model)
    assert truth @ truth == labels @ labels == 150


def test_no_seed_is_no_default():
    graph, _ = (model := planted.PDS(200, 0.25, 30, 2)).sample()
    for call in (
        model.sample,
        partial(planted.recover, graph, model),
        partial(planted.simulate, model, "genie"),
    ):
        with pytest.raises(planted.InputError, match="seed"):
            call(seed=None)


def test_a_graph_of_edges_is_no_submatrix():
    with pytest.raises(planted.InputError, match="submatrix needs a weight on every pair"):
        planted.recover(planted.PDS(200, 0.25, 30, 2).sample()[0], planted.Submatrix(200, 0.25, 1))
