"""One published figure: a heading, a grid of panels and a key.

Everything has a place in inches. That is faster than a layout engine, and it makes each panel a tile that
the report can cut out, and rearrange on a narrow screen.
"""

import json
import math
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.container import ErrorbarContainer
from matplotlib.figure import Figure
from PIL import Image

from planted.figures.style import literal

DPI = 300
_LEFT, _RIGHT, _BOTTOM = 0.52, 0.12, 0.42  # around a panel
_LINE, _BAR = 0.14, 0.55  # the heights of a line of text, and of a colour bar with its labels
_LETTERS = 15  # to the inch, at most

Key = dict[str, Any]  # legend entries: a handle for each label
Box = tuple[float, float, float, float]  # left, top, width, height


@dataclass
class Sheet:
    kind: str  # names its files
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
        ax = self.figure.add_axes((0, 0, (self.tile - _LEFT - _RIGHT) / self.figure.get_figwidth(), 1))
        ax.set_title(literal(title, int((self.tile - 0.3) * _LETTERS)), y=1)
        self.panels[ax] = cells
        return ax

    def labels(self) -> Key:
        """The panels' legend entries, each once, with their handles."""
        found = (zip(*ax.get_legend_handles_labels(), strict=True) for ax in self.panels)
        return {label: handle for pairs in found for handle, label in pairs}

    def share_y(self) -> None:
        limits = [limit for ax in self.panels for limit in ax.get_ylim()]
        for ax in self.panels:
            ax.set_ylim(min(limits), max(limits))

    def save(self, stem: Path) -> dict[str, Any]:
        """Write the PNG, the PDF, the caption and the report's copy. Returns its entry in figures.json."""
        boxes = self.arrange()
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
        paragraphs = (self.title, self.subtitle, self.caption, *self.findings)
        text = "\n\n".join(textwrap.fill(paragraph, 100) for paragraph in paragraphs)
        Path(f"{stem}.txt").write_text(text + "\n", encoding="utf-8")
        words = {key: getattr(self, key) for key in ("title", "subtitle", "caption", "findings", "columns")}
        return {"name": stem.name, **words, "size": self.figure.get_size_inches().tolist(), "tiles": tiles}

    def arrange(self) -> list[Box]:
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
        indents = [_BAR * bool(self.colours), *[0.0] * (len(keys) - 1)]
        heights += [
            indent + 0.1 + _LINE * sum(map(_lines, key)) for key, indent in zip(keys, indents, strict=True)
        ]
        boxes = list(self._flow(heights, top))
        height = max(y + h for _, y, _, h in boxes)
        self.figure.set_size_inches(width, math.ceil(height * 10) / 10)
        height = self.figure.get_figheight()

        def rectangle(x: float, y: float, w: float, h: float) -> Box:
            return x / width, 1 - (y + h) / height, w / width, h / height

        self.figure.text(*rectangle(0.1, 0.08, 0, 0)[:2], title, va="top", size=10, weight="bold")
        self.figure.text(*rectangle(0.1, under_title, 0, 0)[:2], subtitle, va="top", color="0.25")
        free = boxes[len(self.panels) :]
        for ax, (x, y, _, _) in zip(self.panels, boxes, strict=False):
            ax.set_position(rectangle(x + _LEFT, y + above, inner, inner * self.aspect))
        if self.colours:
            x, y, _, _ = free[0]
            bar = self.figure.add_axes(rectangle(x + _LEFT, y + 0.08, inner, 0.1))
            self.figure.colorbar(self.colours[0], bar, orientation="horizontal", label=self.colours[1])
        for key, indent, (x, y, _, _) in zip(keys, indents, free, strict=True):
            corner = rectangle(
                x + (_LEFT if indent else max(0.08, self.tile - 2.95)), y + indent + 0.05, 0, 0
            )[:2]
            spacing = {"borderpad": 0, "borderaxespad": 0, "labelspacing": 0.35, "handletextpad": 0.6}
            if key:
                self.figure.legend(key.values(), key, loc="upper left", bbox_to_anchor=corner, **spacing)
        return boxes

    def _keys(self) -> list[Key]:
        """The legend, shared among the tiles that are left in the last row. The first has any colour bar."""
        tiles = -len(self.panels) % self.columns or self.columns
        entries = self.labels()
        measured = {label: each for label, each in entries.items() if isinstance(each, ErrorbarContainer)}
        guides = {label: each for label, each in entries.items() if label not in measured}
        if not (measured and guides and tiles > 1):
            return _shared(measured | guides, tiles, _BAR / _LINE if self.colours else 0)
        first = tiles - 1 if len(measured) > len(guides) + 1 else 1
        return _shared(measured, first) + _shared(guides, tiles - first)

    def _flow(self, heights: list[float], top: float) -> Iterator[Box]:
        """Tiles in rows, as words are on a page."""
        for start in range(0, len(heights), self.columns):
            row = heights[start : start + self.columns]
            yield from ((column * self.tile, top, self.tile, height) for column, height in enumerate(row))
            top += max(row)


def columns_for(panels: int, period: int = 0) -> int:
    """Panels that repeat with a short period line up in columns."""
    if period in (2, 3) and panels % period == 0:
        return period
    return 2 if panels == 4 else min(panels, 3)


def save_all(sheets: Iterable[Sheet], folder: Path) -> list[dict[str, Any]]:
    """The files are named by kind: diagram, curves, curves-2 and so on."""
    entries, drawn = [], Counter[str]()
    for sheet in sheets:
        drawn[sheet.kind] += 1
        entries.append(sheet.save(folder / (sheet.kind + f"-{drawn[sheet.kind]}" * (drawn[sheet.kind] > 1))))
    return entries


def write_index(
    folder: Path, title: str, caption: str, figures: Iterable[dict[str, Any]], **more: Any
) -> None:
    """figures.json, from which the reports take a folder's captions and the places of its cells."""
    index = {"title": title, "caption": caption, "figures": list(figures), **more}
    (folder / "figures.json").write_text(json.dumps(index, separators=(",", ":")), encoding="utf-8")


def _shared(entries: Key, tiles: int, taken: float = 0) -> list[Key]:
    """Keys of about the same height, of which the first has some lines already `taken`."""
    keys: list[Key] = [{} for _ in range(tiles)]
    height = (taken + sum(map(_lines, entries))) / tiles
    for label, handle in entries.items():
        keys[int((taken + _lines(label) / 2) / height)][label] = handle
        taken += _lines(label)
    return [key for number, key in enumerate(keys) if key or number == 0]


def _lines(text: str) -> int:
    return text.count("\n") + 1 if text else 0
