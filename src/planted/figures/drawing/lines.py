"""Measurements against one axis: a line for each estimator, or for each value of a sweep."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Transform, offset_copy

from planted.arrays import Floats
from planted.errors import InputError
from planted.figures.drawing import guides, looks
from planted.figures.drawing.axes import Axis
from planted.figures.drawing.panel import Panel, hollow
from planted.figures.drawing.text import literal
from planted.figures.reading.measures import Measure
from planted.figures.reading.scene import Scene
from planted.figures.reading.table import (
    BRANCH,
    COLOUR,
    MARKER,
    SERIES,
    cell_columns,
    groups,
    is_path,
    ordered,
)
from planted.figures.reading.words import settings

_UNDECIDED = "A hollow marker counts the undecided trials the other way."
_FORECAST = (
    "Crosses are a rougher forecast for each spectral algorithm, which trails the genie because its "
    "eigenvectors are noisy at finite n."
)


def series(
    scene: Scene, rows: pd.DataFrame, page: pd.DataFrame, by: str
) -> Iterator[tuple[pd.DataFrame, looks.Look]]:
    """The rows of each line, and its colour, marker and label."""
    if by == "estimator":
        for part in groups(rows, [SERIES], sort=False):
            first = part.iloc[0]
            yield part, {"color": first[COLOUR], "marker": first[MARKER], "label": literal(first[SERIES])}
        return
    if rows[SERIES].nunique() > 1:
        raise InputError(f"a line for each {by} would mix the estimators: select one first")
    by_value = looks.in_order(ordered(page[by]))
    for part in groups(rows, [by]):
        name = settings(scene.telling(page, part, by))
        yield part, by_value.get(part[by].iloc[0], {"color": "0.5", "marker": "o"}) | {"label": literal(name)}


@dataclass
class Lines:
    """The lines of one panel."""

    panel: Panel
    scene: Scene
    rows: pd.DataFrame
    page: pd.DataFrame
    x: str
    by: str

    def __post_init__(self) -> None:
        self.axis = Axis.of(self.page, self.x)
        self.series = list(series(self.scene, self.rows, self.page, self.by))

    def placed(self) -> Iterator[tuple[pd.DataFrame, Floats, looks.Look]]:
        """Each line's rows in order along the axis, their places, and its look."""
        for number, (whole, look) in enumerate(self.series):
            for branch, part in enumerate(groups(whole, [BRANCH])):
                rows = self._sorted(part)
                # On a category, the points of the lines stand side by side.
                shift = 0.6 * ((number + 0.5) / len(self.series) - 0.5) * bool(self.axis.categories)
                yield rows, self.axis.place(rows[self.x]) + shift, look | ({"label": None} if branch else {})

    def measured(self, measure: Measure, other: Callable[[pd.DataFrame], Any] | None = None) -> None:
        """Points with their intervals. `other` gives the values with undecided trials the other way."""
        ax = self.panel.ax
        for rows, at, look in self.placed():
            y, low, high = measure.of(rows)
            if np.isnan(at).all():  # x is an option that this estimator does not sweep
                for value, start, end in np.transpose([y, low, high])[np.isfinite(high)]:
                    ax.axhline(value, label=look["label"], **looks.line(1, look["color"]))
                    ax.axhspan(start, end, color=look["color"], alpha=0.15, linewidth=0)
                self.panel.note(np.full(len(y), self.axis.ticks[0]), y, rows.index)
                continue
            own = look | {"linestyle": "-" if not self.axis.categories and is_path(rows, self.x) else ""}
            self.panel.points(at, y, low, high, own)
            self.panel.note(at, np.where(np.isnan(y), high, y), rows.index)
            if other and rows["undecided"].any():
                self._undecided(at, y, np.asarray(other(rows), float), rows["undecided"].to_numpy() > 0, own)
        self.axis.apply(ax, "x")
        ax.set_ylabel(literal(measure.label))

    def thresholds(self, *, exact: bool) -> None:
        guides.draw_thresholds(self.panel, self.scene, self.axis, self._families(), exact=exact)

    def predictions(self, chance: Callable[[Any], float], of_success: Callable[[Floats], Floats]) -> None:
        """The genie's from each model and, if asked for, the forecast from each row's chance of success."""
        guides.draw_predictions(self.panel, self.scene, self.axis, self._families(), chance)
        if "forecast" not in self.scene.style.overlays or "predicted_spectral" not in self.rows:
            return
        for rows, at, look in self.placed():
            if rows["predicted_spectral"].notna().any():
                y = of_success(rows["predicted_spectral"].to_numpy(float))
                self.panel.ax.plot(at, y, gid="forecast", zorder=3, **looks.marker("x", 1.2, look["color"]))
                self.panel.key("forecast with eigenvector noise", looks.marker("x", 1.2, "0.4"), _FORECAST)

    def _sorted(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.iloc[np.argsort(self.axis.place(rows[self.x]), kind="stable")]

    def _families(self) -> list[tuple[pd.DataFrame, str | None]]:
        """The cells along each line, once, with the colour of what is computed for them."""
        parts = (
            [(self.rows, None)]
            if self.by == "estimator"
            else [(part, look["color"]) for part, look in self.series]
        )
        return [
            (self._sorted(cells.drop_duplicates([*cell_columns(cells), self.x])), colour)
            for part, colour in parts
            for cells in groups(part.dropna(subset=self.x), [BRANCH])
        ]

    def _undecided(self, at: Floats, y: Floats, other: Floats, chosen: Any, look: looks.Look) -> None:
        if look["linestyle"]:
            self.panel.ax.fill_between(at, y, other, color=look["color"], alpha=0.2, linewidth=0)
        self.panel.ax.plot(
            at[chosen], other[chosen], **looks.mixed(look, hollow(), {"linestyle": "", "label": None})
        )
        self.panel.key("undecided counted the other way", looks.marker("o", 1, "0.4", **hollow()), _UNDECIDED)


def nudged(ax: Axes, number: int, count: int) -> Transform:
    """The data's coordinates, moved sideways so that equal marks of several lines can all be seen."""
    return offset_copy(
        ax.transData, ax.get_figure(root=True), x=3.5 * (number - (count - 1) / 2), units="points"
    )


def count_axis(ax: Axes, rows: pd.DataFrame) -> None:
    """A y axis for mean numbers of vertices: logarithmic down to one vertex in all the trials, then 0."""
    least = 10 ** -np.ceil(np.log10(rows["trials"].max()))
    ax.set_yscale("symlog", linthresh=least, linscale=0.7)
    ax.yaxis.set_major_formatter(
        lambda y, _: f"{y:g}" if 1e-3 <= y <= 1e3 or y <= 0 else f"$10^{{{np.log10(y):.0f}}}$"
    )
    ax.minorticks_off()
    ax.set_ylim(-least / 4, rows["n"].max())


def decades(ax: Axes, low: float, high: float) -> None:
    """A logarithmic y axis between the powers of ten around two values."""
    ax.set_yscale("log")
    low, high = np.floor(np.log10(low)), np.ceil(np.log10(high))
    ax.set_ylim(10 ** min(low, high - 1), 1.3 * 10**high)
    ax.yaxis.set_minor_formatter("")
