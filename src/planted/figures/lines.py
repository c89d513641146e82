"""Panels of curves: what was measured, against one parameter."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from planted.arrays import Floats
from planted.errors import InputError
from planted.figures import style
from planted.figures.table import PARAMETERS, groups, parameters, require, settings, shown_names, upper_rate
from planted.figures.thresholds import crossings, margins, thresholds

RATE_LABEL = "rate of exact recovery"
GENIE = "predicted for the genie, this n"
PLAN = "predicted for the spectral plan,\nwith its eigenvector noise"


def curves(summary: pd.DataFrame, x: str, by: str = "estimator", ax: Axes | None = None) -> Axes:
    """Success against `x`, with 95% intervals, the prediction and the thresholds: a curve for each `by`.

    Rows that do not lie along one path through the parameters are left as points.
    """
    require(summary, x, by, "success_rate")
    ax = style.axes(ax)
    for _, rows, look in series(summary, x, by):
        if rows[x].isna().all():  # x is an option that this estimator does not sweep
            for rate, low, high in rows[["success_rate", "ci_low", "ci_high"]].to_numpy():
                ax.axhline(rate, color=look["color"], linewidth=0.9, label=look["label"])
                ax.axhspan(low, high, color=look["color"], alpha=0.15, linewidth=0)
            continue
        draw_bracket(ax, rows[x].to_numpy(float), rows, look)
        _draw_prediction(ax, rows, x, "predicted_spectral", style.PLAN_CURVE | {"color": look["color"]})
        if by != "estimator":  # beside a plan's own prediction, the genie's is only a backdrop
            faint = "predicted_spectral" in rows and rows["predicted_spectral"].notna().any()
            genie = style.like(style.GENIE_CURVE, color=look["color"], alpha=0.35 if faint else 1)
            _draw_prediction(ax, rows, x, "predicted", genie)
    placed = summary.dropna(subset=x)
    if by == "estimator":
        cells = placed.drop_duplicates([x, *parameters(summary)])
        _draw_prediction(ax, cells, x, "predicted", style.GENIE_CURVE)
    for column, label, look in (
        ("predicted", GENIE, style.GENIE_CURVE),
        ("predicted_spectral", PLAN, style.PLAN_CURVE),
    ):
        if column in placed and placed[column].notna().any():
            ax.plot([], [], label=label, **look)
    ax.set(ylim=(-0.03, 1.03), ylabel=RATE_LABEL)
    return frame(ax, summary, x)


def errors(summary: pd.DataFrame, x: str, by: str = "estimator", ax: Axes | None = None) -> Axes:
    """Mean misclassified vertices against `x`. The axis is linear below one vertex in all the trials."""
    require(summary, x, by, "mean_errors")
    ax = style.axes(ax)
    for _, rows, look in series(summary.dropna(subset="mean_errors"), x, by):
        style.draw_points(ax, rows[x], rows["mean_errors"], None, look)
    least = 10 ** -np.ceil(np.log10(summary["trials"].max()))
    ax.set_yscale("symlog", linthresh=least, linscale=0.7)
    ax.yaxis.set_major_formatter(
        lambda y, _: f"{y:g}" if 1e-3 <= y <= 1e3 or y <= 0 else f"$10^{{{np.log10(y):.0f}}}$"
    )
    ax.minorticks_off()
    ax.set(ylim=(-least / 4, summary["n"].max()), ylabel="misclassified vertices")
    return frame(ax, summary, x)


def times(table: pd.DataFrame, x: str, ax: Axes) -> Axes:
    """The median `seconds` of a trial against `x`, with bars from `fast` to `slow`."""
    for _, rows, look in series(table, x, "estimator"):
        bars = [rows["seconds"] - rows["fast"], rows["slow"] - rows["seconds"]]
        style.draw_points(ax, rows[x], rows["seconds"], np.array(bars), look)
    ax.set(yscale="log", ylabel="seconds a trial")
    low, high = np.log10(ax.get_ylim())
    ax.set_ylim(10 ** np.floor(low), 10 ** np.ceil(high))
    ax.yaxis.set_minor_formatter("")
    style.set_axis(ax, "x", x, np.unique(table[x].dropna().to_numpy(float)))
    return ax


def points(summary: pd.DataFrame, ax: Axes) -> Axes:
    """The estimators of one cell side by side, for a study that sweeps nothing."""
    for place, (_, rows, look) in enumerate(series(summary, "n", "estimator")):
        draw_bracket(ax, np.array([float(place)]), rows, look)
    if pd.notna(predicted := summary["predicted"].iloc[0]):
        ax.axhline(predicted, label=GENIE, **style.GENIE_CURVE)
    ax.set(xlim=(-0.7, len(summary) - 0.3), xticks=[], ylim=(-0.03, 1.03), ylabel=RATE_LABEL)
    return ax


def series(table: pd.DataFrame, x: str, by: str) -> Iterator[tuple[str, pd.DataFrame, style.Style]]:
    """The name, the rows in order of x, and the look of each curve."""
    if by != "estimator" and "estimator" in table and table["estimator"].nunique() > 1:
        raise InputError(f"a curve for each {by} would mix the estimators: select one first")
    keys = shown_names(table) if by == "estimator" else table[by]
    values = list(keys.unique()) if by == "estimator" else sorted(keys.unique())
    looks = style.estimator_styles(values) if by == "estimator" else style.ordered_styles(values)
    for value in values:
        rows = table[keys == value].sort_values(x)
        name = value if by == "estimator" else settings({by: value})
        yield (
            name,
            rows,
            looks[value] | {"linestyle": "-" if is_path(rows, x) else "", "label": style.literal(name)},
        )


def is_path(rows: pd.DataFrame, x: str) -> bool:
    """Whether rows, in order of x, may be joined: x does not repeat, and no parameter turns back."""
    columns = (rows[name] for name in parameters(rows))
    return rows[x].is_unique and all(c.is_monotonic_increasing or c.is_monotonic_decreasing for c in columns)


def draw_bracket(ax: Axes, at: Floats, rows: pd.DataFrame, look: style.Style) -> None:
    """Rates with their intervals, and the upper end of the bracket wherever trials are undecided."""
    lower, upper = rows["success_rate"].to_numpy(), upper_rate(rows).to_numpy()
    bars = np.clip([lower - rows["ci_low"], rows["ci_high"] - lower], 0, None)
    style.draw_points(ax, at, lower, bars, look)
    if (undecided := rows["undecided"].to_numpy() > 0).any():
        hollow: style.Style = {
            "linestyle": "",
            "markerfacecolor": "white",
            "markersize": 3,
            "markeredgewidth": 0.6,
        }
        if look["linestyle"]:
            ax.fill_between(at, lower, upper, color=look["color"], alpha=0.2, linewidth=0)
        ax.plot(at[undecided], upper[undecided], **style.like(look, label=None, **hollow))
        ax.plot([], [], marker="o", color="0.35", label="undecided counted as successes", **hollow)


def frame(ax: Axes, rows: pd.DataFrame, x: str) -> Axes:
    """Set the x axis, and mark where the thresholds cross it."""
    style.set_axis(ax, "x", x, np.unique(rows[x].dropna().to_numpy(float)))
    if x not in (*PARAMETERS, "signal"):
        return ax
    shapes = rows.drop_duplicates([name for name in parameters(rows) if name != "n"]).sort_values(x)
    one_path = is_path(shapes.assign(n=0), x)
    for number, threshold in enumerate(thresholds(rows)):
        if x == "signal" and number == 0:
            places = [1.0] * int(rows[x].min() <= 1 <= rows[x].max())
        elif one_path and len(shapes) > 1:
            (ticks,), margin = margins(shapes, [x], threshold)
            places = list(crossings(ticks, margin, 1))
        else:
            places = []
        for place in places:
            ax.axvline(place, label=threshold.label, zorder=1, **threshold.style | {"linewidth": 0.6})
    return ax


def gumbel(chance: Floats) -> Floats:
    """−log(−log p). Success is about exp(−n^(1−signal)), so this is nearly linear across a transition."""
    return -np.log(-np.log(np.clip(chance, 1e-9, 1 - 1e-7)))


def _draw_prediction(ax: Axes, table: pd.DataFrame, x: str, column: str, look: style.Style) -> None:
    if column not in table:
        return
    for rows in groups(table.dropna(subset=column).sort_values(x), [] if x == "n" else ["n"]):
        at, predicted = rows[x].to_numpy(float), rows[column].to_numpy(float)
        if len(rows) > 1 and is_path(rows, x):
            steps = np.linspace(0, len(at) - 1, 8 * len(at) - 7)
            fine, smooth = (np.interp(steps, np.arange(len(at)), each) for each in (at, gumbel(predicted)))
            ax.plot(fine, np.exp(-np.exp(-smooth)), **look)
        elif column == "predicted":
            ax.plot(at, predicted, linestyle="", marker="_", color=look["color"], markersize=4)
