"""The estimators of single cells, side by side."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from planted.figures.drawing import guides, lines
from planted.figures.drawing import sheet as paper
from planted.figures.keys import Figure, require_fixed_cells, with_measure
from planted.figures.reading import cards, digest, layout, table
from planted.study.resolved import Study

if TYPE_CHECKING:
    from pandas import DataFrame

    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.scene import Scene


class Points(Figure):
    """The estimators side by side, with a panel for each cell."""

    name: ClassVar[str] = "points"

    show: str = "success_rate"
    """What to show: success_rate, mean_errors or one of the study's metrics."""

    def labels(self, study: Study) -> list[str]:
        return with_measure(self.show, super().labels(study), study)

    def check(self, study: Study) -> None:
        require_fixed_cells(self.name, study)

    def sheets(self, scene: Scene) -> Iterator[Sheet]:
        return self.pages(scene, scene.rows(self.labels(scene.study)))

    def pages(self, scene: Scene, rows: DataFrame) -> Iterator[Sheet]:
        measure = scene.measure(self.show)
        for page in layout.over(scene, rows.assign(**{"@cell": ""}), "@cell").pages():
            sheet = paper.Sheet(
                measure.label, page.setting, period=page.period, kind=self.name, data=page.rows
            )
            for title, part in page.panels:
                panel = sheet.panel(title)
                rate = self.show == "success_rate"
                lines.Lines(panel, scene, part, part, "@cell", "estimator").measured(
                    measure, table.upper_rate if rate else None
                )
                panel.ax.set(xlabel="", xticks=[], **({"ylim": (-0.03, 1.03)} if rate else {}))
                if measure.exact and "prediction" in scene.style.overlays:
                    guides.predicted_chance().draw(panel, [-0.5, 0.5], [part["predicted"].iloc[0]] * 2)
            sheet.share("y")
            sheet.explained["bars"] = "Points are measured, and their bars are 95% intervals."
            sheet.cards, sheet.table_title = cards.of_cells(scene, page.rows, measure), f"The {measure.label}"
            sheet.table, places = digest.pivot(scene, page.rows, measure.text(page.rows))
            sheet.result = digest.sentence(sheet.table_title, sheet.table, places)
            yield sheet
