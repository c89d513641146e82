"""The time that a trial takes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from planted.errors import InputError
from planted.figures import sweeps
from planted.figures.along import Along
from planted.figures.drawing import lines
from planted.figures.reading import cards, digest, layout, measures, table, trials
from planted.study.resolved import Study

if TYPE_CHECKING:
    from pandas import DataFrame

    from planted.figures.drawing.panel import Panel
    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.measures import Measure
    from planted.figures.reading.scene import Scene


class Time(Along):
    """The seconds of a trial against x. Verdicts, which know the truth, are shown only if they are named."""

    name: ClassVar[str] = "time"

    def labels(self, study: Study) -> list[str]:
        verdicts = sweeps.verdicts(study)
        if found := [label for label in super().labels(study) if self.estimators or label not in verdicts]:
            return found
        raise InputError(
            f"{verdicts[0]} is a verdict that knows the truth; to time it anyway, name it in estimators"
        )

    def topic(self, scene: Scene) -> str:
        return "time"

    def sheets(self, scene: Scene) -> Iterator[Sheet]:
        names = {
            label: f"{scene.name(label)} (verdict, knows the truth)" for label in sweeps.verdicts(scene.study)
        }
        scene = scene.styled(scene.style.model_copy(update={"names": scene.style.names | names}))
        rows = scene.rows(self.labels(scene.study), searched=True)
        seconds = trials.column(scene.results.parquet, scene.summary, "seconds", rows.index)
        for laid in layout.along(scene, rows, self.x, self.lines or "estimator"):
            facets = laid.facets.drop(columns="signal", errors="ignore")
            keys = [
                *(facets[name] for name in facets.columns),
                laid.x,
                table.SERIES,
                *[laid.by] * (laid.by != "estimator"),
            ]
            pooled = laid.rows.loc[:, :"trials"].join(laid.rows.filter(regex="^@"))
            kept = []
            for part in table.groups(pooled, keys, sort=False):
                times = np.maximum(np.concatenate([seconds[row] for row in part.index]), 1e-9)
                varying = [name for name in table.cell_columns(part) if part[name].nunique() > 1]
                pooled.loc[part.index[0], varying] = np.nan
                pooled.loc[part.index[0], ["trials", *_SECONDS]] = (
                    len(times),
                    *np.quantile(times, [0.5, 0.1, 0.9]),
                )
                kept.append(part.index[0])
            yield from self.pages(scene, replace(laid, rows=pooled[pooled.index.isin(kept)], facets=facets))

    def cards(self, scene: Scene, rows: DataFrame) -> DataFrame:
        return cards.headed(scene, rows, {"median seconds (10% to 90%)": _measure().text(rows)})

    def draw(self, panel: Panel, scene: Scene, rows: DataFrame, page: DataFrame, x: str, by: str) -> None:
        lines.Lines(panel, scene, rows, page, x, by).measured(_measure())
        lines.decades(panel.ax, page[_SECONDS[1]].min(), page[_SECONDS[2]].max())

    def describe(self, sheet: Sheet, scene: Scene, rows: DataFrame, x: str) -> None:
        sheet.explained["time"] = (
            "Times are medians on one graph, over all the signals unless signal is the axis, with "
            "bars from the "
            "10th to the 90th percentile. Sampling is not counted, and work that estimators share is "
            "charged to each."
        )
        sheet.table_title = "Median seconds (10th to 90th percentile)"
        sheet.table, places = digest.pivot(scene, rows, _measure().text(rows), [x])
        sheet.result = digest.sentence(sheet.table_title, sheet.table, places)


_SECONDS = ("seconds", "seconds_10th", "seconds_90th")


def _measure() -> Measure:
    return measures.Measure(_SECONDS[0], "seconds a trial", _SECONDS[1], _SECONDS[2])
