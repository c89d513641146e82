"""A column of a table as an axis: linear, logarithmic, or a row of categories."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes

from planted.arrays import Floats
from planted.figures.drawing.text import literal
from planted.figures.reading.table import is_number, ordered
from planted.figures.reading.words import GREEK, symbol, value_text

_MOST_LETTERS, _MOST_CATEGORIES = 24, 10  # that fit along an axis


@dataclass(frozen=True)
class Axis:
    name: str
    ticks: Floats  # where its distinct values lie, in order
    categories: tuple[Any, ...] = ()  # the values, if they are not several numbers
    log: bool = False

    @classmethod
    def of(cls, rows: pd.DataFrame, name: str) -> Self:
        values = ordered(rows[name])
        if len(values) < 2 or not is_number(values):
            return cls(name, np.arange(len(values), dtype=float), tuple(values))
        ticks = np.array(values, dtype=float)
        return cls(name, ticks, log=is_geometric(ticks))

    def place(self, values: Iterable[Any]) -> Floats:
        """Where each value lies. One that is missing is NaN."""
        if not self.categories:
            return np.array([np.nan if pd.isna(value) else value for value in values], dtype=float)
        places = dict(zip(self.categories, self.ticks, strict=True))
        return np.array([places.get(value, np.nan) for value in values], dtype=float)

    @property
    def edges(self) -> Floats:
        """Cells reach half way to their neighbours, and a little beyond the range."""
        at = np.log(self.ticks) if self.log else self.ticks
        if self.categories:
            return np.append(at - 0.5, at[-1] + 0.5)
        before, after = np.minimum(np.diff(at)[[0, -1]] / 2, (at[-1] - at[0]) / min(50, 2 * len(at)))
        edges = np.concatenate([[at[0] - before], (at[:-1] + at[1:]) / 2, [at[-1] + after]])
        return np.exp(edges) if self.log else edges

    def apply(self, ax: Axes, which: str) -> None:
        """Label and scale the "x" or "y" axis."""
        axis = getattr(ax, f"{which}axis")
        axis.set_label_text(label(self.name))
        if self.categories:
            self._name_categories(ax, which)
            return
        if self.log:
            set_logarithmic(ax, which, self.ticks[-1] / self.ticks[0])
        else:
            whole = bool(np.all(self.ticks % 1 == 0))
            axis.set_major_locator(ticker.MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))
            axis.set_major_formatter("{x:g}")
        if self.name == "n" and len(self.ticks) <= 4:
            axis.set_ticks(self.ticks, list(map(value_text, self.ticks.tolist())))

    def _name_categories(self, ax: Axes, which: str) -> None:
        """Names that are too long for the axis are numbered, and spelled out in the key."""
        step = math.ceil(len(self.categories) / _MOST_CATEGORIES)
        names = [value_text(value) for value in self.categories[::step]]
        if (sum if which == "x" else max)(map(len, names)) > _MOST_LETTERS // (1 if which == "x" else 2):
            numbers = [f"#{number + 1}" for number in range(0, len(self.categories), step)]
            for number, name in zip(numbers, names, strict=True):
                ax.plot([], [], linestyle="", label=literal(f"{symbol(self.name)} {number}: {name}"))
            names = numbers
        getattr(ax, f"{which}axis").set_ticks(self.ticks[::step], list(map(literal, names)))
        ax.set(**{f"{which}lim": (-0.5, len(self.ticks) - 0.5)})


def is_geometric(values: Floats) -> bool:
    """Whether sorted, distinct values span a wide range, more evenly on a logarithmic axis.

    >>> is_geometric(np.array([1.0, 3, 10, 30])), is_geometric(np.array([1.0, 10, 20, 30]))
    (True, False)
    """
    if len(values) < 3 or values[0] <= 0 or values[-1] < 4 * values[0]:
        return False
    steps, ratios = np.diff(values), np.diff(np.log(values))
    return bool(ratios.std() / ratios.mean() < steps.std() / steps.mean())


def set_logarithmic(ax: Axes, which: str, span: float) -> None:
    """A logarithmic axis, with plain numbers on it where it spans a small enough ratio."""
    ax.set(**{f"{which}scale": "log"})
    axis = getattr(ax, f"{which}axis")
    axis.set_minor_locator(ticker.NullLocator())
    if span <= 1000:
        axis.set_major_locator(
            ticker.LogLocator(subs=(1, 2, 5) if span < 30 else (1, 3) if span < 150 else (1,))
        )
        axis.set_major_formatter("{x:g}")
    else:
        axis.set_major_locator(ticker.LogLocator(numticks=6))


def label(name: str) -> str:
    r"""A symbol is set as mathematics, and a word as it is.

    >>> label("rho"), label("p1"), label("t_present"), label("signal")
    ('$\\rho$', '$p_{\\mathrm{1}}$', '$t_{\\mathrm{present}}$', 'signal')
    """
    if not (parts := re.fullmatch(rf"({'|'.join(GREEK)}|[A-Za-z])(?:(\d+)|_([A-Za-z]+))?", name)):
        return literal(name)
    stem, below = "\\" * (parts[1] in GREEK) + parts[1], parts[2] or parts[3]
    return f"${stem}_{{\\mathrm{{{below}}}}}$" if below else f"${stem}$"
