"""Every step of the proof against enumeration, with no exact solver to hide a fault."""

from collections import Counter
from itertools import chain

import numpy as np
import pytest
from mle.reference import BY_STATUS, EQUAL, KINDS, Dense, labels_of, problem_of, random_model

import planted
from planted.estimators.mle import MLE, is_optimal, proof, verdict
from planted.estimators.mle.ceilings import Ceilings
from planted.estimators.mle.objective import Flips
from planted.estimators.mle.pricing import Budget
from planted.estimators.mle.search import Exhausted, exact_rival
from planted.estimators.mle.spectrum import starts
from planted.estimators.mle.suspects import Suspects
from planted.estimators.mle.tuning import plain


def keeps(suspects, flipped):
    """Whether flipping these vertices is still held possible."""
    counts = np.bincount(suspects.flips.labels[flipped], minlength=2)
    box = suspects.knots.searchsorted(counts, side="right") - 1
    return (
        np.isin(flipped, np.concatenate(suspects.sides)).all()
        and (np.append(counts, counts.sum()) <= suspects.limits).all()
        and suspects.boxes[tuple(box)]
    )


def narrowed(problem, labels, stream, best):
    """Whether the certificates alone prove `labels` optimal. No step of theirs may lose a better `best`."""
    images = [Suspects(flips) for flips in Flips(problem, labels).with_mirror()]
    beaten, runs = all((each.flips.labels != best).any() for each in images), starts(stream)
    for suspects, relaxation in zip(images, plain(images, next(runs)), strict=True):
        flipped = np.flatnonzero(suspects.flips.labels != best)
        watched = beaten and (problem.objective.balanced or flipped.size <= best.size // 2)
        for _ in proof.narrow(suspects, relaxation, runs):
            assert not watched or keeps(suspects, flipped)
    return not any(each.limits.any() for each in images)


def check(kind, graphs, sizes):
    """Judge the truth and a local optimum of each graph, and count what kinds of case came up."""
    rng, seen = np.random.default_rng([(KINDS + BY_STATUS).index(kind), graphs]), Counter()
    for trial in range(graphs):
        model = random_model(rng, kind, int(rng.choice(sizes)))
        graph, truth = model.sample(trial=trial)
        dense, (problem, stream) = Dense(model, graph), problem_of(model, graph, trial)
        tied = dense.maximisers()
        best = tied[(tied @ problem.bonus).argmax()]
        for name, labels in (("truth", truth), ("summit", dense.summit(rng))):
            case, namings = (model, trial, name), dense.namings(labels)
            wins = any((x == best).all() for x in namings)
            optimal = bool(dense.value(namings[0]) >= dense.value(best) - EQUAL)
            proved = narrowed(problem, labels, stream, labels_of(best))
            assert wins or not proved, case
            assert MLE(model).prove(graph, labels, stream) == ("success" if wins else "failure"), case
            assert name != "truth" or (MLE(model).decide(graph, labels, stream) == "success") == wins, case
            for x in namings:
                likeliest = bool(dense.value(x) >= dense.value(best) - EQUAL)
                assert is_optimal(graph, model, labels_of(x)) is likeliest, case
            assert (exact_rival(Flips(problem, labels).with_mirror()[0]) is None) == wins, case
            seen[f"{name} wins"] += wins
            seen[f"{name} proved without branching"] += proved
            seen[f"{name} loses a tie"] += optimal and not wins
            seen[f"{name} only locally optimal"] += not optimal and dense.better_neighbour(namings[0]) is None
    return seen


@pytest.fixture
def no_exact_solver(monkeypatch):
    monkeypatch.setattr(verdict, "EXACT_UP_TO", 0)


@pytest.mark.usefixtures("no_exact_solver")
@pytest.mark.parametrize("kind", KINDS + BY_STATUS)
@pytest.mark.parametrize("graphs", [150, pytest.param(4000, marks=pytest.mark.thorough)])
def test_no_certificate_contradicts_enumeration(kind, graphs):
    seen = check(kind, graphs, [2, 3, 5, 8, 10, 11, 12, 12, 13, 13, 14, 14, 16])
    print(kind, dict(seen))
    assert seen["truth proved without branching"] > graphs / 10
    assert seen["truth only locally optimal"] + seen["summit only locally optimal"] > graphs / 50
    assert seen["truth loses a tie"] > 0


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("wanted", [10, pytest.param(500, marks=pytest.mark.thorough)])
def test_a_truth_that_is_only_locally_optimal_is_never_proved(kind, wanted):
    rng, trial = np.random.default_rng([KINDS.index(kind), wanted, 1]), 0
    while wanted:
        model, trial = random_model(rng, kind, int(rng.integers(11, 15))), trial + 1
        graph, truth = model.sample(trial=trial)
        dense = Dense(model, graph)
        x = dense.namings(truth)[0]
        if (
            dense.better_neighbour(x) is None
            and dense.value((tied := dense.maximisers())[0]) > dense.value(x) + EQUAL
        ):
            problem, stream = problem_of(model, graph, trial)
            best = labels_of(tied[(tied @ problem.bonus).argmax()])
            assert not narrowed(problem, truth, stream, best), (model, trial)
            wanted -= 1


@pytest.mark.parametrize("kind", ["pds", "cpds", "cpds by status"])
@pytest.mark.parametrize("graphs", [100, pytest.param(2000, marks=pytest.mark.thorough)])
def test_the_tightest_true_ceilings_never_lose_the_best_rival(kind, graphs):
    """The first moment says little about graphs this small, so the ceiling is the rival's own margin."""
    rng, rivals, narrowed = np.random.default_rng([len(kind), graphs, 4]), 0, 0
    for trial in range(graphs):
        model = random_model(rng, kind, int(rng.integers(9, 15)))
        graph, truth = model.sample(trial=trial)
        dense, (problem, stream) = Dense(model, graph), problem_of(model, graph, trial)
        tied = dense.maximisers()
        best = labels_of(tied[(tied @ problem.bonus).argmax()])
        for labels in (truth, dense.summit(rng)):
            flips, flipped = Flips(problem, labels), np.flatnonzero(labels != best)
            if flipped.size:
                ceilings = np.full(flipped.size // 2 + rng.integers(2), flips.margins[flipped].sum())
                near = Ceilings(flips, ceilings)
                for _ in chain(near._share(), proof.narrow_within(near, starts(stream))):
                    assert keeps(near.suspects, flipped), (model, trial)
                rivals, narrowed = rivals + 1, narrowed + (near.suspects.size < model.n)
    assert narrowed > rivals / 3 > graphs / 6


@pytest.mark.parametrize("kind", KINDS)
def test_a_budget_covers_every_rival_and_what_its_vertices_draw(kind):
    rng, rivals = np.random.default_rng([KINDS.index(kind), 2]), 0
    for trial in range(60):
        model = random_model(rng, kind, 10)
        graph, truth = model.sample(trial=trial)
        problem, stream = problem_of(model, graph, trial)
        flips = Flips(problem, truth)
        suspects, J = Suspects(flips), flips.couplings(np.arange(10)) * (1 - np.eye(10))
        limits = np.minimum(suspects.limits, rng.integers(1, 5))
        budget = Budget(plain([suspects], next(starts(stream)))[0], limits)
        every = np.arange(1, 1024)[:, None] >> np.arange(10) & 1
        counts, draws = every @ np.eye(2)[truth], every @ J - flips.margins
        allowed = (counts <= limits[:2]).all(axis=1) & (
            counts[:, 0] == counts[:, 1] if model.planted else True
        )
        rival = allowed & (((draws - flips.margins) * every).sum(axis=1) >= 0)
        assert (every[rival] @ budget.costs <= budget.total).all(), (model, trial)
        assert (draws <= budget.potentials(suspects) + EQUAL)[rival[:, None] & (every == 1)].all(), (
            model,
            trial,
        )
        rivals += rival.sum()
    assert rivals > 100


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("graphs", [25, pytest.param(500, marks=pytest.mark.thorough)])
def test_nothing_is_undecided_up_to_24_vertices(kind, graphs):
    rng = np.random.default_rng([KINDS.index(kind), 3])
    for trial in range(graphs):
        model = random_model(rng, kind, int(rng.integers(20, 25)))
        graph, truth = model.sample(trial=trial)
        problem, stream = problem_of(model, graph, trial)
        for labels in (truth, Dense(model, graph).summit(rng)):
            wins = exact_rival(Flips(problem, labels).with_mirror()[0]) is None
            assert MLE(model).prove(graph, labels, stream) == ("success" if wins else "failure"), (
                model,
                trial,
            )


@pytest.mark.parametrize(("n", "decided"), [(24, True), (25, False)])
def test_the_exact_solver_stands_in_for_a_proof_that_gives_up(monkeypatch, n, decided):
    def give_up(*_):
        raise Exhausted

    model = planted.PDS(n, 0.5, a=7, b=0.1)
    monkeypatch.setattr(verdict, "proved_rival", give_up)
    graph, truth = model.sample()
    assert planted.mle_verdict(graph, model, truth) == ("success" if decided else "undecided")
