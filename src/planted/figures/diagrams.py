"""The panels of a phase diagram."""

from dataclasses import dataclass

import contourpy
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from planted.arrays import Array, Floats
from planted.errors import InputError
from planted.figures import style
from planted.figures.table import (
    MARKED_LOSS,
    PARAMETERS,
    constants,
    parameters,
    require,
    trails_genie,
    upper_rate,
)
from planted.figures.thresholds import Threshold, margins, thresholds

MEASURED = "measured 50%"
UPPER = "measured 50%, upper ends"
PREDICTED = "predicted 50% (genie, this n)"
NOISE = f"eigenvector noise: predicted to\ncost over {MARKED_LOSS:g} in success rate"
BLANK = "not simulated"
SPLIT = "bracket: undecided trials count\nas failures ◣ or successes ◥"

Field = tuple[Threshold, list[Floats], Floats]


@dataclass(frozen=True)
class Grid:
    """The rows of one estimator, by their place on two axes."""

    rows: pd.DataFrame
    x: str
    y: str

    @property
    def ticks(self) -> list[Floats]:
        return [np.unique(self.rows[name].to_numpy(float)) for name in (self.x, self.y)]

    def of(self, values: "pd.Series[float]") -> Floats:
        """A column as an array indexed by x and y, with NaN where there is no cell."""
        xs, ys = self.ticks
        grid = np.full((len(xs), len(ys)), np.nan)
        grid[np.searchsorted(xs, self.rows[self.x]), np.searchsorted(ys, self.rows[self.y])] = values
        return grid

    def corners(self, chosen: "pd.Series[bool]") -> Array:
        """The corners of the chosen cells, anticlockwise from the lower left."""
        i, j = np.nonzero(self.of(chosen.astype(float)) == 1)
        xs, ys = map(_edges, self.ticks)
        return np.stack([xs[np.c_[i, i + 1, i + 1, i]], ys[np.c_[j, j, j + 1, j + 1]]], axis=-1)


def regions(summary: pd.DataFrame, x: str, y: str, ax: Axes | None = None) -> Axes:
    """The papers' diagram over the table's range: green where recovery is possible as n grows, else blue."""
    grid = _grid(summary, x, y, single=False)
    if not (fields := threshold_fields(summary, x, y)):
        raise InputError(f"no threshold depends on {x} or {y}")
    return draw_regions(style.axes(ax), grid, fields)


def diagram(summary: pd.DataFrame, x: str, y: str, ax: Axes | None = None) -> Axes:
    """One estimator's success rate over two columns, with the thresholds and the 50% lines.

    Select its rows first: `diagram(summary.query("estimator == 'mle'"), "a", "b")`.
    """
    grid = _grid(summary, x, y, single=True)
    return draw_rates(style.axes(ax), grid, threshold_fields(summary, x, y))


def threshold_fields(rows: pd.DataFrame, x: str, y: str) -> list[Field]:
    """Each threshold's margin over the plane. There is none if the axes leave the model as it is."""
    if not {x, y} & {*PARAMETERS, "signal"}:
        return []
    return [(threshold, *margins(rows, (x, y), threshold)) for threshold in thresholds(rows)]


def draw_regions(ax: Axes, grid: Grid, fields: list[Field]) -> Axes:
    _, (xs, ys), margin = fields[0]
    colours = [style.RATE(0.0), style.RATE(1.0)]
    ax.contourf(xs, ys, margin.T, levels=[-1, 1, np.nanmax(margin) + 2], colors=colours)
    _frame(ax, grid, fields)
    ax.set(xlim=(xs[0], xs[-1]), ylim=(ys[0], ys[-1]))
    return ax


def draw_rates(ax: Axes, grid: Grid, fields: list[Field]) -> Axes:
    rows, ticks = grid.rows, grid.ticks
    lower, upper = grid.of(rows["success_rate"]), grid.of(upper_rate(rows))
    xs, ys = map(_edges, ticks)
    # Edges in the cells' own colour close the hairlines that PDF viewers draw between them.
    ax.pcolormesh(xs, ys, lower.T, cmap=style.RATE, vmin=0, vmax=1, edgecolors="face", linewidth=0.1)
    _frame(ax, grid, fields)
    ax.set(xlim=(xs[0], xs[-1]), ylim=(ys[0], ys[-1]))
    _contour(ax, ticks, lower, 0.5, MEASURED, style.MEASURED)
    _contour(ax, ticks, grid.of(rows["predicted"]), 0.5, PREDICTED, style.PREDICTED)
    if len(noisy := rows[trails_genie(rows)]):
        size = min(28 * ax.bbox.width / ax.figure.dpi / max(map(len, ticks)), 2)
        ax.plot(noisy[grid.x], noisy[grid.y], markersize=size, markeredgewidth=size / 8, **style.NOISE)
        ax.plot([], [], label=NOISE, markersize=3, markeredgewidth=0.4, **style.NOISE)
    if np.isnan(lower).any():
        ax.fill([], [], facecolor="white", edgecolor="0.6", linewidth=0.5, label=BLANK)
    if (undecided := rows["undecided"] > 0).any():
        colours = style.RATE(upper[grid.of(rows["undecided"]) > 0])
        halves = list(grid.corners(undecided)[:, 1:])
        ax.add_collection(PolyCollection(halves, facecolors=colours, linewidths=0))
        ax.plot([], [], label=SPLIT, **style.SPLIT)
        _contour(ax, ticks, upper, 0.5, UPPER, style.MEASURED_UPPER)
    return ax


def draw_choice(ax: Axes, x: float, y: float, name: str, marker: str) -> None:
    """Mark the options that an estimator takes. The axes grow if they lie outside the sweep."""
    label = style.literal(f"{name}: its choice")
    ax.plot(x, y, label=label, **style.like(style.CHOICE, marker=marker, clip_on=True))
    for axis, at in (("x", x), ("y", y)):
        low, high = getattr(ax, f"get_{axis}lim")()
        if 0 < at < np.inf and not low < at < high:
            ax.set(**{f"{axis}lim": (min(low, at / 1.1), max(high, at * 1.1))})


def _grid(summary: pd.DataFrame, x: str, y: str, *, single: bool) -> Grid:
    require(summary, x, y, "estimator", "success_rate")
    names = parameters(summary) + ["estimator"] * single
    summary = summary.dropna(subset=[x, y])
    rows = summary if single else summary.drop_duplicates([x, y, *(name for name in names if name != "n")])
    if rows.duplicated([x, y]).any():
        clash = rows[rows.duplicated([x, y], keep=False)]
        clash = clash[(clash[x] == clash[x].iloc[0]) & (clash[y] == clash[y].iloc[0])]
        differing = " and ".join(name for name in names if name not in constants(clash, names))
        raise InputError(f"several rows have the same {x} and {y}: select one {differing or 'setting'} first")
    if min(rows[x].nunique(), rows[y].nunique()) < 2:
        raise InputError(f"a diagram needs two or more values of both {x} and {y}")
    return Grid(rows, x, y)


def _frame(ax: Axes, grid: Grid, fields: list[Field]) -> None:
    for threshold, ticks, margin in fields:
        _contour(ax, ticks, margin, 1, threshold.label, threshold.style)
    xs, ys = grid.ticks
    style.set_axis(ax, "x", grid.x, xs)
    style.set_axis(ax, "y", grid.y, ys)


def _contour(
    ax: Axes, ticks: list[Floats], values: Floats, level: float, label: str, look: style.Style
) -> None:
    generator = contourpy.contour_generator(
        ticks[0], ticks[1], np.ma.masked_invalid(values.T), line_type="ChunkCombinedNan"
    )
    (points,) = generator.lines(level)[0]
    if points is not None:
        ax.plot(*np.transpose(points), label=label, **look)


def _edges(ticks: Floats) -> Floats:
    """Cells reach half way to their neighbours, on the axis's own scale, and a little beyond the range."""
    geometric = style.is_geometric(ticks)
    at = np.log(ticks) if geometric else ticks
    before, after = np.minimum(np.diff(at)[[0, -1]] / 2, (at[-1] - at[0]) / 50)
    edges = np.concatenate([[at[0] - before], (at[:-1] + at[1:]) / 2, [at[-1] + after]])
    return np.exp(edges) if geometric else edges
