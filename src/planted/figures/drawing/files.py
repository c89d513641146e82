"""A figure's files, and the index from which the report shows it."""

import base64
import io
import json
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from planted.figures.drawing.panel import Panel
from planted.figures.drawing.sheet import DPI, Sheet
from planted.figures.reading.latex import tabular
from planted.figures.reading.table import public

INDEX = "figures.json"


def save(sheet: Sheet, stem: Path, title: str, caption: str = "") -> dict[str, Any]:
    """Write an arranged sheet's pictures, data, table and caption. Returns its entry in the index."""
    sheet.canvas.draw()
    picture = Image.fromarray(np.asarray(sheet.canvas.buffer_rgba())).convert("RGB")
    picture.save(f"{stem}.png", dpi=(DPI, DPI), compress_level=2)
    panels = [_marks(panel, sheet) for panel in sheet.panels if panel.marks]
    sheet.figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
    public(sheet.data).to_csv(f"{stem}.csv", index=False, float_format="%.12g", lineterminator="\n")
    if len(sheet.table):
        Path(f"{stem}.tex").write_text(tabular(sheet.table, sheet.table_title), encoding="utf-8")
    explained = sheet.explained | {k: v for panel in sheet.panels for k, v in panel.explained.items() if v}
    reading = list(dict.fromkeys(explained.values()))
    paragraphs = filter(None, (title, sheet.setting, caption, " ".join(reading), sheet.result))
    words = "\n\n".join(textwrap.fill(paragraph, 100, break_on_hyphens=False) for paragraph in paragraphs)
    Path(f"{stem}.txt").write_text(words + "\n", encoding="utf-8")
    return {
        "name": stem.name,
        "title": title,
        "setting": sheet.setting,
        "caption": caption,
        "result": sheet.result,
        "reading": reading,
        "table": {"title": sheet.table_title, **sheet.table.to_dict("split", index=False)},
        "size": sheet.figure.get_size_inches().tolist(),
        # The report has the heading as text, so its picture starts below that.
        "shown": [picture.width / DPI, picture.height / DPI - sheet.heading],
        "picture": _webp(
            picture.crop((0, round(sheet.heading * DPI), *picture.size)), picture.width * 2 // 3
        ),
        "thumbnail": _webp(picture.crop(_extent(sheet)), 480),
        "panels": panels,
        "cards": sheet.cards.to_dict("split", index=False),
    }


def write_index(folder: Path, figures: Iterable[dict[str, Any]], **about: Any) -> None:
    index = {**about, "figures": list(figures)}
    (folder / INDEX).write_text(json.dumps(index, separators=(",", ":")), encoding="utf-8")


def _marks(panel: Panel, sheet: Sheet) -> dict[str, Any]:
    """The panel's box as shares of the picture, and its marks as shares of the box, from the top left."""
    ax = panel.ax
    to_box = ax.transData + ax.transAxes.inverted()

    def shares(x: Any, y: Any) -> list[list[float]]:
        across, up = to_box.transform(np.column_stack([x, y])).T
        return [across.round(4).tolist(), (1 - up).round(4).tolist()]

    x, y, rows, lines = zip(*panel.marks, strict=True)
    left, bottom, width, height = ax.get_position().bounds
    shown = 1 - sheet.heading / sheet.figure.get_figheight()
    found = {
        "title": ax.get_title().replace("\n", " ").replace(r"\$", "$"),
        "box": np.round([left, 1 - (bottom + height) / shown, width, height / shown], 5).tolist(),
        "marks": list(
            zip(*shares(x, y), sheet.cards.index.get_indexer(pd.Index(rows)).tolist(), lines, strict=True)
        ),
    }
    if panel.edges:
        xs, ys = panel.edges
        found["edges"] = [shares(xs, np.full(len(xs), ys[0]))[0], shares(np.full(len(ys), xs[0]), ys)[1]]
    return found


def _extent(sheet: Sheet) -> tuple[int, int, int, int]:
    """The pixels of the first row of panels, or of the first two panels of it."""
    first, last = sheet.panels[0].ax.bbox, sheet.panels[min(sheet.columns, 2) - 1].ax.bbox
    height = sheet.figure.bbox.height
    return int(first.x0) - 3, int(height - first.y1) - 3, int(last.x1) + 4, int(height - first.y0) + 4


def _webp(picture: Image.Image, width: int) -> str:
    scale = min(width / picture.width, 16_000 / picture.height)  # the format's limit
    small = picture.resize(
        (round(picture.width * scale), round(picture.height * scale)), Image.Resampling.BOX
    )
    small.save(file := io.BytesIO(), "webp", quality=85, method=0)
    return base64.b64encode(file.getvalue()).decode()
