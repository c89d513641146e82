"""How the signal of 50% success moves with n."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from planted.errors import InputError
from planted.figures import sweeps
from planted.figures.drawing import crossings, lines
from planted.figures.drawing import sheet as paper
from planted.figures.keys import Figure, require_fixed_trials
from planted.figures.reading import digest, layout, table
from planted.figures.reading import scene as scenes
from planted.study.resolved import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from planted.figures.drawing.crossings import Branch
    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.between import Between
    from planted.figures.reading.scene import Scene
    from planted.results.loading import Results

_AXES = ("n", "signal")
_LARGEST_N = 10**12


class Scaling(Figure):
    """The signal of 50% success against n, from sweeps of both, beside the prediction for far larger n."""

    name: ClassVar[str] = "scaling"

    def check(self, study: Study) -> None:
        if not set(_AXES) <= set(sweeps.swept(study)):
            raise InputError("scaling needs sweeps of both n and signal")
        require_fixed_trials(self.name, study)

    def sheets(self, scene: Scene) -> Iterator[Sheet]:
        for page in layout.over(scene, scene.rows(self.labels(scene.study)), *_AXES).pages():
            sheet = paper.Sheet("the signal of 50% success against n", page.setting, period=page.period)
            first, panels = 0, []
            for title, rows in page.panels:
                panels.append((title, _branches(scene, rows, first)))
                first += len(rows)
            crossings.fill(sheet, scene, panels, page.rows, _AXES)
            yield sheet


def scaling(summary: DataFrame | Results, ax: Axes | None = None, **style: Any) -> Axes:
    """Draw the signal of 50% success against n, beside the prediction, from a sweep of n and signal.

    Returns the axes.

        scaling(planted.load("results/scaling")).legend()
    """
    with scenes.on_axes(summary, [*_AXES, "successes"], ax, style) as (panel, scene, rows):
        rows = scene.named(rows)
        if not all(
            table.is_path(part.sort_values("signal"), "signal")
            for part in table.groups(rows, ["n", table.SERIES])
        ):
            raise InputError("a 50% signal is found along one path: select one value of the other parameters")
        branches = _branches(scene, rows, 0)
        crossings.draw(panel, scene, branches, crossings.axes_of(branches, rows, _AXES))
    return panel.ax


def _branches(scene: Scene, rows: DataFrame, first: int) -> list[Branch]:
    """A line of crossings for each series. Their rows are numbered from `first`."""
    found = []
    for line, look in lines.series(scene, rows, rows, "estimator"):
        sizes = table.groups(line, ["n"])
        halves = digest.half_points(scene, line.sort_values("n"), "signal", ["n"])
        halves.index = range(first, first := first + len(halves))  # type: ignore[assignment]
        ranges = np.array([[part["signal"].min(), part["signal"].max()] for part in sizes])
        betweens = [scene.between(part, ["signal"]) for part in sizes]
        plane = scene.between(line, _AXES) if len(sizes) > 1 else None
        reach = _reach(plane, line["n"].max(), line["signal"].min())
        found.append(crossings.Branch(halves, *_AXES, ranges, betweens, plane, look, None, reach))
    return found


def _reach(plane: Between | None, n: int, signal: float) -> float:
    """The n up to which the prediction is drawn: far, unless the degrees, and so its cost, grow with n."""
    degrees = [
        sum(model.expected_pairs) / model.n if plane and (model := plane(size, signal)) else math.inf
        for size in (n, _LARGEST_N)
    ]
    return _LARGEST_N if degrees[1] < 100 * degrees[0] else n
