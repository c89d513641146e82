"""Small studies, really run, and the figures that they get."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.transforms import Bbox

import planted
from planted.figures import study as figures

MINE = """\
import numpy as np

import planted


def first(graph, model, rng, **options):
    degrees = np.asarray(graph.to_matrices()[0].sum(axis=1)).ravel()
    return (np.argsort(np.argsort(-degrees)) >= (model.K if model.planted else model.n // 2)).astype(int)


def second(graph, model, rng, **options):
    return first(graph, model, rng)


def stuck(graph, model, rng):
    raise planted.NotConverged("it gave up")


def guess(graph, model, rng, **options):
    return rng.integers(2, size=model.n)
"""


def run(folder, text, name="mine"):
    (folder / "mine.py").write_text(MINE)
    (folder / f"{name}.yaml").write_text(text, encoding="utf-8")
    return planted.run(folder / f"{name}.yaml", results=folder / "results", progress=False)


def sheets(results, check=None):
    """The study's sheets, arranged. `check` is called on each while its style is in force."""
    found = []
    for figure, style, sheet, _ in figures.sheets(results):
        sheet.kind = sheet.kind or figure.name
        if check:
            sheet.arrange(results.study.title if style.title else None, style.width)
            check(sheet)
        found.append(sheet)
    return found


def points(ax, gid=None, label=None):
    """The finite points of the lines with this gid, or this label."""
    found = [
        each.get_xydata()
        for each in ax.lines
        if (each.get_gid() == gid if gid else each.get_label() == label)
    ]
    every = np.vstack([np.empty((0, 2)), *found])
    return every[np.isfinite(every).all(axis=1)]


def assert_tidy(sheet):
    figure, renderer = sheet.figure, sheet.canvas.get_renderer()
    boxes = [each.get_tightbbox(renderer) for each in (*figure.axes, *figure.legends, *figure.texts)]
    assert Bbox.union([figure.bbox, *boxes]).bounds == pytest.approx(figure.bbox.bounds, abs=1), (
        "something is cut off"
    )
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2)), "two parts overlap"
    for ax in figure.axes:
        low, high = ax.get_xlim()
        ticks = [tick for tick in ax.get_xticklabels() if low <= tick.get_position()[0] <= high]
        numbers = [tick.get_window_extent(renderer) for tick in ticks]
        assert not any(first.overlaps(second) for first, second in combinations(numbers, 2))
