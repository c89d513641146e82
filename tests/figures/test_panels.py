"""Panels on the user's own axes: what is drawn is the table's numbers, and the theory's."""

import matplotlib
import numpy as np
import pytest
from figures.made_up import HALF, tables
from figures.shapes import CSBM, PDS, SHAPES
from matplotlib.figure import Figure

import planted
from planted import figures, theory
from planted.errors import InputError
from planted.figures import diagrams, style

GRID = (
    PDS + "parameters: {n: 1000, rho: 0.25, a: {from: 0, to: 40, steps: 11}, b: {from: 0, to: 30, steps: 7}}"
)


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    return planted.load(tables(tmp_path_factory.mktemp("grid"), GRID)[1])


def summary_of(tmp_path, text):
    return planted.load(tables(tmp_path, text)[1]).summary


def line(ax, label):
    (found,) = (each for each in ax.lines if each.get_label().startswith(label))
    points = found.get_xydata()
    return points[np.isfinite(points).all(axis=1)]


def test_cells_have_their_rates_and_both_ends_of_the_bracket(grid, ax):
    rows = grid.summary.query("estimator == 'mle'")
    size = matplotlib.rcParams["font.size"]
    assert figures.diagram(rows.sample(frac=1, random_state=0), "a", "b", ax=ax) is ax
    assert matplotlib.rcParams["font.size"] == size
    mesh, halves = ax.collections
    assert np.array_equal(mesh.get_array(), rows.pivot(index="b", columns="a", values="success_rate"))
    split = rows.query("undecided > 0")
    assert len(split) > 2
    assert np.allclose(halves.get_facecolor(), style.RATE((split.successes + split.undecided) / split.trials))
    for path, a, b in zip(halves.get_paths(), split.a, split.b, strict=True):
        assert path.get_extents().contains(a, b)


def test_the_threshold_is_the_theorys_and_not_the_grids(grid, ax):
    points = line(figures.regions(grid.summary, "a", "b", ax=ax), "threshold")
    inside = points[points.min(axis=1) > 1]  # f has an infinite slope at the edges
    assert len(inside) > 100
    assert [0.25 * theory.f(a, b) for a, b in inside] == pytest.approx(np.ones(len(inside)), abs=2e-3)


def test_the_classical_threshold_with_tied_parameters(tmp_path, ax):
    grids = "".join(f"- {{n: 300, rho: 0.5, a1: {a}, a2: {a}, b: [1, 3, 5]}}\n" for a in (5, 12, 20))
    summary = summary_of(tmp_path, f"model: sbm\ntrials: 5\nestimators: [degree]\nparameters:\n{grids}")
    a, b = line(figures.diagram(summary, "a1", "b", ax=ax), "threshold").T
    assert np.sqrt(a) - np.sqrt(b) == pytest.approx(np.full(len(a), np.sqrt(2)), abs=1e-3)


@pytest.mark.parametrize(("x", "unit"), [("t", 1), ("signal", 9.472136)])
def test_both_thresholds_cross_a_curve(tmp_path, ax, x, unit):
    text = "estimators: [genie]\nparameters: {n: 1000, rho: 0.5, p1: 0.9, p2: 0.1, q: 0.5, t: [3, 8, 20]}"
    figures.curves(summary_of(tmp_path, CSBM + text), x, ax=ax)
    assert line(ax, "threshold")[0, 0] * unit == pytest.approx(9.472136, rel=1e-4)
    assert line(ax, "one matrix")[0, 0] * unit == pytest.approx(11.978220, rel=1e-4)


def test_the_threshold_along_a_power_law(tmp_path, ax):
    t = line(figures.curves(summary_of(tmp_path, SHAPES["towards the uncensored"][0]), "t", ax=ax), "thresh")[
        0, 0
    ]
    assert 0.25 * t * theory.delta_plus(10 / t, 1 / t) == pytest.approx(1, abs=1e-3)


def test_noise_is_marked_where_a_plan_is_predicted_to_trail(grid, ax):
    rows = grid.summary.query("estimator == 'spectral-one'").copy()
    rows.loc[rows.a == 0, "predicted_spectral"] = 0
    figures.diagram(rows, "a", "b", ax=ax)
    (marks,) = (each for each in ax.lines if each.get_marker() == "D" and len(each.get_xdata()))
    assert marks.get_xydata().tolist() == [[0, b] for b in range(5, 31, 5)]
    assert diagrams.NOISE in ax.get_legend_handles_labels()[1]


def test_curves_have_the_tables_intervals(grid, ax):
    rows = grid.summary.query("b == 5 and estimator == 'mle'")
    ((points, _, (bars,)),) = figures.curves(rows, "a", ax=ax).containers
    assert np.array_equal(points.get_xydata(), rows[["a", "success_rate"]])
    assert np.allclose(np.array(bars.get_segments())[:, :, 1], rows[["ci_low", "ci_high"]])


def test_a_difference_is_first_less_second(tmp_path, ax):
    text = SHAPES["one sweep"][0].replace("mle", "degree").replace("trials: 20", "trials: 200")
    results = planted.load(tables(tmp_path, text, halves={"degree": 0.9})[1])
    ((points, _, _),) = figures.difference(results.trials, "spectral-one", "degree", "a", ax=ax).containers
    rates = results.summary.pivot(index="a", columns="estimator", values="success_rate")
    assert points.get_ydata() == pytest.approx((rates["spectral-one"] - rates["degree"]).to_numpy())
    assert points.get_ydata().max() > 0.1


def test_scaling_finds_the_half_point_and_predicts_far_beyond(tmp_path, ax):
    text = "model: pds\ntrials: 400\nestimators: [genie]\n"
    text += "parameters: {n: [500, 2000], rho: 0.25, b: 2, signal: {from: 0.45, to: 1, steps: 12}}"
    ((points, _, _),) = figures.scaling(summary_of(tmp_path, text), ax=ax).containers
    assert points.get_ydata() == pytest.approx([HALF, HALF], abs=0.015)
    predicted = dict(line(ax, "predicted"))
    for n in (2000, 10**9):
        direct = theory.half_success_signal(lambda a, n=n: planted.PDS(n, rho=0.25, a=a, b=2), 5, 25)
        assert predicted[n] == pytest.approx(direct, abs=0.005)


def test_mistakes_are_named(grid, ax):
    with pytest.raises(InputError, match="select one estimator"):
        figures.diagram(grid.summary, "a", "b", ax=ax)
    with pytest.raises(InputError, match="no column 'p'"):
        figures.curves(grid.summary, "p", ax=ax)
    with pytest.raises(InputError, match="would mix the estimators"):
        figures.curves(grid.summary, "a", by="b", ax=ax)
    with pytest.raises(InputError, match="no trials of 'sdp'"):
        figures.difference(grid.trials, "mle", "sdp", "a", ax=ax)
    with pytest.raises(InputError, match="fixed number of trials"):
        figures.difference(grid.trials.iloc[:-1], "mle", "spectral-one", "a", ax=ax)


def test_rates_can_be_read_in_greyscale():
    grey = style.RATE(np.linspace(0, 1, 11))[:, :3] @ [0.299, 0.587, 0.114]
    assert np.diff(grey).min() > 0.04
