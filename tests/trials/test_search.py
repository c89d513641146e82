import math
from fractions import Fraction

import numpy as np
import pytest
from curves import SMOOTH, STEPS, fewest_trials, flips, logistic, placed, run, searches
from hypothesis import given, settings
from hypothesis import strategies as st

from planted.errors import InputError
from planted.trials import crossing as crossing_module
from planted.trials.crossing import STATUSES, crossing

SKEWED = placed("skewed", 1.234, 3.5)


def covers(result, value):
    return result.ci_low <= value <= result.ci_high


def test_a_sample_of_searches_covers_and_is_thrifty():
    rows = np.array([row for name in SMOOTH | STEPS for row in searches(name, 100, 15)])
    assert rows[:, 0].mean() >= 0.93
    assert rows[:60, 1].mean() <= 2.5  # the first four shapes


@pytest.mark.thorough
def test_intervals_cover_and_searches_take_few_trials():
    """With -s, it prints the table of docs/boundaries.md."""
    rows = {}
    for name in [*SMOOTH, "genie", *STEPS]:
        few, many = np.array(searches(name, 100, 200)), np.array(searches(name, 1000, 100))
        rows[name] = np.vstack([few, many])
        covered, _, points = rows[name].mean(axis=0)
        print(f"| {name} | {covered:.1%} | {few[:, 1].mean():.1f} | {many[:, 1].mean():.1f} | {points:.0f} |")
    for names in (SMOOTH, ["genie"], STEPS):
        covered, cost, _ = np.vstack([rows[name] for name in names]).mean(axis=0)
        print(f"{len(names)} shapes: {covered:.1%} covered, in {cost:.2f} times the fewest trials")
        assert covered >= 0.93 and (cost <= 2.5 or names is STEPS)


@pytest.mark.parametrize("rate", [0.1, 0.9])
def test_other_levels_are_covered(rate):
    assert np.mean([row[0] for row in searches("skewed", 300, 40, rate)]) >= 0.9


@pytest.mark.parametrize("start", [None, 1.2, 0.31, 2.99, -5, math.nan])
@pytest.mark.parametrize("slope", [3.5, -3.5])
def test_the_crossing_is_found_whatever_the_guess_and_the_direction(start, slope):
    result = run(flips(placed("skewed", 1.234, slope), 1), 0.3, 3, 0.02, start=start)
    assert result.status == "found"
    assert result.ci_high - result.ci_low <= 0.04 + 1e-12
    assert result.value == pytest.approx(1.234, abs=0.04)
    assert result.trials < 5 * fewest_trials(3.5, 0.02)
    assert len(result.visited) <= 24
    assert all((x * 1000).denominator == 1 for x in result.visited)


def test_a_tighter_search_begins_with_the_looser_one():
    outcomes, loose, tight = flips(SKEWED, 2), [], []
    run(outcomes, 0.3, 3, 0.04, log=loose)
    run(outcomes, 0.3, 3, 0.01, log=tight)
    assert len(loose) < len(tight) and tight[: len(loose)] == loose


def test_the_last_bits_of_the_arithmetic_steer_nothing(monkeypatch):
    def results():
        names = ["logistic", "step from 0 to 1", "step from 0.2 to 0.8"]
        return [run(flips(placed(name, 1.5, 4), seed), 0, 3, 0.03) for name in names for seed in range(8)]

    def noisy(*arguments):
        knots, chances = exact(*arguments)
        return knots, chances * (1 + 1e-13 * rng.standard_normal(chances.shape))

    before, exact, rng = results(), crossing_module.distribution, np.random.default_rng(0)
    monkeypatch.setattr(crossing_module, "distribution", noisy)
    assert results() == before


@pytest.mark.parametrize(
    ("chance", "status"),
    [
        (lambda x: 0.0, "always below"),
        (lambda x: 0.3, "always below"),
        (lambda x: 1.0, "always above"),
        (placed("skewed", 3.5, 2), "always below"),
        (placed("skewed", 3.5, -2), "always above"),
        (lambda x: float(1 < x < 2), "not monotone"),
        (lambda x: float(not 1 < x < 2), "not monotone"),
    ],
)
def test_no_single_crossing_is_reported_cheaply_and_without_a_number(chance, status):
    for seed in range(5):
        result = run(flips(chance, seed), 0.3, 3, 0.02)
        assert (result.status, math.isnan(result.value)) == (status, True)
        assert result.trials < 500


def test_a_crossing_on_an_end_of_the_range_is_not_bracketed():
    result = run(flips(placed("logistic", 3, 3), 0), 0.3, 3, 0.02)
    assert result.status == "not bracketed" and math.isnan(result.ci_high)
    assert 2.9 < result.ci_low <= 3 and result.trials < 5000


def test_a_spent_budget_keeps_a_true_interval():
    result = run(flips(SKEWED, 3), 0.3, 3, 0.001, most=300)
    assert (result.status, result.trials) == ("budget spent", 300)
    assert covers(result, 1.234) and result.ci_high - result.ci_low < 0.15


def test_undecided_trials_widen_the_interval_or_are_reported():
    few = [run(flips(SKEWED, seed, lambda x: 0.02), 0.3, 3, 0.03) for seed in range(20)]
    assert all(each.status == "found" and each.undecided for each in few)
    assert sum(covers(each, 1.234) for each in few) >= 18
    many = run(flips(SKEWED, 4, lambda x: 0.8 * (1.1 < x < 1.5)), 0.3, 3, 0.03)
    assert many.status == "undecided" and covers(many, 1.234) and many.ci_high > 1.45 and many.trials < 2000
    beyond = run(flips(SKEWED, 4, lambda x: x > 1.2), 0.3, 3, 0.03)
    assert beyond.status == "undecided" and math.isnan(beyond.value) and 1 < beyond.ci_low < 1.234
    every = run(flips(SKEWED, 4, lambda x: 1), 0.3, 3, 0.03)
    assert every.status == "undecided" and every.undecided == every.trials < 100


@pytest.mark.parametrize(("centre", "slope"), [(17.4, 0.4), (17.5, 0.1), (17, 0.2), (431.3, -0.01)])
def test_whole_numbers_enclose_the_crossing(centre, slope):
    within = 10 if centre > 100 else 0.5
    results = [
        run(flips(placed("logistic", centre, slope), seed), 2, 1000, within, whole=True) for seed in range(10)
    ]
    assert sum(covers(each, centre) for each in results) >= 9
    for each in results:
        assert each.status == "found" and each.trials < 5000
        assert all(x == int(x) for x in (*each.visited, each.ci_low, each.ci_high))


@pytest.mark.parametrize("centre", [12.5, 12.25, 12.8])
def test_a_plateau_is_one_cell_and_the_jump_is_the_crossing(centre):
    def size(x):
        return math.floor(10 * x)

    for seed in range(5):
        result = run(flips(lambda x: logistic(2 * (size(x) - centre)), seed), 0.3, 3, 0.002, canonical=size)
        assert result.status == "found" and covers(result, 1.3) and result.trials < 3000
        assert len({size(x) for x in result.visited}) == len(result.visited)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from([(0, 1), (-3, 4), (1, 2), (10, 10**9), (1e-9, 2e-9), (1e6, 1e6 + 1)]),
    st.lists(st.sampled_from([0, 0.1, 0.5, 0.9, 1]), min_size=1, max_size=4),
    st.sampled_from([0, 0, 0.1, 1]),
    st.sampled_from([0.5, 0.5, 0.01, 0.75]),
    st.sampled_from([1e-20, 0.01, 5]),
    st.sampled_from([1, 5, 60, 700]),
    st.sampled_from(["any", "whole", "plateaus"]),
)
def test_any_search_ends_within_its_range_and_its_budget(ends, levels, undecided, rate, within, most, kind):
    (low, high), log = ends, []

    def piece(x):
        return min(int((float(x) - low) / (high - low) * len(levels)), len(levels) - 1)

    options = {"whole": kind == "whole" and high >= 1, "canonical": piece if kind == "plateaus" else None}
    outcomes = flips(lambda x: levels[piece(x)], 0, lambda x: undecided)
    result = run(outcomes, low, high, within * (high - low), most, rate, log, **options)
    assert result.status in STATUSES
    assert result.trials == sum(result.visited.values()) <= most
    assert result.visited == {x: trials for request in log for x, trials in request}
    assert all(Fraction(str(low)) <= x <= Fraction(str(high)) for x in result.visited)
    assert not result.ci_low > result.value and not result.value > result.ci_high
    assert math.isfinite(result.value + result.ci_low + result.ci_high) or result.status != "found"


@pytest.mark.parametrize(("points", "trials"), [(11, 20), (41, 5), (21, 5000), (2000, 1)])
def test_a_sweep_covers_its_crossing(points, trials):
    """Not of a slope with jumps: between two fixed points, no count can tell it from a smooth one."""
    rng, x, covered = np.random.default_rng(0), np.linspace(0.3, 2, points), []
    for name in [*SMOOTH, *(name for name in STEPS if name.startswith("step"))] * 15:
        centre = rng.uniform(0.8, 1.5)
        chances = list(map(placed(name, centre, rng.choice([-3.5, 3.5])), x))
        result = crossing(x, rng.binomial(trials, chances), trials)
        covered.append(not (result.ci_low > centre or result.ci_high < centre))
        assert result.status == "found" or name not in ("logistic", "skewed", "step from 0 to 1")
    assert np.mean(covered) >= 0.93


def test_a_sweep_says_what_it_cannot_tell():
    step = crossing([1, 2, 3, 4], [0, 0, 50, 50], 50)
    assert (step.ci_low, step.value, step.ci_high) == (2, 2.5, 3)
    assert crossing([1, 2, 3], [48, 50, 50], 50).status == "always above"
    assert crossing([1, 2, 3], [0, 3, 26], 50).status == "not bracketed"
    assert crossing([1], [3], 10).status == crossing([], [], []).status == "not bracketed"
    twice = crossing([1, 2, 3, 4, 5], [0, 0, 50, 0, 50], 50)
    assert (twice.status, twice.ci_low, twice.ci_high) == ("not monotone", 2, 5)
    hidden = crossing([1, 2, 3, 4], [0, 0, 0, 50], 50, undecided=[0, 50, 50, 0])
    assert (hidden.status, hidden.ci_low, hidden.ci_high) == ("undecided", 1, 4)
    assert crossing([3, 1, 2, 2], [19, 1, 4, 5], [20, 20, 10, 10]) == crossing([1, 2, 3], [1, 9, 19], 20)
    with pytest.raises(InputError):
        crossing([1, 2], [3, 11], 10)
