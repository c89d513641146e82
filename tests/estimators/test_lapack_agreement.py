"""The spectral outcome, trial by trial at the transition, against plain float64 LAPACK on the same graphs."""

from functools import partial

import numpy as np
import plain_spectral as plain
import pytest
from scipy.sparse.linalg import eigsh

from planted import CPDS, CSBM, PDS, SBM
from planted.estimators.spectral.algorithms import SpectralOne, SpectralTwo
from planted.graphs.eigenvectors import eigenvectors
from planted.seeds import estimator_stream

QUICK = [
    PDS(250, 0.25, 11.5, 2),
    PDS(250, 0.25, 14, 30),
    CPDS(250, 0.25, 40, 0.55, 0.2),
    CPDS(250, 0.25, 40, 0.3, 0.7),
    CSBM(250, 0.3, 6, 0.9, 0.6, 0.2),
    SBM(250, 0.4, 9, 7, 2),
]
FULL = [
    PDS(1000, 0.25, 10, 1),
    PDS(1000, 0.25, 29, 10),
    PDS(1000, 0.25, 9, 30),
    CPDS(1000, 0.25, 100, 0.19, 0.05),
    CPDS(1000, 0.25, 100, 0.41, 0.65),
    CSBM(1000, 0.3, 8, 0.9, 0.6, 0.2),
    CSBM(1000, 0.5, 10.4, 0.9, 0.1, 0.5),
]


@pytest.mark.parametrize(
    ("model", "trials"),
    [
        *((model, 200) for model in QUICK),
        *(pytest.param(model, 1000, marks=pytest.mark.thorough) for model in FULL),
    ],
    ids=str,
)
def test_outcomes_agree(model, trials):
    threshold = 0
    if model.planted:
        estimator, plan = SpectralOne(model), plain.planted_plan(model)
    elif model.censored:
        estimator, plan = SpectralTwo(model, y1=0.7, y2=1.4), plain.two_matrix_plan(model, 0.7, 1.4)
    else:
        estimator, (plan, threshold) = SpectralOne(model), plain.uncensored_plan(model)
    ours, theirs = [], []
    for trial in range(trials):
        graph, truth = model.sample(0, trial)
        ours.append(
            plain.exact(model, estimator.estimate(graph, estimator_stream(model, 0, trial, "")), truth)
        )
        theirs.append(
            {plain.exact(model, each, truth) for each in plain.likeliest(graph, model, plan, threshold)}
        )
    agreed = sum(outcome in allowed for outcome, allowed in zip(ours, theirs, strict=True))
    print(
        f"{model}: {agreed} of {trials} agree; a tie allows either outcome in {theirs.count({True, False})}"
    )
    assert 0.1 * trials <= theirs.count({True}) <= 0.9 * trials  # on the transition
    assert agreed >= 0.99 * trials


@pytest.mark.thorough
def test_outcomes_agree_with_converged_eigenvectors_on_a_large_graph():
    """The second eigenvalue is in the bulk. SciPy checks each reference's residual, and the first's place."""
    model, trials, outcomes = PDS(100_000, 0.25, 12, 1), 200, []
    estimator = SpectralOne(model)
    for trial in range(trials):
        (graph, truth), stream = model.sample(0, trial), estimator_stream(model, 0, trial, "")
        matrix, (values, vectors) = graph.to_matrices()[0], graph.operator().eigenpairs(2, tolerance=1e-6)
        assert (np.linalg.norm(matrix @ vectors - vectors * values, axis=0) < 1e-5 * values).all()
        if not trial:
            assert np.allclose(values[::-1], eigsh(matrix, 2, which="LA", tol=1e-6, rng=0)[0], rtol=1e-6)
        # Signs are arbitrary, but decide between candidates that tie in likelihood, so both get the same.
        vectors *= np.sign((eigenvectors(graph, estimator.requests).T * vectors).sum(axis=0))
        solved = graph.copy()
        solved.shared(*estimator.requests, partial(np.ascontiguousarray, vectors.T, np.float32))
        outcomes.append(
            [plain.exact(model, estimator.estimate(each, stream), truth) for each in (graph, solved)]
        )
    ours, converged = np.transpose(outcomes)
    print(
        f"{model}: {converged.sum()} of {trials} are exact; trials {np.flatnonzero(ours != converged)} differ"
    )
    assert 0.1 <= converged.mean() <= 0.9  # on the transition
    assert np.mean(ours == converged) >= 0.99
