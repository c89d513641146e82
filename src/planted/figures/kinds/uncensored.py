"""A censored model on its way to the uncensored one with the same edges."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np

from planted.errors import InputError
from planted.figures.drawing import axes, guides, looks
from planted.figures.drawing import sheet as paper
from planted.figures.keys import require_fixed_cells
from planted.figures.kinds.curves import Curves
from planted.figures.reading import layout, table, words
from planted.models.block import BlockModel
from planted.study.resolved import Study
from planted.theory.divergence import closest

if TYPE_CHECKING:
    from planted.arrays import Floats
    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.layout import Layout
    from planted.figures.reading.scene import Scene


class Uncensored(Curves):
    """The signal and the success rate as more pairs are revealed while the edges stay the same."""

    name: ClassVar[str] = "uncensored"
    shows_searches: ClassVar[bool] = False
    half_points: ClassVar[bool] = False

    show: Literal["success_rate"] = "success_rate"

    def check(self, study: Study) -> None:
        require_fixed_cells(self.name, study)
        models = [model for model in study.models if isinstance(model, BlockModel) and model.censored]
        alike = (
            model.n == models[0].n
            and model.k == models[0].k
            and np.allclose(_profiles(model), _profiles(models[0]))
            for model in models
        )
        if len(models) < max(2, len(study.models)) or not all(alike):
            raise InputError("uncensored needs censored cells that differ in t and share n, rho, t·p and t·q")
        super().check(study)

    def sheets(self, scene: Scene) -> Iterator[Sheet]:
        rows = scene.rows(self.labels(scene.study))
        typed = scene.typed(rows).iloc[np.argsort([model.alpha for model in rows[table.MODEL]])]
        rising = [name for name in typed.columns if typed[name].is_monotonic_increasing]
        return self.pages(scene, layout.over(scene, rows, self.x or [*rising, "signal"][0]))

    def pages(self, scene: Scene, laid: Layout) -> Iterator[Sheet]:
        rows = laid.rows
        sheet = paper.Sheet("from censored to uncensored", scene.setting(rows, [laid.x]), data=rows)
        panel, axis = sheet.panel("theory"), axes.Axis.of(rows, laid.x)
        cells = rows.dropna(subset=laid.x).drop_duplicates(laid.x).sort_values(laid.x)
        x, models, look = axis.place(cells[laid.x]), list(cells[table.MODEL]), looks.marker("o")
        if not axis.categories and (between := scene.between(cells, [laid.x])):
            low, high, log = guides.span_of(axis)
            x = (np.geomspace if log else np.linspace)(low, high, 100)
            models, look = list(map(between, x.tolist())), looks.line()
        signals, limit = (
            [model.signal if model else math.nan for model in models],
            closest(_profiles(rows[table.MODEL].iloc[0])),
        )
        panel.ax.plot(x, signals, **looks.mixed(look, {"color": "#b2182b"}))
        panel.ax.axhline(limit, **looks.line(1, "#b2182b", linestyle=":"))
        panel.key("signal from the edges alone", looks.line(1, "#b2182b", linestyle=":"))
        panel.ax.set(ylabel="signal", ylim=(0, 1.1 * np.nanmax([*signals, 1])))
        axis.apply(panel.ax, "x")
        self.draw(sheet.panel("measured"), scene, rows, rows, laid.x, "estimator")
        sheet.cards = self.cards(scene, rows)
        self.describe(sheet, scene, rows, laid.x)
        sheet.explained["uncensored"] = (
            "As more pairs are revealed with the edges held fixed, the counts of absent pairs grow "
            "noisier, so the "
            f"signal falls towards that of the edges alone, {words.value_text(float(f'{limit:.3g}'))}."
        )
        yield sheet


def _profiles(model: BlockModel) -> Floats:
    """Each community's expected edges to the others, over log n."""
    return np.asarray(model.shares * model.alpha * model.P * model.n / math.log(model.n))
