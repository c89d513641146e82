"""The failure rate on a logarithmic axis, where rare failures can be told apart."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from planted.figures.along import Along
from planted.figures.drawing import lines, looks
from planted.figures.reading import cards, digest, measures
from planted.figures.reading import scene as scenes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from planted.figures.drawing.panel import Panel
    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.scene import Scene
    from planted.results.loading import Results

_NONE = "A downward arrow is the upper end of the interval of a cell in which no failure was seen."


class Failures(Along):
    """The failure rate against x, on a logarithmic axis, beside the prediction."""

    name: ClassVar[str] = "failures"

    def topic(self, scene: Scene) -> str:
        return "rate of failure"

    def measured(self, scene: Scene, rows: DataFrame) -> DataFrame:
        return measures.with_failures(rows)

    def cards(self, scene: Scene, rows: DataFrame) -> DataFrame:
        return cards.of_cells(scene, rows, measures.FAILURES)

    def draw(self, panel: Panel, scene: Scene, rows: DataFrame, page: DataFrame, x: str, by: str) -> None:
        seen = rows["failures"] > 0
        shown = rows.assign(**{name: rows[name].where(seen) for name in ("failure_rate", "failure_rate_low")})
        drawn = lines.Lines(panel, scene, shown, page, x, by)
        drawn.measured(measures.FAILURES, lambda part: 1 - part["successes"] / part["trials"])
        limits = [each for each in drawn.placed() if (each[0]["failures"] == 0).any()]
        for number, (part, at, look) in enumerate(limits):
            none, beside = (part["failures"] == 0).to_numpy(), lines.nudged(panel.ax, number, len(limits))
            arrow = looks.marker("$\\downarrow$", 2, look["color"], markeredgewidth=0.2)
            panel.ax.plot(at[none], part["failure_rate_high"][none], gid="none", transform=beside, **arrow)
            panel.key("no failure seen: upper limit", arrow | {"color": "0.4"}, _NONE)
        drawn.thresholds(exact=scene.exact)
        if scene.exact:
            drawn.predictions(
                lambda model: model.predicted_failure() or np.nan,
                lambda chance: np.where(chance < 1, 1 - chance, np.nan),
            )
        lines.decades(
            panel.ax, page["failure_rate"].where(page["failures"] > 0, page["failure_rate_high"]).min() / 3, 1
        )

    def describe(self, sheet: Sheet, scene: Scene, rows: DataFrame, x: str) -> None:
        sheet.explained["bars"] = "Points are measured, and their bars are 95% intervals."
        sheet.table_title = "The rate of failure"
        sheet.table, places = digest.pivot(scene, rows, measures.FAILURES.text(rows), [x])
        sheet.result = digest.sentence(sheet.table_title, sheet.table, places)


def failures(
    summary: DataFrame | Results, x: str, by: str = "estimator", ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw the failure rate against the column `x` on a logarithmic axis: a line for each value of `by`.

    Returns the axes.

        failures(planted.load("results/tails"), "signal").legend()
    """
    with scenes.on_axes(summary, [x, by, "successes"], ax, style) as (panel, scene, rows):
        figure = Failures(kind="failures")
        rows = scene.named(figure.measured(scene, rows), [x])
        figure.draw(panel, scene, rows, rows, x, by)
    return panel.ax
