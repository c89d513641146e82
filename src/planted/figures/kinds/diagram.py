"""A phase diagram: the success rate, or a metric, as a heat map over two axes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from planted.errors import InputError
from planted.figures import sweeps
from planted.figures.drawing import heat
from planted.figures.drawing import sheet as paper
from planted.figures.keys import Figure, require_among, require_fixed_cells, with_measure
from planted.figures.kinds import curves, points
from planted.figures.reading import cards, digest, layout, table, words
from planted.figures.reading import scene as scenes
from planted.study.resolved import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.layout import Layout, Page
    from planted.figures.reading.scene import Scene
    from planted.results.loading import Results


class Diagram(Figure):
    """The success rate, or a metric, over x and y, with a panel for each estimator."""

    name: ClassVar[str] = "diagram"

    x: str | None = None
    """A swept parameter, variable or option. The default follows from the sweeps."""
    y: str | None = None
    """Another."""
    show: str = "success_rate"
    """What to show: success_rate, mean_errors or one of the study's metrics."""

    def labels(self, study: Study) -> list[str]:
        return with_measure(self.show, super().labels(study), study)

    def check(self, study: Study) -> None:
        require_fixed_cells(self.name, study)
        if len(swept := self._swept(study)) < 2:
            raise InputError("a diagram needs two swept parameters or options")
        if (self.x or self.y) and (not (self.x and self.y) or self.x == self.y):
            raise InputError("give a diagram both x and y, different from each other, or neither")
        for axis in (self.x, self.y):
            require_among(axis, swept)

    def sheets(self, scene: Scene) -> Iterator[Sheet]:
        rows = scene.rows(self.labels(scene.study))
        x, y = (self.x, self.y) if self.x and self.y else layout.plane(scene, rows, self._swept(scene.study))
        return self.pages(scene, rows, x, y)

    def pages(self, scene: Scene, rows: DataFrame, x: str, y: str) -> Iterator[Sheet]:
        laid = layout.over(scene, rows, x, y)
        keys = [*(laid.facets[name] for name in laid.facets.columns), table.SERIES]
        planes = [part.index for part in table.groups(laid.rows, keys) if part[[x, y]].nunique().min() > 1]
        shown = [row for index in planes for row in index]
        if shown:
            for page in replace(laid, rows=laid.rows[laid.rows.index.isin(shown)], by=x).pages():
                sheet = self._sheet(scene, laid, page)
                shown += list(sheet.data.index)
                yield sheet
        # A row of cells, a single cell, or an estimator without the options on the axes has no plane.
        if len(rest := rows.drop(index=list(set(shown)))):
            for part, axes in layout.natural(scene, rest, planes=False):
                if axes:
                    line = curves.Curves(kind="curves", show=self.show)
                    yield from line.pages(scene, layout.over(scene, part, axes[0], lines=None))
                else:
                    yield from points.Points(kind="points", show=self.show).pages(scene, part)

    def _swept(self, study: Study) -> list[str]:
        return [*sweeps.swept(study), *sweeps.options(study, self.labels(study))]

    def _sheet(self, scene: Scene, laid: Layout, page: Page) -> Sheet:
        x, y, measure = laid.x, laid.y, scene.measure(self.show)
        topic = f"{measure.label} over {words.symbol(x)} and {words.symbol(y)}"
        sheet = paper.Sheet(
            topic, page.setting, 1, page.period, colours=(heat.scale(page.rows, measure), measure.label)
        )
        shown, place = list(page.rows.index), None
        for title, rows in page.panels:
            plane = heat.Plane(scene, rows, x, y)
            if (
                "regions" in scene.style.overlays
                and place != (place := title.removeprefix(rows[table.SERIES].iloc[0]).strip())
                and plane.has_regions(measure)
            ):
                plane.regions(sheet.panel(f"theory, as n → ∞\n{place}".strip()), measure)
                sheet.period = page.period + 1
            panel = sheet.panel(title)
            plane.rates(panel, measure, heat.scale(page.rows, measure))
            shown += plane.choices(panel, _choices(scene, laid, rows))
        sheet.data = laid.rows.loc[list(dict.fromkeys(shown))]
        sheet.cards = cards.of_cells(scene, sheet.data, measure)
        sheet.cards.loc[heat.BLANK] = ""
        sheet.cards.loc[heat.BLANK, "note"] = "This cell was not simulated."
        self._describe(sheet, scene, laid, page)
        return sheet

    def _describe(self, sheet: Sheet, scene: Scene, laid: Layout, page: Page) -> None:
        """For a rate, the cells above 1/2, between those that surely are and those that may be."""
        measure, places = scene.measure(self.show), laid.facets.loc[page.rows.index]
        sheet.explained["heat"] = "In a heat map, each cell's colour is what was measured there."
        parts = [rows for _, rows in page.panels]
        if self.show != "success_rate":
            texts = [measure.text(rows.sort_values(self.show, na_position="first")[-1:])[0] for rows in parts]
            sheet.table_title = f"The largest {measure.label}"
        else:
            if measure.exact and 0 < (above := page.rows["signal"] > 1).mean() < 1:
                places[digest.CELLS] = above.map({False: "signal at most 1", True: "signal over 1"})
                parts = [part for rows in parts for part in table.groups(rows, [above])]
            counts = ([*(measure.of(rows) > 0.5).sum(axis=1), len(rows)] for rows in parts)
            texts = [
                f"{cells:,}{f' ({low:,} to {high:,})' * int(low < high)} of {total:,}"
                for cells, low, high, total in counts
            ]
            sheet.table_title = "The number of cells where most trials succeed"
            sheet.explained["cells"] = (
                "A range after a count of cells runs from those whose 95% intervals lie wholly above 1/2 "
                "to those whose intervals reach above it."
            )
        firsts = page.rows.loc[[rows.index[0] for rows in parts]]
        sheet.table, columns = digest.pivot(scene, firsts, texts, places=places)
        sheet.result = digest.sentence(sheet.table_title, sheet.table, columns)


def diagram(
    summary: DataFrame | Results,
    x: str,
    y: str,
    ax: Axes | None = None,
    *,
    show: str = "success_rate",
    **style: Any,
) -> Axes:
    """Draw one estimator's success rate over the columns `x` and `y`, with thresholds and the prediction.

    `show` names another column to draw, such as a metric. Select the estimator's rows first. Returns the
    axes, whose first collection is the heat map, for a colour bar.

        diagram(summary.query("estimator == 'mle'"), "a", "b", overlays=["threshold"])
    """
    with scenes.on_axes(summary, [x, y, show], ax, style) as (panel, scene, rows):
        rows = _single(scene.named(rows, [x, y]), x, y, ["estimator", *table.option_columns(rows)])
        heat.Plane(scene, rows, x, y).rates(panel, scene.measure(show), heat.scale(rows, scene.measure(show)))
    return panel.ax


def regions(summary: DataFrame | Results, x: str, y: str, ax: Axes | None = None, **style: Any) -> Axes:
    """Draw the papers' diagram over the table's range: green where recovery is possible as n grows.

    Returns the axes.

        regions(planted.load("results/pds"), "a", "b")
    """
    with scenes.on_axes(summary, [x, y], ax, style) as (panel, scene, rows):
        cells = rows.drop_duplicates([x, y, *(name for name in table.cell_columns(rows) if name != "n")])
        plane = heat.Plane(scene, _single(cells, x, y, []), x, y)
        if not plane.has_regions(scene.measure()):
            raise InputError(f"no threshold depends on {x} or {y}")
        plane.regions(panel, scene.measure())
    return panel.ax


def _choices(scene: Scene, laid: Layout, rows: DataFrame) -> DataFrame:
    """The rows of the same method and cell that choose the options on both axes for themselves."""
    chosen = [f"@chosen {axis}" for axis in (laid.x, laid.y)]
    if not set(chosen) <= set(laid.rows):
        return rows[:0]
    method = scene.methods.get(rows["estimator"].iloc[0])
    own = laid.rows.dropna(subset=chosen)
    alike = [label for label, other in scene.methods.items() if other is method]
    return own[own["estimator"].isin(alike) & own[table.MODEL].isin(set(rows[table.MODEL]))]


def _single(rows: DataFrame, x: str, y: str, others: list[str]) -> DataFrame:
    rows = rows.dropna(subset=[x, y])
    if rows.duplicated([x, y]).any():
        clash = max(table.groups(rows, [x, y]), key=len)
        names = [name for name in (*table.cell_columns(rows), *others) if clash[name].nunique() > 1]
        raise InputError(
            f"several rows have the same {x} and {y}: select one {(names or ['setting'])[0]} first"
        )
    if rows[[x, y]].nunique().min() < 2:
        raise InputError(f"a diagram needs two or more values of both {x} and {y}")
    return rows
