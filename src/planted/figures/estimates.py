"""Panels of what is estimated from the counts: paired differences, and the 50% point against n."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from planted.errors import InputError
from planted.figures import style
from planted.figures.lines import frame, gumbel, is_path, series
from planted.figures.statistics import half_point, paired_interval
from planted.figures.table import constants, groups, model_at, option_columns, parameters, require
from planted.figures.thresholds import crossings

_LARGEST_N = 10**12


def difference(trials: pd.DataFrame, first: str, second: str, x: str, ax: Axes | None = None) -> Axes:
    """The success rate of `first` less that of `second` on the same graphs, against `x`: a curve for each n.

    `trials` is a table of trials, from a study with a fixed number of them.
    """
    require(trials, "estimator", "trial", "outcome")
    table = paired_differences(trials, first, second)
    require(table, x)
    return draw_differences(style.axes(ax), table, x)


def scaling(summary: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The fitted signal of 50% success against n, beside the prediction, from a sweep of n and signal."""
    require(summary, "n", "signal", "successes")
    return draw_scaling(style.axes(ax), half_signals(summary), predicted_half_signals(summary))


def paired_differences(trials: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """By cell and swept option. An undecided trial counts against `first` at one end, for it at the other."""
    sides = [_side(trials, label) for label in (first, second)]
    pairs = sides[0].merge(sides[1], on=[name for name in sides[0] if name in sides[1] and name != "outcome"])
    keys = [name for name in pairs.columns if name not in ("trial", "outcome_x", "outcome_y")]
    lengths = [side.groupby(parameters(side))["trial"].max() for side in sides]
    if not lengths[0].equals(lengths[1]):
        raise InputError("a paired difference needs a fixed number of trials, the same for both estimators")
    found = []
    for rows in groups(pairs, keys):
        won, lost = (rows[["outcome_x", "outcome_y"]].eq(end).to_numpy().T for end in ("success", "failure"))
        least = int(np.sum(won[0] & lost[1])), int(np.sum(~won[0] & ~lost[1]))
        most = int(np.sum(~lost[0] & ~won[1])), int(np.sum(lost[0] & won[1]))
        cell = constants(rows, keys)
        found.append(
            cell
            | {
                "signal": float(f"{model_at(cell).signal:.6g}"),
                "trials": len(rows),
                "difference": (won[0].sum() - won[1].sum()) / len(rows),
                "ci_low": paired_interval(*least, len(rows))[0],
                "ci_high": paired_interval(*most, len(rows))[1],
            }
        )
    return pd.DataFrame(found)


def _side(trials: pd.DataFrame, label: str) -> pd.DataFrame:
    """One estimator's outcomes, by cell, trial and the options that it sweeps."""
    rows = trials[trials["estimator"] == label]
    if rows.empty:
        raise InputError(f"the table has no trials of {label!r}")
    options = [name for name in option_columns(rows.columns) if rows[name].nunique() > 1]
    return rows[[*parameters(trials), *options, "trial", "outcome"]]


def draw_differences(ax: Axes, table: pd.DataFrame, x: str) -> Axes:
    ax.axhline(0, **style.GUIDE)
    if x == "n":
        _draw_intervals(ax, table, x, "difference", {"color": "black", "marker": "o", "linestyle": ""})
    else:
        for _, rows, look in series(table, x, "n"):
            _draw_intervals(ax, rows, x, "difference", look)
    ax.set_ylabel("difference in success")
    return frame(ax, table, x)


def half_signals(summary: pd.DataFrame) -> pd.DataFrame:
    """A row for each estimator and n. The interval runs from one end of the bracket's to the other's."""
    names = [name for name in ("estimator", "method", "n") if name in summary]
    found = []
    for rows in groups(summary, names, sort=False):
        if not is_path(rows.sort_values("signal"), "signal"):
            raise InputError(
                "a 50% signal is fitted along one path: select one value of the other parameters"
            )
        signal, successes, undecided, trials = (
            rows[name].to_numpy(float) for name in ("signal", "successes", "undecided", "trials")
        )
        lower = half_point(signal, successes, trials)
        upper = half_point(signal, successes + undecided, trials) if undecided.any() else lower
        ends = np.array([lower, upper])
        fit = {
            "half_signal": (lower[0] + upper[0]) / 2,
            "ci_low": ends[:, 1].min(),
            "ci_high": ends[:, 2].max(),
        }
        found.append(constants(rows, names) | fit)
    return pd.DataFrame(found)


def predicted_half_signals(summary: pd.DataFrame) -> "pd.Series[float]":
    """By n, far beyond what was simulated. NaN where it lies outside the range of signals that was swept."""
    shapes = summary.sort_values(["signal", "n"]).drop_duplicates("signal").to_dict("records")
    sizes = np.unique([*summary["n"], *10 ** np.arange(len(str(summary["n"].max())), 13)])
    found = {}
    for n in sizes[sizes <= max(_LARGEST_N, summary["n"].max())].tolist():
        valid = [shape for shape in shapes if shape["n"] <= n]
        chances = np.array([model_at(shape | {"n": n}).prediction() for shape in valid])
        signals = np.array([shape["signal"] for shape in valid])
        found[n] = next(iter(crossings(signals, gumbel(chances), float(gumbel(np.array(0.5))))), np.nan)
    return pd.Series(found)


def draw_scaling(ax: Axes, fits: pd.DataFrame, predicted: "pd.Series[float]") -> Axes:
    for _, rows, look in series(fits, "n", "estimator"):
        _draw_intervals(ax, rows, "n", "half_signal", look | {"linestyle": ""})
    ax.plot(predicted.index, predicted, label="predicted for the genie", **style.GENIE_CURVE)
    ax.axhline(1, label="threshold", **style.THRESHOLD)
    style.set_axis(ax, "x", "n", predicted.index.to_numpy(float))
    ax.set_ylabel("signal at 50% success")
    return ax


def _draw_intervals(ax: Axes, rows: pd.DataFrame, x: str, y: str, look: style.Style) -> None:
    bars = np.clip([rows[y] - rows["ci_low"], rows["ci_high"] - rows[y]], 0, None)
    style.draw_points(ax, rows[x], rows[y], bars, look)
