"""Heat maps over two axes, with the lines of theory on them."""

from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize, SymLogNorm
from matplotlib.markers import MarkerStyle

from planted.arrays import Floats
from planted.figures.drawing import guides, looks, tracing
from planted.figures.drawing.axes import Axis
from planted.figures.drawing.panel import Panel, hollow
from planted.figures.drawing.text import literal
from planted.figures.reading.measures import Measure
from planted.figures.reading.scene import Scene
from planted.figures.reading.table import MODEL, SERIES, upper_rate

BLANK = -1  # in place of a row, for a cell that was not simulated
_LOSS = 0.2
_STEPS = (12, 12)  # of the coarse grid on which a line of theory is first looked for

_REGIONS = "The theory's panel is green where recovery is possible as n grows, and blue where it is not."
_SPLIT = (
    "A cell with undecided trials is split: they count as failures below its diagonal, and as successes "
    "above."
)
_CONTOUR = (
    "The white line is where the measured rate passes 50%, interpolated between cells: a guide, with no "
    "interval."
)
_NOISE = (
    "Diamonds mark the cells in which a spectral algorithm is forecast to trail the genie by over "
    f"{_LOSS:g} in "
    "success rate, because its eigenvectors are noisy at finite n."
)


def scale(rows: pd.DataFrame, measure: Measure) -> ScalarMappable:
    """Green is always the better end."""
    if measure.column == "success_rate":
        return ScalarMappable(Normalize(0, 1), looks.RATE)
    values = rows[measure.column].dropna() if rows[measure.column].notna().any() else pd.Series([0.0])
    if measure.column == "mean_errors":
        return ScalarMappable(SymLogNorm(1, vmin=0, vmax=max(values.max(), 1)), looks.RATE.reversed())
    low, high = min(values.min(), 0), values.max()
    return ScalarMappable(Normalize(low, high if high > 1 or high <= 0 else 1), looks.RATE)


@dataclass
class Plane:
    """The rows of one estimator, by their place on two axes."""

    scene: Scene
    rows: pd.DataFrame
    x: str
    y: str

    def __post_init__(self) -> None:
        self.axes = Axis.of(self.rows, self.x), Axis.of(self.rows, self.y)
        self._places = tuple(
            np.searchsorted(axis.ticks, axis.place(self.rows[axis.name])) for axis in self.axes
        )

    def of(self, values: Any) -> Floats:
        """A value for each row as an array indexed by x and y, with NaN where there is no cell."""
        grid = np.full([len(axis.ticks) for axis in self.axes], np.nan)
        grid[self._places] = values
        return grid

    def rates(self, panel: Panel, measure: Measure, colours: Any) -> None:
        ax, overlays, values = panel.ax, self.scene.style.overlays, self.of(self.rows[measure.column])
        panel.edges = xs, ys = self.axes[0].edges, self.axes[1].edges
        # Edges in the cells' own colour close the hairlines that PDF viewers draw between them.
        ax.pcolormesh(
            xs, ys, values.T, cmap=colours.cmap, norm=colours.norm, edgecolors="face", linewidth=0.4
        )
        for y, line in zip(
            self.axes[1].ticks, np.nan_to_num(self.of(self.rows.index), nan=BLANK).T, strict=True
        ):
            panel.note(self.axes[0].ticks, np.full(len(line), y), line.astype(int).tolist())
        if np.isnan(self.of(0)).any():
            panel.key("not simulated", looks.marker("s", 2, "0.6", **hollow()))
        if measure.column == "success_rate":
            self._split(panel)
            if "contour" in overlays:
                look = looks.rimmed(looks.line(0.7), "white", "#222222")
                self._draw(
                    panel,
                    guides.Guide("contour", "measured 50%", float, look, _CONTOUR),
                    self._ticks,
                    values - 0.5,
                )
        self._thresholds(panel, measure)
        if (
            measure.exact
            and "prediction" in overlays
            and self.rows.get("predicted", pd.Series()).notna().any()
        ):
            guide = guides.prediction()
            look = looks.rimmed(
                guide.look | {"linewidth": 1.3 * guide.look["linewidth"]}, "#ff9d2e", "#222222"
            )
            chances = self.of(
                [guides.gumbel(chance) - guides.gumbel(0.5) for chance in self.rows["predicted"]]
            )
            self._line(panel, replace(guide, look=look), chances)
        if measure.exact and "noise" in overlays and "predicted_spectral" in self.rows:
            self._noise(panel)
        self._frame(panel, xs, ys)

    def has_regions(self, measure: Measure) -> bool:
        numeric = not any(axis.categories for axis in self.axes)
        return numeric and self.rows[MODEL].nunique() > 1 and bool(self._guides(measure, "all"))

    def regions(self, panel: Panel, measure: Measure) -> None:
        """Possible wherever every limit that binds all algorithms is passed."""
        fields = [self._field(guide) for guide in self._guides(measure, "all")]
        ticks, least = fields[0][0], np.fmin.reduce([values for _, values in fields])
        # The outermost points move out to the frame, which lies a little beyond the range.
        ticks = [
            np.r_[axis.edges[0], each[1:-1], axis.edges[-1]]
            for axis, each in zip(self.axes, ticks, strict=True)
        ]
        panel.ax.contourf(*ticks, least.T, levels=[-2, 0, 2e6], colors=[looks.RATE(0.0), looks.RATE(1.0)])
        panel.explained["regions"] = _REGIONS
        self._thresholds(panel, measure)
        self._frame(panel, self.axes[0].edges, self.axes[1].edges)

    def choices(self, panel: Panel, rows: pd.DataFrame) -> list[int]:
        """Mark the options that estimators choose for themselves, and return their rows."""
        shown = []
        for (number, row), shape in zip(rows.iterrows(), cycle("*PXv")):
            at = [axis.place([row[f"@chosen {axis.name}"]]) for axis in self.axes]
            if not all(0 < each[0] < np.inf for each in at):
                continue
            look = looks.marker(shape, 3, "#d7191c", markeredgecolor="white", zorder=5)
            panel.ax.plot(*at, label=literal(f"{row[SERIES]}: its choice"), **look)
            panel.note(at[0], at[1], [number])
            shown.append(number)
            for which, (place,) in zip("xy", at, strict=True):
                low, high = getattr(panel.ax, f"get_{which}lim")()
                panel.ax.set(**{f"{which}lim": (min(low, place / 1.1), max(high, place * 1.1))})
        return shown  # type: ignore[return-value]

    @property
    def _ticks(self) -> list[Floats]:
        return [axis.ticks for axis in self.axes]

    def _guides(self, measure: Measure, limits: str | None = None) -> list[guides.Guide]:
        return guides.thresholds(self.scene, list(self.rows[MODEL]), exact=measure.exact, limits=limits)

    def _field(self, guide: guides.Guide) -> tuple[list[Floats], Floats]:
        if between := self.scene.between(self.rows, [self.x, self.y]):
            return guide.trace(between, list(map(guides.span_of, self.axes)), _STEPS)
        return self._ticks, self.of(np.minimum(list(map(guide.excess, self.rows[MODEL])), 1e6))

    def _line(self, panel: Panel, guide: guides.Guide, at_cells: Floats | None = None) -> None:
        """Through the models between the cells or, if they are not known, from the cells' own."""
        if between := self.scene.between(self.rows, [self.x, self.y]):
            guide.draw(panel, *guide.curve(between, list(map(guides.span_of, self.axes)), _STEPS).T)
        else:
            self._draw(panel, guide, self._ticks, self._field(guide)[1] if at_cells is None else at_cells)

    def _thresholds(self, panel: Panel, measure: Measure) -> None:
        for guide in self._guides(measure) if "threshold" in self.scene.style.overlays else ():
            self._line(panel, replace(guide, look=looks.rimmed(guide.look, "black", "white")))

    def _draw(self, panel: Panel, guide: guides.Guide, ticks: list[Floats], values: Floats) -> None:
        """Nothing lies between categories, so there a line is cut into a piece for each."""
        if not any(axis.categories for axis in self.axes):
            guide.draw(panel, *tracing.curve(ticks, values).T)
        elif not all(axis.categories for axis in self.axes):
            order = 1 if self.axes[0].categories else -1
            (places, along), lines = ticks[::order], values if order == 1 else values.T
            pieces = [
                [[place - 0.5, place + 0.5, np.nan], [at, at, np.nan]]
                for place, line in zip(places, lines, strict=True)
                for at in tracing.crossings(along, line)
            ]
            guide.draw(panel, *np.hstack([np.empty((2, 0)), *pieces])[::order])

    def _split(self, panel: Panel) -> None:
        i, j = np.nonzero(self.of(self.rows["undecided"]) > 0)
        if len(i):
            xs, ys = (axis.edges for axis in self.axes)
            halves = np.stack([xs[np.c_[i + 1, i + 1, i]], ys[np.c_[j, j + 1, j + 1]]], axis=-1)
            colours = looks.RATE(self.of(upper_rate(self.rows))[i, j])
            panel.ax.add_collection(PolyCollection(list(halves), facecolors=colours, linewidths=0))
            look = looks.marker(MarkerStyle("D", "left").rotated(deg=45), 1.6, markeredgewidth=0)
            panel.key(
                "undecided trials",
                look | {"color": looks.RATE(0.1), "markerfacecoloralt": looks.RATE(0.8)},
                _SPLIT,
            )

    def _noise(self, panel: Panel) -> None:
        noisy = self.rows[self.rows["predicted"] - self.rows["predicted_spectral"] > _LOSS]
        if len(noisy):
            look = looks.marker("D", 1, "#ff9fd2", markeredgecolor="#5c0a3a", zorder=2.4)
            size = min(0.6, 20 / max(map(len, self._ticks))) * look["markersize"]
            at = (axis.place(noisy[axis.name]) for axis in self.axes)
            panel.ax.plot(
                *at, gid="noise", **looks.mixed(look, {"markersize": size, "markeredgewidth": size / 8})
            )
            panel.key(f"eigenvector noise costs over {_LOSS:g}", look, _NOISE)

    def _frame(self, panel: Panel, xs: Floats, ys: Floats) -> None:
        for axis, which in zip(self.axes, "xy", strict=True):
            axis.apply(panel.ax, which)
        panel.ax.grid(False)
        panel.ax.set(xlim=(xs[0], xs[-1]), ylim=(ys[0], ys[-1]))
