"""One published figure: a heading, a grid of panels and a key.

Everything has a place in inches. That is faster than a layout engine, and it makes each panel a tile that
the report can cut out, and rearrange on a narrow screen.
"""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from PIL import Image

from planted.figures.style import literal

DPI = 300
_LEFT, _RIGHT, _BOTTOM = 0.52, 0.12, 0.42  # around a panel
_LINE, _BAR = 0.14, 0.55  # the heights of a line of text, and of a colour bar with its labels
_LETTERS = 15  # to the inch, at most

Box = tuple[float, float, float, float]  # left, top, width, height


@dataclass
class Sheet:
    title: str
    subtitle: str
    columns: int
    aspect: float = 0.85  # of a panel: height over width
    caption: str = ""  # how to read it
    findings: list[str] = field(default_factory=list)  # what the data say
    colours: tuple[ScalarMappable, str] | None = None
    table: pd.DataFrame | None = None  # the numbers drawn, where summary.csv does not have them

    def __post_init__(self) -> None:
        self.figure = Figure(dpi=DPI)
        self.tile = 2.4 if self.columns > 2 else 3.4
        self.panels: dict[Axes, pd.DataFrame | None] = {}

    def panel(self, title: str, cells: pd.DataFrame | None = None) -> Axes:
        """The next panel. `cells` has the x and y at which it shows rows of the summary, by row number."""
        ax = self.figure.add_axes((0, 0, 1, 1))
        ax.set_title(literal(title, int((self.tile - 0.3) * _LETTERS)), y=1)
        self.panels[ax] = cells
        return ax

    def labels(self) -> dict[str, Any]:
        """The panels' legend entries, each once, with their handles."""
        found = (zip(*ax.get_legend_handles_labels(), strict=True) for ax in self.panels)
        return {label: handle for pairs in found for handle, label in pairs}

    def share_y(self) -> None:
        limits = [limit for ax in self.panels for limit in ax.get_ylim()]
        for ax in self.panels:
            ax.set_ylim(min(limits), max(limits))

    def save(self, stem: Path) -> dict[str, Any]:
        """Write the PNG, the PDF and the report's small copy. Returns the figure's entry in figures.json."""
        boxes = self._arrange()
        canvas = FigureCanvasAgg(self.figure)
        canvas.draw()  # type: ignore[no-untyped-call]
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]
        picture.save(f"{stem}.png", dpi=(DPI, DPI), compress_level=3)
        picture.resize((picture.width * 2 // 3, picture.height * 2 // 3), Image.Resampling.BOX).save(
            f"{stem}.webp", quality=85, method=1
        )
        tiles = [{"box": box, "cells": []} for box in np.round(boxes, 4).tolist()]
        for tile, (ax, cells) in zip(tiles, self.panels.items(), strict=False):
            if cells is not None:
                x, y = ax.transData.transform(cells.to_numpy(float)).T / DPI
                places = zip(cells.index, x.round(3), (self.figure.get_figheight() - y).round(3), strict=True)
                tile["cells"] = [[int(row), *place] for row, *place in places if np.isfinite(place).all()]
        self.figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
        if self.table is not None:
            self.table.to_csv(f"{stem}.csv", index=False, float_format="%.6g", lineterminator="\n")
        words = {key: getattr(self, key) for key in ("title", "subtitle", "caption", "findings", "columns")}
        return {"name": stem.name, **words, "size": self.figure.get_size_inches().tolist(), "tiles": tiles}

    def _arrange(self) -> list[Box]:
        """Size the figure and put everything in its place. Returns the tiles: the panels, then the key."""
        width = self.columns * self.tile
        title = literal(self.title, int(width * _LETTERS * 0.72))
        subtitle = literal(self.subtitle, int(width * _LETTERS))
        under_title = 0.08 + 1.25 * _LINE * _lines(title)
        top = under_title + _LINE * _lines(subtitle)

        inner = self.tile - _LEFT - _RIGHT
        above = 0.1 + _LINE * max(_lines(ax.get_title()) for ax in self.panels)
        keys = self._keys()
        heights = [above + inner * self.aspect + _BOTTOM] * len(self.panels)
        heights += [_BAR] * bool(self.colours) + [0.1 + _LINE * sum(map(_lines, key)) for key in keys]
        boxes = list(self._flow(heights, top))
        height = max(y + h for _, y, _, h in boxes)
        self.figure.set_size_inches(width, math.ceil(height * 10) / 10)
        height = self.figure.get_figheight()

        def rectangle(x: float, y: float, w: float, h: float) -> Box:
            return x / width, 1 - (y + h) / height, w / width, h / height

        self.figure.text(*rectangle(0.1, 0.08, 0, 0)[:2], title, va="top", size=10, weight="bold")
        self.figure.text(*rectangle(0.1, under_title, 0, 0)[:2], subtitle, va="top", color="0.25")
        free = iter(boxes)
        for ax, (x, y, _, _) in zip(self.panels, free, strict=False):
            ax.set_position(rectangle(x + _LEFT, y + above, inner, inner * self.aspect))
        if self.colours:
            x, y, _, _ = next(free)
            bar = self.figure.add_axes(rectangle(x + _LEFT, y + 0.08, inner, 0.1))
            self.figure.colorbar(self.colours[0], bar, orientation="horizontal", label=self.colours[1])
        for key, (x, y, _, _) in zip(keys, free, strict=True):
            corner = rectangle(x + 0.08, y + 0.05, 0, 0)[:2]
            spacing = {"borderpad": 0, "borderaxespad": 0, "labelspacing": 0.35, "handletextpad": 0.6}
            self.figure.legend(key.values(), key, loc="upper left", bbox_to_anchor=corner, **spacing)
        return boxes

    def _keys(self) -> list[dict[str, Any]]:
        """The legend entries, shared among the tiles that are left in the last row."""
        entries = list(self.labels().items())
        tiles = max((-len(self.panels) % self.columns or self.columns) - bool(self.colours), 1)
        size = max(math.ceil(len(entries) / tiles), 1)
        return [dict(entries[start : start + size]) for start in range(0, len(entries), size)]

    def _flow(self, heights: list[float], top: float) -> Iterator[Box]:
        """Tiles in rows, as words are on a page."""
        for start in range(0, len(heights), self.columns):
            row = heights[start : start + self.columns]
            yield from ((column * self.tile, top, self.tile, height) for column, height in enumerate(row))
            top += max(row)


def columns_for(panels: int) -> int:
    return 2 if panels == 4 else min(panels, 3)


def write_index(
    folder: Path, title: str, caption: str, figures: Iterable[dict[str, Any]], **more: Any
) -> None:
    """figures.json, from which the reports take a folder's captions and the places of its cells."""
    index = {"title": title, "caption": caption, "figures": list(figures), **more}
    (folder / "figures.json").write_text(json.dumps(index, separators=(",", ":")), encoding="utf-8")


def _lines(text: str) -> int:
    return text.count("\n") + 1 if text else 0
