"""Boundaries are drawn where the searches found them, on any axes, and failures to find one are shown."""

from dataclasses import replace

import numpy as np
import pytest
from figures.drawn import points, run, sheets
from figures.shapes import SHAPES
from matplotlib.figure import Figure

import planted
from planted import figures, theory
from planted.trials.crossing import STATUSES

FIND = "signal: {find: 1/2, from: 0.2, to: 1.2, within: 0.1}"
PLANE = f"""\
model: pds
trials: 300
estimators: [genie]
parameters:
  - {{n: [300, 600], rho: 1/4, b: [6, 8, 12], {FIND}}}
  - {{n: [300, 600], rho: 1/4, b: [6, 8, 12], {FIND}, solve: {{for: a, side: below}}}}
figures: [{{kind: boundary, x: a, y: b}}, {{kind: boundary}}]
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run(tmp_path_factory.mktemp("plane"), PLANE)


@pytest.fixture(scope="module")
def drawn(results):
    return sheets(results)


def signals(places):
    return [0.25 * theory.f(a, b) for a, b in places]


def test_each_side_is_a_branch_with_its_band(results, drawn):
    ((ax,), found) = [panel.ax for panel in drawn[0].panels], results.boundary.sort_values(["n", "side", "b"])
    branches = [line.get_xydata() for line in ax.lines if len(line.get_xdata()) == 3 and line.get_ls() == "-"]
    assert [set(np.sign(each[:, 0] - each[:, 1])) for each in branches] == [{1}, {-1}, {1}, {-1}]
    assert signals(np.vstack(branches)) == pytest.approx(found.signal.tolist())
    bands = [patch.get_xy() for patch in ax.patches]
    assert signals(np.vstack([each[:3] for each in bands])) == pytest.approx(found.ci_low.tolist())
    assert signals(np.vstack([each[5:2:-1] for each in bands])) == pytest.approx(found.ci_high.tolist())


def test_one_analytic_curve_a_side_and_a_prediction_for_each_n(drawn):
    ax = drawn[0].panels[0].ax
    assert [line.get_color() for line in ax.lines if line.get_gid() == "threshold"] == ["black"] * 2
    assert signals(points(ax, "threshold")) == pytest.approx(np.ones(len(points(ax, "threshold"))), abs=1e-3)
    colours = {drawn[0].labels()[f"n\xa0=\xa0{n}"].get_color(): n for n in (300, 600)}
    predicted = [line for line in ax.lines if line.get_gid() == "prediction 0.5"]
    assert len(predicted) == 4
    for line in predicted:
        models = [planted.PDS(colours[line.get_color()], 0.25, a, b) for a, b in line.get_xydata()]
        assert len(models) > 40 and max(abs(model.prediction() - 0.5) for model in models) < 0.003


def test_against_the_signal_the_sides_have_panels_of_their_own(drawn):
    assert [panel.ax.get_title() for panel in drawn[1].panels] == [
        "side = above",
        "side = below",
    ]


def test_the_data_and_the_table_have_the_intervals(results, drawn):
    data = drawn[0].data.sort_index()
    assert data.signal.equals(results.boundary.signal)
    assert data.a.tolist() == pytest.approx(results.boundary.a.tolist(), rel=1e-5)
    assert ((data.a_low < data.a) & (data.a < data.a_high)).all()
    row = data.iloc[0]
    assert f"{row.signal:.2f} ({row.ci_low:.2f} to {row.ci_high:.2f})" == drawn[0].table.iloc[0, -1]
    assert drawn[0].table.iloc[0, -1] in figures.latex(results.boundary, results=results)


@pytest.mark.parametrize("status", [status for status in STATUSES if status != "found"])
def test_a_search_that_did_not_find_is_shown_as_what_it_is(results, status):
    table = results.boundary.copy()
    wide = status in ("budget spent", "undecided")
    table.loc[1, "status"] = status
    table.loc[1, [] if wide else ["a", "signal", "ci_low", "ci_high"]] = np.nan
    rows = table.query("n == 300 and side == 'above'")
    changed = replace(results, boundary=table)
    ax = figures.boundary(rows, "b", "signal", ax=Figure().subplots(), results=changed, overlays=[])
    assert any(status in label for label in ax.get_legend_handles_labels()[1])
    assert len(points(ax, label="genie (oracle)")) == (3 if wide else 2)
    assert len(ax.patches) == wide, "a band runs only between crossings"
    if not wide:
        place = {"always above": 0.2, "always below": 1.2}.get(status, 0.7)
        assert points(ax, status).tolist() == [[8, pytest.approx(place)]]


def test_the_table_alone_draws_the_same(results, drawn):
    alone = figures.boundary(results.boundary, "a", "b", by="n", ax=Figure().subplots())
    whole = drawn[0].panels[0].ax
    for first, second in zip(alone.patches, whole.patches, strict=True):
        assert first.get_xy() == pytest.approx(second.get_xy())
    assert signals(points(alone, "threshold")) == pytest.approx(
        [1] * len(points(alone, "threshold")), abs=1e-3
    )
    assert min(len(points(alone, gid)) for gid in ("threshold", "prediction 0.5")) > 80
    assert figures.latex(results.boundary) == figures.latex(results.boundary, results=results)


def test_searches_steered_by_variables_share_the_plane_and_report_the_signal(tmp_path):
    text = "model: cpds\ntrials: 200\nestimators: [genie]\nfigures: [{kind: boundary, x: p, y: q}]\n"
    text += "variables: {m: [0.3, 0.5, 0.7], d: {find: 1/2, from: 0, to: 1, within: 0.05}}\nparameters:\n"
    text += "- {n: [200, 300], rho: 1/2, t: 20, p: m + d*(1 - m), q: m - d*m}\n"
    results = run(tmp_path, text + "- {n: [200, 300], rho: 1/2, t: 20, p: m - d*m, q: m + d*(1 - m)}")
    (sheet,) = sheets(results)
    (panel,) = sheet.panels
    assert [line.get_color() for line in panel.ax.lines if line.get_gid() == "threshold"] == ["black"] * 2
    margins = [10 * theory.delta_plus(p, q) for p, q in points(panel.ax, "threshold")]
    assert margins == pytest.approx([1] * len(margins), abs=1e-3)
    assert sheet.table_title == "The signal of 50% success"
    assert sheet.data.sort_index().signal.tolist() == pytest.approx(
        results.boundary.signal.tolist(), rel=1e-4
    )
    with pytest.raises(planted.InputError, match="pass results="):
        figures.boundary(results.boundary.query("p > q"), "p", "q", by="n", ax=Figure().subplots())


def test_each_branch_draws_the_theory_on_its_own_side_alone(tmp_path):
    text = SHAPES["searches on both parameters"][0].replace("[0, 1, 2]", "[0, 4, 9]")
    (sheet,) = sheets(run(tmp_path, text))
    lines = [line.get_xydata() for line in sheet.panels[0].ax.lines if line.get_gid() == "threshold"]
    assert sorted(np.unique(np.sign(np.diff(xy[np.isfinite(xy[:, 0])]))).tolist() for xy in lines) == [
        [-1],
        [1],
    ]
