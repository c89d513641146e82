"""One published figure: a heading, a grid of panels and a key.

Everything is given a place in inches, from one measurement of its text. That is quicker than a layout
engine, and the figure is exactly as wide as the column that it is made for.
"""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text

from planted.figures.drawing import text
from planted.figures.drawing.panel import Panel
from planted.figures.keys import WIDTHS

DPI = 300
_EDGE, _GAP = 0.04, 0.1  # inches: around the figure, and between its parts
_NARROWEST, _TALLEST, _PAGE = 1.6, 2.9, 7.5  # of a column, of a panel, and the height of all the panels


@dataclass
class Sheet:
    topic: str  # what it shows, in a few words
    setting: str  # what is fixed in all its panels
    aspect: float = 0.8  # of a panel: height over width
    period: int = 0  # panels that repeat with this period line up in columns
    kind: str = ""  # names its files, if it is not of the kind that was asked for
    result: str = ""  # what the data say, in a sentence
    explained: dict[str, str] = field(default_factory=dict)  # how to read it
    colours: tuple[ScalarMappable, str] | None = None
    data: pd.DataFrame = field(default_factory=pd.DataFrame)  # the numbers drawn
    table: pd.DataFrame = field(default_factory=pd.DataFrame)  # the few to print, as text
    table_title: str = ""
    cards: pd.DataFrame = field(default_factory=pd.DataFrame)  # for each row that a mark shows, as text

    def __post_init__(self) -> None:
        self.figure = Figure(dpi=DPI)
        self.canvas: Any = FigureCanvasAgg(self.figure)
        self.panels: list[Panel] = []

    def panel(self, title: str = "") -> Panel:
        """The next panel."""
        ax = self.figure.add_axes((0, 0, 1, 1))
        ax.set_title(text.literal(title), y=1, loc="center")
        self.panels.append(Panel(ax))
        return self.panels[-1]

    def share(self, which: str) -> None:
        """Give all the panels the same limits on their "x" or "y" axis."""
        limits = [limit for panel in self.panels for limit in getattr(panel.ax, f"get_{which}lim")()]
        for panel in self.panels:
            panel.ax.set(**{f"{which}lim": (min(limits), max(limits))})

    def labels(self) -> dict[str, Any]:
        """The panels' legend entries, each once, with their handles: what was measured comes first."""
        found = [
            (label in panel.explained, label, handle)
            for panel in self.panels
            for handle, label in zip(*panel.ax.get_legend_handles_labels(), strict=True)
        ]
        return {label: handle for _, label, handle in sorted(found, key=lambda each: each[0])}

    def arrange(self, title: str | None, width: float | None = None) -> None:
        """Size the figure and put everything in its place. Without a title, the setting is left out too."""
        axes = [panel.ax for panel in self.panels]
        width = width or WIDTHS["single" if len(axes) == 1 else "double"]
        self.columns = self._columns(width)
        self.figure.set_size_inches(width, 1)  # while measuring, a share of the height is an inch
        self._room, self._places = width - 2 * _EDGE, list[tuple[Any, float, float, float, float]]()
        top = _EDGE
        if title is not None:
            top = self._write(title, top, FontProperties(size=1.125 * rcParams["font.size"], weight="bold"))
            top = self._write(self.setting, top, FontProperties(size="small")) + _GAP / 2
        self.heading = top - _EDGE  # its height
        top = self._grid(axes, top)
        top = self._key(self._colour_bar(top))
        height = math.ceil((top + _EDGE) * 50) / 50
        self.figure.set_size_inches(width, height)
        for artist, x, y, w, h in self._places:
            box = x / width, 1 - (y + h) / height, w / width, h / height
            if isinstance(artist, Axes | Text):
                artist.set_position(box if isinstance(artist, Axes) else box[:2])  # type: ignore[arg-type]
            else:
                artist.set_bbox_to_anchor(box[:2])

    def _columns(self, width: float) -> int:
        """Three at most, in step with the panels' period, unless the figure would not fit on a page."""
        panels, most = len(self.panels), max(1, int(width / _NARROWEST))
        step = self.period if 1 < self.period <= min(most, panels - 1) and panels % self.period == 0 else 1
        columns = step if step > 1 else 2 if panels == 4 else min(panels, 3)
        while columns + step <= most and math.ceil(panels / columns) * width / columns * self.aspect > _PAGE:
            columns += step
        return min(columns, most)

    def _write(self, words: str, top: float, font: FontProperties) -> float:
        shown = self.figure.text(
            0, 0, text.wrapped(text.literal(words), font, self._room), font=font, va="top"
        )
        self._places.append((shown, _EDGE, top, 0, 0))
        return top + self._size(shown)[1] + _EDGE

    def _grid(self, axes: list[Axes], top: float) -> float:
        rows = [axes[start : start + self.columns] for start in range(0, len(axes), self.columns)]
        same_x, same_y = (len({_look(ax, which) for ax in axes}) == 1 for which in "xy")
        for number, ax in enumerate(axes):
            if same_y and number % self.columns:
                ax.tick_params(labelleft=False)
                ax.set_ylabel("")
            if same_x and number + self.columns < len(axes):
                ax.set_xlabel("")
        guess = self._room / self.columns - 0.4
        for ax in axes:
            ax.set_position((0, 0, guess / self.figure.get_figwidth(), min(guess * self.aspect, _TALLEST)))
            ax.yaxis.label.set_text(_fitted(ax.yaxis.label, ax.bbox.height / DPI + 0.3))
        left = max(self._margin(ax, "y") for ax in (axes[:1] if same_y else axes))
        right = _GAP * rcParams["font.size"] / 8 * 1.5  # for half of the last tick's number
        between = 1.6 * right if same_y else left + right
        inner = (self._room - left - right - between * (self.columns - 1)) / self.columns
        height = min(inner * self.aspect, _TALLEST)
        for row in rows:
            for ax in row:
                ax.title.set_text(_fitted(ax.title, inner))
                ax.set_position((0, 0, inner / self.figure.get_figwidth(), height))
                if not same_x or ax is axes[0]:
                    self._thin_ticks(ax)
                else:
                    ax.xaxis.set_major_locator(axes[0].xaxis.get_major_locator())
            top += max(self._size(ax.title)[1] for ax in row) + rcParams["axes.titlepad"] / 72
            self._places += [
                (ax, _EDGE + left + i * (inner + between), top, inner, height) for i, ax in enumerate(row)
            ]
            top += height + max(self._margin(ax, "x") for ax in (row[-1:] if same_x else row)) + _GAP
        return top

    def _thin_ticks(self, ax: Axes) -> None:
        """Drop every other number from the x axis until none touches the next."""
        low, high = ax.get_xlim()
        while True:
            ticks = [tick for tick in ax.get_xticklabels() if low <= tick.get_position()[0] <= high]
            boxes = [tick.get_window_extent(self.canvas.get_renderer()).padded(DPI / 50) for tick in ticks]
            if not any(first.overlaps(second) for first, second in pairwise(boxes)):
                return
            ax.set_xticks([tick.get_position()[0] for tick in ticks[::2]])

    def _colour_bar(self, top: float) -> float:
        if self.colours is None:
            return top
        mappable, words = self.colours
        label = self.figure.text(0, 0, words, size="small", va="center")
        label.set_text(_fitted(label, self._room / 2))
        wide, tall = self._size(label)
        length = min(2, self._room - wide - 3 * _GAP)
        left = _EDGE + (self._room - wide - _GAP - length) / 2
        bar = self.figure.add_axes((0, 0, length / self.figure.get_figwidth(), 0.08))
        self.figure.colorbar(mappable, bar, orientation="horizontal")
        self._places += [(label, left, top + tall / 2, 0, 0), (bar, left + wide + _GAP, top, length, 0.08)]
        return top + max(tall, 0.08 + self._margin(bar, "x")) + _GAP / 2

    def _key(self, top: float) -> float:
        """The legend, under the panels, in as few rows as the width allows."""
        if not (entries := self.labels()):
            return top - _GAP / 2
        font = FontProperties(size=rcParams["legend.fontsize"])
        em = font.get_size_in_points() / 72
        labels = [text.wrapped(label, font, self._room - 3.5 * em) for label in entries]
        widths = np.array([text.width(label, font) + 4 * em for label in labels])
        fitting = (
            count
            for count in range(len(labels), 1, -1)
            if sum(map(max, np.array_split(widths, count))) - em <= self._room
        )
        columns = math.ceil(len(labels) / math.ceil(len(labels) / (most := next(fitting, 1))))
        columns = columns if sum(map(max, np.array_split(widths, columns))) - em <= self._room else most
        spacing = {"handlelength": 2.2, "handletextpad": 0.5, "columnspacing": 1.2, "labelspacing": 0.35}
        legend = self.figure.legend(
            entries.values(),
            labels,
            loc="upper center",
            ncols=columns,
            borderpad=0,
            borderaxespad=0,
            **spacing,
        )
        self._places.append((legend, _EDGE + self._room / 2, top, 0, 0))
        return top + self._size(legend)[1]

    def _size(self, artist: Any) -> tuple[float, float]:
        box = artist.get_window_extent(self.canvas.get_renderer())
        return box.width / DPI, box.height / DPI

    def _margin(self, ax: Axes, which: str) -> float:
        """The inches that an axis's numbers and label take beside the panel."""
        box = getattr(ax, f"{which}axis").get_tightbbox(self.canvas.get_renderer())
        return 0 if box is None else float(ax.bbox.y0 - box.y0 if which == "x" else ax.bbox.x0 - box.x0) / DPI


def _look(ax: Axes, which: str) -> tuple[Any, ...]:
    axis = getattr(ax, f"{which}axis")
    names = tuple(getattr(axis.get_major_formatter(), "seq", ())), tuple(axis.get_majorticklocs())
    return axis.get_label_text(), getattr(ax, f"get_{which}lim")(), axis.get_scale(), names


def _fitted(words: Text, inches: float) -> str:
    return text.wrapped(words.get_text(), words.get_fontproperties(), inches)
