import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from planted.scheduling.settings import WORKFLOW
from planted.study.document import load_document
from planted.study.reader import resolve_stopping
from planted.study.resolved import Stopping
from planted.study.schema import StudyFile, validate
from planted.trials.series import FAILURE, ROW, SUCCESS, UNDECIDED, Series
from planted.trials.stopping import failure_looks, interval, schedule, trials_needed

FILES = [*WORKFLOW.glob("config/studies/**/*.yaml"), WORKFLOW / "src/planted/cli/starter.yaml"]
RULES = {resolve_stopping(validate(StudyFile, load_document(path)[0]).trials) for path in FILES}
SHIPPED = [Stopping(100), *sorted((rule for rule in RULES if rule.half_width), key=repr)]


def series_of(outcomes):
    rows = np.zeros(len(outcomes), ROW)
    rows["outcome"] = outcomes
    return Series(rows)


def width(count, trials):
    low, high = stats.binomtest(count, trials).proportion_ci()
    return high - low


@pytest.mark.parametrize(("successes", "trials"), [(0, 1), (1, 1), (0, 20), (7, 20), (20, 20), (333, 1000)])
def test_the_interval_is_clopper_pearson(successes, trials):
    assert interval(successes, trials) == pytest.approx(stats.binomtest(successes, trials).proportion_ci())


@given(st.integers(0, 999), st.sampled_from([0.1, 0.15, 0.3]), st.integers(1, 130))
def test_the_rule_stops_at_the_first_batch_with_both_intervals_narrow(seed, half_width, most):
    rng = np.random.default_rng(seed)
    outcomes = rng.choice([FAILURE, SUCCESS, UNDECIDED], 150, p=rng.dirichlet([0.4, 0.4, 0.1]))
    batch = math.ceil(1 / half_width)
    narrow = (
        n
        for n in range(batch, most, batch)
        if all(width(int((outcomes[:n] == end).sum()), n) <= 2 * half_width for end in (SUCCESS, FAILURE))
    )
    stop, rule = next(narrow, most), Stopping(most, half_width)
    assert trials_needed(series_of(outcomes), rule) == stop
    for known in (0, stop // 2, stop - 1):  # with trials missing it asks for more, and never for too many
        assert known < trials_needed(series_of(outcomes[:known]), rule) <= stop


def stops(rule):
    """Each (successes, trials) at which the rule can stop, and the log of the number of paths to it."""
    looks, limits = schedule(rule.max, rule.half_width) if rule.half_width else ([rule.max], [rule.max])
    paths, before, ends = np.ones(1, object), 0, []  # exact integers: they pass the range of floats
    for trials, limit in zip(looks, limits, strict=True):
        paths = np.convolve(
            paths, np.array([math.comb(trials - before, s) for s in range(trials - before + 1)], object)
        )
        counts = np.arange(trials + 1)
        stopping = np.minimum(counts, trials - counts) <= limit
        ends += [(s, trials, math.log(paths[s])) for s in counts[stopping & (paths > 0)]]
        paths, before = np.where(stopping, 0, paths), trials
    return map(np.array, zip(*ends, strict=True))


@pytest.mark.parametrize("rule", SHIPPED, ids=repr)
def test_the_exact_coverage_is_at_least_93_percent_at_every_rate(rule):
    successes, trials, paths = stops(rule)
    low, high = interval(successes, trials)
    # Coverage jumps at the ends of the intervals, and is least just beside one.
    edges = np.concatenate([low, high])
    rates = np.concatenate([edges - 1e-10, edges + 1e-10, np.linspace(0, 1, 501)])
    rates = rates[(rates > 0) & (rates < 1), None]
    chances = np.exp(paths + successes * np.log(rates) + (trials - successes) * np.log1p(-rates))
    assert chances.sum(axis=1) == pytest.approx(1)
    coverage = (chances * ((low <= rates) & (rates <= high))).sum(axis=1)
    print(f"least coverage {coverage.min():.4f}")
    assert coverage.min() >= 0.93


@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 130))
def test_the_failures_rule_stops_at_the_first_look_with_enough(seed, failures, most):
    rng = np.random.default_rng(seed)
    outcomes = rng.choice([FAILURE, SUCCESS, UNDECIDED], 150, p=rng.dirichlet([0.4, 2, 0.1]))
    enough = (n for n in failure_looks(failures, most) if (outcomes[:n] != SUCCESS).sum() >= failures)
    stop, rule = next(enough, most), Stopping(most, failures=failures)
    assert trials_needed(series_of(outcomes), rule) == stop
    assert (outcomes[: int((stop - 1) / 1.1)] != SUCCESS).sum() < failures
    for known in (0, stop // 2, stop - 1):
        assert known < trials_needed(series_of(outcomes[:known]), rule) <= stop


@pytest.mark.parametrize(("failures", "most"), [(1, 1000), (5, 200), (20, 10**4), (100, 10**6)])
def test_the_failures_rule_keeps_the_exact_coverage(failures, most):
    looks, counts = failure_looks(failures, most), np.arange(2 * failures + 60)
    rates = np.geomspace(0.3 / most, 0.99, 150)
    running, covered, stopped = np.outer(np.ones(rates.size), counts == 0), 0, 0
    for before, look in zip([0, *looks], looks, strict=False):
        batch = stats.binom.pmf(counts, look - before, rates[:, None])
        running = np.array([np.convolve(*pair)[: counts.size] for pair in zip(running, batch, strict=True)])
        ending = running * ((counts >= failures) | (look == most))
        low, high = interval(np.minimum(counts, look), look)
        covered += (ending * ((low <= rates[:, None]) & (rates[:, None] <= high))).sum(axis=1)
        running, stopped = running - ending, stopped + ending.sum(axis=1)
    assert stopped == pytest.approx(1)
    print(f"least coverage {covered.min():.4f}")
    assert covered.min() >= 0.945
