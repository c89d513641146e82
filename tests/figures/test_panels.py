"""What is drawn is the table's numbers, and the theory's."""

import matplotlib
import numpy as np
import pandas as pd
import pytest
from figures.drawn import points, run, sheets
from figures.shapes import BLOCKS, CELL, CSBM, PDS, SHAPES, own
from matplotlib.figure import Figure
from scipy import stats

import planted
from planted import figures, theory
from planted.errors import InputError
from planted.figures.drawing import looks

GRID = (
    "model: pds\ntrials: 12\nestimators: [spectral-one, degree]\nmetrics: [overlap]\n"
    "parameters: {n: 300, rho: 0.25, a: {from: 0, to: 40, steps: 6}, b: [0, 5, 10, 15]}"
)


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    return run(tmp_path_factory.mktemp("grid"), GRID)


def with_undecided(rows):
    """As if the last successes of each row had been left undecided."""
    return rows.assign(undecided=rows.successes // 2, successes=rows.successes - rows.successes // 2).eval(
        "success_rate = successes / trials"
    )


def bars(ax):
    return np.array(ax.collections[0].get_segments())[:, :, 1]


def test_cells_have_their_rates_and_both_ways_of_counting(grid, ax):
    rows = with_undecided(grid.summary.query("estimator == 'degree'"))
    assert figures.diagram(rows.sample(frac=1, random_state=0), "a", "b", ax=ax) is ax
    mesh, halves = ax.collections
    assert np.array_equal(mesh.get_array(), rows.pivot(index="b", columns="a", values="success_rate"))
    split = rows.query("undecided > 0")
    assert len(split) > 2
    assert np.allclose(halves.get_facecolor(), looks.RATE((split.successes + split.undecided) / split.trials))
    for path, a, b in zip(halves.get_paths(), split.a, split.b, strict=True):
        assert path.get_extents().contains(a, b)


def test_both_lines_are_the_theorys_and_not_the_cells(grid, ax):
    figures.diagram(grid.summary.query("estimator == 'degree'"), "a", "b", ax=ax)
    assert {line.get_gid() for line in ax.lines} - {None} == {"threshold", "prediction 0.5"}
    threshold, predicted = points(ax, "threshold"), points(ax, "prediction 0.5")
    threshold = threshold[threshold.min(axis=1) > 1]  # f has an infinite slope at the edges
    assert min(len(threshold), len(predicted)) > 40
    assert [0.25 * theory.f(a, b) for a, b in threshold] == pytest.approx(np.ones(len(threshold)), abs=2e-3)
    chances = [
        theory.predicted_success(planted.PDS(300, 0.25, a, b)) for a, b in predicted if min(a, b) > 0.2
    ]
    assert chances == pytest.approx(np.full(len(chances), 0.5), abs=0.01)


@pytest.mark.parametrize("written", ["as a formula", "as a list of grids"])
def test_the_classical_threshold_with_tied_parameters(tmp_path, written):
    grids = "".join(f"\n- {{n: 300, rho: 0.5, a1: {a}, a2: {a}, b: [1, 3, 5]}}" for a in (5, 12, 20))
    grids = " {n: 300, rho: 0.5, a1: [5, 12, 20], a2: a1, b: [1, 3, 5]}" if "formula" in written else grids
    (sheet,) = sheets(run(tmp_path, f"model: sbm\ntrials: 1\nestimators: [genie]\nparameters:{grids}"))
    a, b = points(sheet.panels[0].ax, "threshold").T
    assert len(a) > 30 and np.sqrt(a) - np.sqrt(b) == pytest.approx(np.full(len(a), np.sqrt(2)), abs=1e-3)


def test_both_thresholds_cross_a_curve(tmp_path):
    summary = run(tmp_path, CSBM + f"estimators: [genie]\nparameters: {{{BLOCKS}, t: [3, 8, 20]}}").summary
    for x, unit in (("t", 1), ("signal", 9.472136)):
        ax = figures.curves(summary, x, ax=Figure().subplots())
        assert points(ax, "threshold")[0, 0] * unit == pytest.approx(9.472136, rel=1e-4)
        assert points(ax, "one-matrix")[0, 0] * unit == pytest.approx(11.978220, rel=1e-4)


def test_lines_follow_the_studys_formulas(tmp_path, ax):
    figures.curves(run(tmp_path, SHAPES["towards the uncensored"][0]), "t", ax=ax)
    t = points(ax, "threshold")[0, 0]
    assert 0.25 * t * theory.delta_plus(10 / t, 1 / t) == pytest.approx(1, abs=1e-4)
    t, chance = points(ax, "prediction")[17]
    assert chance == pytest.approx(theory.predicted_success(planted.CPDS(200, 0.25, t, 10 / t, 1 / t)))


def test_only_the_lines_that_apply_are_drawn(tmp_path):
    text = "model: sbm\ntrials: 2\nestimators: [genie]\nmetrics: [overlap]\nvariables: {c: [3, 8, 40]}\n"
    text += "parameters: {n: 300, rho: 1/2, a1: c/log(n), a2: a1, b: 2/log(n)}"
    exact, weak = (sheet.panels[0].ax for sheet in sheets(run(tmp_path, text)))
    assert {line.get_gid() for line in exact.lines} - {None} == {"threshold", "prediction"}
    assert {line.get_gid() for line in weak.lines} - {None} == {"kesten-stigum"}
    c = points(weak, "kesten-stigum")[0, 0]
    assert (c - 2) ** 2 == pytest.approx(2 * (c + 2), rel=0.03)


def test_a_cliques_lines_are_those_of_small_sets(tmp_path):
    text = "model: cpds\ntrials: 1\nestimators: [degree]\n"
    (sheet,) = sheets(
        run(tmp_path, text + "parameters: {n: 400, K: [6, 12, 24, 36], alpha: 1, p: 1, q: 1/2}")
    )
    ax = sheet.panels[0].ax
    assert not len(points(ax, "threshold"))
    assert points(ax, "eigenvector")[0, 0] == pytest.approx(400**0.5, abs=1.1)
    assert points(ax, "message-passing")[0, 0] == pytest.approx((400 / np.e) ** 0.5, abs=1.1)
    assert np.log2(400) < points(ax, "first-moment")[0, 0] < 2.2 * np.log2(400)


def test_the_other_overlays_are_drawn_only_when_asked_for(grid, ax):
    rows = grid.summary.query("estimator == 'spectral-one'").copy()
    rows["predicted_spectral"] = rows.predicted.where(rows.a != 40, 0)
    figures.diagram(rows, "a", "b", ax=ax, overlays=["noise", "contour"])
    assert {line.get_gid() for line in ax.lines} - {None} == {"noise", "contour"}
    assert points(ax, "noise").tolist() == [[40, b] for b in (0, 5, 10, 15)]
    ax = figures.curves(rows.query("b == 5"), "a", ax=Figure().subplots(), overlays=["forecast"])
    assert np.array_equal(points(ax, "forecast"), rows.query("b == 5")[["a", "predicted_spectral"]].dropna())


@pytest.mark.parametrize(
    "columns",
    [
        ("success_rate", "ci_low", "ci_high"),
        *((x, f"{x}_low", f"{x}_high") for x in ("overlap", "mean_errors")),
    ],
)
def test_curves_have_the_tables_values_and_intervals(grid, ax, columns):
    rows = grid.summary.query("b == 5 and estimator == 'degree'")
    figures.curves(rows, "a", ax=ax, show=columns[0])
    assert np.array_equal(points(ax, label="degree"), rows[["a", columns[0]]])
    assert np.allclose(bars(ax), rows[list(columns[1:])])


def test_rare_failures_keep_their_digits(grid, ax):
    rows = grid.summary.query("b == 5 and a > 20 and estimator == 'degree'")
    rows = rows.assign(trials=10**7, successes=[10**7 - 500, 10**7 - 3, 10**7], undecided=0)
    figures.failures(rows, "a", ax=ax)
    assert ax.get_yscale() == "log" and points(ax, label="degree").tolist() == [[24, 5e-5], [32, 3e-7]]
    exact = stats.binomtest(3, 10**7).proportion_ci()
    assert ax.collections[0].get_segments()[1][:, 1] == pytest.approx([exact.low, exact.high], rel=1e-4)
    assert points(ax, "none")[0] == pytest.approx([40, 1 - 0.025**1e-7], rel=1e-4)
    assert points(ax, "prediction")[-1, 1] == pytest.approx(planted.PDS(300, 0.25, 40, 5).predicted_failure())


def test_a_difference_is_first_less_second(grid, ax):
    figures.difference(grid.trials.query("b == 5"), "spectral-one", "degree", "a", ax=ax)
    rates = grid.summary.query("b == 5").pivot(index="a", columns="estimator", values="success_rate")
    drawn = points(ax, label="spectral-one − degree")[:, 1]
    assert (
        drawn == pytest.approx((rates["spectral-one"] - rates["degree"]).to_numpy(), abs=1e-5)
        and drawn.max() > 0.1
    )


def test_scaling_and_curves_print_one_half_point(tmp_path):
    text = "model: pds\ntrials: 60\nestimators: [genie]\nfigures: [{kind: scaling}, {kind: curves}]\n"
    results = run(
        tmp_path,
        text + "parameters: {n: [200, 400], rho: 0.25, b: 2, signal: {from: 0.3, to: 0.9, steps: 7}}",
    )
    scaling, curves = sheets(results)
    assert scaling.table.equals(curves.table)
    ax = figures.scaling(results.summary, ax=Figure().subplots())
    predicted = points(ax, "prediction 0.5")
    assert predicted[:, 0].max() == pytest.approx(1e12)
    for n, signal in predicted[::12]:
        direct = theory.half_success_signal(lambda a, n=n: planted.PDS(round(n), rho=0.25, a=a, b=2), 5, 25)
        assert signal == pytest.approx(direct, abs=0.005)
    for row in scaling.data.itertuples():
        assert row.ci_low < np.interp(row.n, *predicted[np.argsort(predicted[:, 0])].T) < row.ci_high


def test_scaling_says_so_where_every_signal_is_above_the_half_point(tmp_path):
    text = "model: pds\ntrials: 30\nestimators: [genie]\nfigures: [{kind: scaling}]\n"
    (sheet,) = sheets(
        run(tmp_path, text + "parameters: {n: [200, 400], rho: 0.25, b: 2, signal: [0.9, 1.05, 1.2]}")
    )
    assert points(sheet.panels[0].ax, "always above").tolist() == [[200, 0.9], [400, 0.9]]
    assert "no crossing: rate always above 50%" in sheet.labels() and "always above 50%" in sheet.result


def test_each_label_has_one_look_throughout_a_study(tmp_path):
    text = own("first", "second").replace("[", "[mle, spectral-one, ") + CELL
    text += "figures: [{kind: curves}, {kind: time}, {kind: errors}, {kind: curves, estimators: [second]}]"
    seen = {
        (label, line.get_color(), line.get_marker())
        for sheet in sheets(run(tmp_path, text))
        for label, line in sheet.labels().items()
        if label in ("mle", "spectral-one", "first", "second")
    }
    assert [len(set(each)) for each in zip(*seen, strict=True)] == [4, 4, 4] and len(seen) == 4


def test_a_verdict_is_timed_only_when_asked_and_named_for_what_it_is(tmp_path):
    results = run(tmp_path, PDS + CELL + "figures: [{kind: time}, {kind: time, estimators: [mle]}]")
    default, asked = sheets(results)
    assert list(default.labels()) == ["spectral-one"]
    assert list(asked.labels()) == ["mle (verdict, knows the truth)"]
    medians = results.trials.query("estimator == 'spectral-one'").groupby("a").seconds.median()
    assert points(default.panels[0].ax, label="spectral-one")[:, 1] == pytest.approx(medians.to_numpy())


def test_an_option_named_method_gives_two_series(tmp_path):
    results = run(tmp_path, own("first, method: [x, y]") + CELL)
    for lines in (
        sheets(results)[0].panels[0].ax,
        figures.curves(results.summary, "a", ax=Figure().subplots()),
    ):
        assert [len(points(lines, label=f"first, method\xa0=\xa0{x}")) for x in "xy"] == [3, 3]


def test_grids_that_differ_in_side_give_two_series(tmp_path, ax):
    results = run(tmp_path, SHAPES["two sides"][0])
    (sheet,) = sheets(results)
    assert [panel.ax.get_title() for panel in sheet.panels] == ["side = above", "side = below"]
    figures.curves(results.summary.query("estimator == 'mle'"), "signal", ax=ax, results=results)
    assert [
        len(line.get_xdata()) for line in ax.lines if line.get_marker() == "D" and line.get_ls() == "-"
    ] == [4, 4]


def test_what_simulate_gives_can_be_drawn(ax):
    trials = pd.concat(planted.simulate(planted.PDS(200, 0.25, a, 2), "genie", trials=5) for a in (3, 30))
    assert points(figures.curves(planted.summarise(trials), "a", ax=ax), label="genie (oracle)").tolist() == [
        [3, 0],
        [30, 1],
    ]
    assert 0.25 * theory.f(points(ax, "threshold")[0, 0], 2) == pytest.approx(1, abs=1e-4)


def test_rates_as_latex(grid):
    rows = grid.summary.query("b == 5 and a in (0, 40)")
    lines = figures.latex(rows, names={"degree": "by_degree & 5%"}).splitlines()
    assert lines[3] == r"a & signal & spectral-one & by\_degree \& 5\% \\"
    assert lines[6].startswith("40 & ") and lines[6].endswith(
        r"& 1.00 (0.74 to 1.00) & 1.00 (0.74 to 1.00) \\"
    )


def test_panels_follow_the_users_settings_and_leave_them_alone(grid):
    with matplotlib.rc_context({"lines.linewidth": 3, "axes.labelsize": 21}):
        before = dict(matplotlib.rcParams)
        ax = figures.curves(
            grid.summary.query("b == 5"), "a", ax=Figure().subplots(), colours={"degree": "red"}, title=True
        )
        assert dict(matplotlib.rcParams) == before
    (line,) = (each for each in ax.lines if each.get_label() == "degree")
    assert (line.get_linewidth(), line.get_color(), ax.xaxis.label.get_size()) == (3, "red", 21)
    assert ax.get_title().startswith("pds: n\xa0=\xa0300")


def test_mistakes_are_named(grid, ax):
    summary = grid.summary
    for message, draw in {
        "select one estimator": lambda: figures.diagram(summary, "a", "b", ax=ax),
        "no column 'p'": lambda: figures.curves(summary, "p", ax=ax),
        "would mix the estimators": lambda: figures.curves(summary, "a", by="b", ax=ax),
        "no trials of 'sdp'": lambda: figures.difference(grid.trials, "degree", "sdp", "a", ax=ax),
        "fixed number of trials": lambda: figures.difference(
            grid.trials[:-1], "degree", "spectral-one", "a", ax=ax
        ),
        "did you mean colours": lambda: figures.curves(summary, "a", ax=ax, colors={}),
        "have no search": lambda: figures.boundary(grid, "a", "b", ax=ax),
        "under their own index": lambda: figures.curves(
            summary[5:].reset_index(drop=True), "a", ax=ax, results=grid
        ),
    }.items():
        with pytest.raises(InputError, match=message):
            draw()


def test_rates_can_be_read_in_greyscale():
    grey = looks.RATE(np.linspace(0, 1, 11))[:, :3] @ [0.299, 0.587, 0.114]
    assert np.diff(grey).min() > 0.04
