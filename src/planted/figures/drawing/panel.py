"""One pair of axes, with a record of what is drawn on it, from which the report makes its cards."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes

from planted.arrays import Floats
from planted.figures.drawing import looks


@dataclass
class Panel:
    ax: Axes
    #: For each mark, its x and y, the row of the figure's table that it shows, and the number of its line.
    marks: list[tuple[float, float, Any, int]] = field(default_factory=list)
    #: In a heat map, the edges of the cells. Its marks are cells, and a row of None was not simulated.
    edges: tuple[Floats, Floats] | None = None
    #: A sentence on each kind of mark that is drawn.
    explained: dict[str, str] = field(default_factory=dict)

    def note(self, x: Floats, y: Floats, rows: Iterable[Any]) -> None:
        """Record a line of marks."""
        line = self.marks[-1][3] + 1 if self.marks else 0
        self.marks += [(i, j, row, line) for i, j, row in zip(x, y, rows, strict=True) if np.isfinite(i + j)]

    def points(self, x: Floats, y: Floats, low: Floats, high: Floats, look: looks.Look) -> None:
        """The bars are pale, so that those of several lines do not hide each other's points."""
        self.ax.vlines(x, low, high, **looks.line(0.7, look["color"]), alpha=0.55, zorder=2)
        self.ax.plot(x, y, zorder=2.5, **look)

    def key(self, label: str, look: looks.Look, meaning: str = "") -> None:
        """An entry of the legend for marks that are drawn in several colours, once."""
        if label not in self.explained:
            self.ax.plot([], [], label=label, **look)
            self.explained[label] = meaning


def hollow() -> looks.Look:
    return {"markerfacecolor": rcParams["axes.facecolor"]}
