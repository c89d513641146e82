"""The success rate, or a metric, against one axis."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from planted.figures.along import Along
from planted.figures.drawing import lines
from planted.figures.keys import with_measure
from planted.figures.reading import cards, digest, layout, table, words
from planted.figures.reading import scene as scenes
from planted.study.resolved import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from planted.figures.drawing.panel import Panel
    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.scene import Scene
    from planted.results.loading import Results


class Curves(Along):
    """The success rate, or a metric, against x."""

    name: ClassVar[str] = "curves"
    #: Whether its table has the 50% points, where there can be some, in place of the rates.
    half_points: ClassVar[bool] = True

    show: str = "success_rate"
    """What to show: success_rate, mean_errors or one of the study's metrics."""

    def labels(self, study: Study) -> list[str]:
        return with_measure(self.show, super().labels(study), study)

    def topic(self, scene: Scene) -> str:
        return scene.measure(self.show).label

    def cards(self, scene: Scene, rows: DataFrame) -> DataFrame:
        return cards.of_cells(scene, rows, scene.measure(self.show))

    def draw(self, panel: Panel, scene: Scene, rows: DataFrame, page: DataFrame, x: str, by: str) -> None:
        measure, drawn = scene.measure(self.show), lines.Lines(panel, scene, rows, page, x, by)
        drawn.measured(measure, table.upper_rate if self.show == "success_rate" else None)
        drawn.thresholds(exact=measure.exact)
        if measure.exact:
            drawn.predictions(lambda model: model.prediction(), lambda chance: chance)
        if self.show == "success_rate":
            panel.ax.set_ylim(-0.03, 1.03)
        elif self.show == "mean_errors":
            lines.count_axis(panel.ax, page)

    def describe(self, sheet: Sheet, scene: Scene, rows: DataFrame, x: str) -> None:
        measure = scene.measure(self.show)
        sheet.explained["bars"] = "Points are measured, and their bars are 95% intervals."
        placed = rows.dropna(subset=x)
        facets = layout.over(scene, placed, x).facets
        keys = [facets[name] for name in facets.columns]
        paths = (
            table.is_path(part.sort_values(x), x) and len(part) > 1
            for part in table.groups(placed, [*keys, table.SERIES])
        )
        # A search has its own crossing, and one estimate of it is enough.
        swept = table.is_number(table.ordered(placed[x])) and not scene.searching(rows).any()
        if self.half_points and self.show == "success_rate" and swept and all(paths):
            halves = digest.half_points(scene, placed, x, keys)
            sheet.table, places = digest.pivot(
                scene, halves, list(map(digest.crossing_text, halves.to_dict("records")))
            )
            sheet.table_title = f"The {words.symbol(x)} of 50% success"
        else:
            sheet.table, places = digest.pivot(scene, rows, measure.text(rows), [x])
            sheet.table_title = (
                f"The mean number of {measure.label}"
                if self.show == "mean_errors"
                else f"The {measure.label}"
            )
        sheet.result = digest.sentence(sheet.table_title, sheet.table, places)


def curves(
    summary: DataFrame | Results,
    x: str,
    by: str = "estimator",
    ax: Axes | None = None,
    *,
    show: str = "success_rate",
    **style: Any,
) -> Axes:
    """Draw the success rate against the column `x`, with intervals, thresholds and the prediction.

    There is a line for each value of `by`. `show` names another column to draw, such as a metric. Rows that
    do not lie along one path through the parameters are left as points. Returns the axes.

        curves(summary.query("b == 5"), "a", colours={"mle": "black"}).legend()
    """
    with scenes.on_axes(summary, [x, by, show], ax, style) as (panel, scene, rows):
        rows = scene.named(rows[rows[show].notna().groupby(rows["estimator"]).transform("any")], [x])
        table.require(rows)
        Curves(kind="curves", show=show).draw(panel, scene, rows, rows, x, by)
    return panel.ax
