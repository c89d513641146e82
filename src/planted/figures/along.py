"""What the kinds of figure that draw lines against one axis have in common."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from planted.errors import InputError
from planted.figures import sweeps
from planted.figures.drawing import sheet as paper
from planted.figures.keys import Figure, require_among, require_fixed_cells
from planted.figures.reading import cards, layout, words
from planted.study.resolved import Study

if TYPE_CHECKING:
    from pandas import DataFrame

    from planted.figures.drawing.panel import Panel
    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.layout import Layout
    from planted.figures.reading.scene import Scene


class Along(Figure):
    """A subclass writes `topic`, `draw` and `describe`. Its lines and panels are laid out for it."""

    #: Whether a search's cells can be shown, against what it searched.
    shows_searches: ClassVar[bool] = True

    x: str | None = None
    """A swept parameter, variable or option, or signal. The default follows from the sweeps."""
    lines: str | None = None
    """What the lines of one panel differ in: estimator, or a sweep. The default is n, if n is swept."""

    def check(self, study: Study) -> None:
        if not self.shows_searches:
            require_fixed_cells(self.name, study)
        names = [*sweeps.swept(study), *sweeps.options(study, self.labels(study))]
        names = [*names, *["signal"] * sweeps.has_signal(study)] if sweeps.fixed_cells(study) else []
        searched = sweeps.searched(study) * self.shows_searches
        require_among(self.x, list(dict.fromkeys([*names, *searched])))
        names = ["estimator", "n", *sweeps.swept(study), *sweeps.swept(study, searching=True)]
        require_among(self.lines, list(dict.fromkeys(names)))
        if self.lines and self.lines == self.x:
            raise InputError(f"{self.x} is on the x axis, so the lines cannot differ in it")

    def sheets(self, scene: Scene) -> Iterator[Sheet]:
        rows = scene.rows(self.labels(scene.study), searched=self.shows_searches)
        for each in layout.along(scene, self.measured(scene, rows), self.x, self.lines):
            yield from self.pages(scene, each)

    def pages(self, scene: Scene, laid: Layout) -> Iterator[Sheet]:
        for page in laid.pages():
            topic = f"{self.topic(scene)} against {words.symbol(laid.x)}"
            sheet = paper.Sheet(topic, page.setting, period=page.period, kind=self.name, data=page.rows)
            for title, rows in page.panels:
                self.draw(sheet.panel(title), scene, rows, page.rows, laid.x, laid.by)
            sheet.share("y")
            sheet.cards = self.cards(scene, page.rows)
            self.describe(sheet, scene, page.rows, laid.x)
            yield sheet

    def measured(self, scene: Scene, rows: DataFrame) -> DataFrame:
        """The rows to draw, from those of the summary."""
        return rows

    def cards(self, scene: Scene, rows: DataFrame) -> DataFrame:
        return cards.of_cells(scene, rows)

    def topic(self, scene: Scene) -> str:
        """What is on the y axis, for a title."""
        raise NotImplementedError

    def draw(self, panel: Panel, scene: Scene, rows: DataFrame, page: DataFrame, x: str, by: str) -> None:
        """Draw one panel's rows. Those of the whole page decide the scale and the colours."""
        raise NotImplementedError

    def describe(self, sheet: Sheet, scene: Scene, rows: DataFrame, x: str) -> None:
        """Give the sheet its result, its small table, and how to read it."""
        raise NotImplementedError
