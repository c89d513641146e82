"""The lines that come from theory: thresholds as n grows, and the genie's prediction for each n."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from planted.arrays import Floats
from planted.figures.drawing import looks, tracing
from planted.figures.drawing.axes import Axis
from planted.figures.drawing.panel import Panel
from planted.figures.reading.between import Between
from planted.figures.reading.scene import Scene
from planted.figures.reading.table import MODEL, is_path
from planted.models.base import Model, Threshold

_SAMPLED = 41  # cells that are asked which thresholds apply
_ANALYTIC = (
    "Lines without markers, solid or in long dashes, are thresholds as n grows. At finite n a transition can "
    "lie on either side."
)
_PREDICTED = (
    "Short dashes are the prediction, for that n, of the genie, which labels each vertex knowing all the "
    "others."
)


@dataclass(frozen=True)
class Guide:
    """A line that lies where `excess(model)` is 0. The easy side is positive."""

    name: str
    label: str
    excess: Callable[[Any], float]
    look: looks.Look
    meaning: str

    def at(self, between: Between, *point: float) -> float:
        """The excess. Between whole values of K it is interpolated, or the line would be stairs."""
        for place, (name, x) in enumerate(zip(between.names, point, strict=True)):
            if name == "K" and x % 1:
                below, above = (
                    self.at(between, *point[:place], whole, *point[place + 1 :])
                    for whole in (x // 1, x // 1 + 1)
                )
                return below + x % 1 * (above - below)
        return math.nan if (model := between(*point)) is None else float(np.minimum(self.excess(model), 1e6))

    def trace(
        self, between: Between, spans: Sequence[tracing.Range], steps: Sequence[int], halvings: int = 2
    ) -> tuple[list[Floats], Floats]:
        if (key := (self.name, *spans, *steps)) not in between.traced:
            between.traced[key] = tracing.field(partial(self.at, between), spans, steps, halvings)
        return between.traced[key]  # type: ignore[no-any-return]

    def curve(self, between: Between, spans: Sequence[tracing.Range], steps: Sequence[int]) -> Floats:
        """The line on a plane, through exact roots."""
        if (key := ("curve", self.name, *spans, *steps)) not in between.traced:
            ticks, values = self.trace(between, spans, steps)
            between.traced[key] = tracing.polished(
                tracing.curve(ticks, values), ticks, partial(self.at, between)
            )
        return between.traced[key]  # type: ignore[no-any-return]

    def roots(self, between: Between, span: tracing.Range) -> Floats:
        (ticks,), values = self.trace(between, [span], [12], 6)
        return tracing.crossings(ticks, values)

    def draw(self, panel: Panel, x: Any, y: Any, **changes: Any) -> None:
        if np.isfinite(np.add(x, y)).any():
            panel.ax.plot(x, y, gid=self.name, **self.look | changes)
            panel.key(self.label, self.look | changes | {"color": self.look["color"]}, self.meaning)


def thresholds(scene: Scene, models: Sequence[Any], *, exact: bool, limits: str | None = None) -> list[Guide]:
    """The analytic lines that apply to some of the models, for exact recovery or else for anything less."""
    found: dict[str, Threshold] = {}
    places = np.unique(np.linspace(0, len(models) - 1, min(len(models), _SAMPLED)).astype(int))
    for place in places:
        for line in scene.thresholds(models[place]):
            if line.recovery in ("both", "exact" if exact else "weak") and limits in (None, line.limits):
                # A formula that holds for only some of the models would mislead.
                same = found.setdefault(line.name, line).label == line.label
                found[line.name] = line if same else replace(line, label=line.name)
    return [
        Guide(name, line.label, _excess(line), looks.threshold(scene.number_of(name)), _ANALYTIC)
        for name, line in found.items()
    ]


def prediction(rate: float = 0.5) -> Guide:
    """Where the genie is predicted to succeed at this rate."""
    label = f"predicted {100 * rate:g}% (genie)"
    return Guide(
        f"prediction {rate}",
        label,
        lambda m: gumbel(m.prediction()) - gumbel(rate),
        looks.prediction(),
        _PREDICTED,
    )


def predicted_chance() -> Guide:
    """For a panel that shows the chance itself."""
    return replace(prediction(), name="prediction", label="predicted (genie)")


def gumbel(chance: float) -> float:
    """−log(−log p). Success is about exp(−n^(1−signal)), so this is nearly linear across a transition."""
    return -math.log(-math.log(min(max(chance, 1e-300), 1 - 1e-15))) if chance == chance else math.nan


def span_of(axis: Axis) -> tracing.Range:
    return float(axis.ticks[0]), float(axis.ticks[-1]), axis.log


def draw_thresholds(
    panel: Panel,
    scene: Scene,
    axis: Axis,
    families: Sequence[tuple[pd.DataFrame, str | None]],
    *,
    exact: bool,
) -> None:
    """Mark where the thresholds cross the x axis. One that differs between the lines takes their colours."""
    found: dict[str, tuple[Guide, list[tuple[Floats, str | None]]]] = {}
    for cells, colour in families if "threshold" in scene.style.overlays else ():
        between = scene.between(cells, [axis.name]) if len(cells) > 1 else None
        for guide in thresholds(scene, list(cells[MODEL]), exact=exact):
            places = guide.roots(between, _span(axis, cells)) if between else _at_cells(guide, axis, cells)
            found.setdefault(guide.name, (guide, []))[1].append((places, colour))
    for guide, lines in found.values():
        for places, colour in merged(lines, 0.002 * np.ptp(axis.ticks) * (not axis.log)):
            for place in places:
                upright = {
                    "transform": panel.ax.get_xaxis_transform(),
                    "color": colour or guide.look["color"],
                }
                panel.ax.plot(
                    [place, place], [0, 1], gid=guide.name, scaley=False, **looks.mixed(guide.look, upright)
                )
                panel.key(guide.label, guide.look, guide.meaning)


def draw_predictions(
    panel: Panel,
    scene: Scene,
    axis: Axis,
    families: Sequence[tuple[pd.DataFrame, str | None]],
    chance: Callable[[Any], float],
) -> None:
    """The predicted chance along the x axis, or at each cell where the models between them are not known."""
    for cells, colour in families if "prediction" in scene.style.overlays else ():
        if "predicted" not in cells or cells["predicted"].isna().all():
            continue
        guide = predicted_chance()
        if len(cells) > 1 and (between := scene.between(cells, [axis.name])):
            low, high, log = _span(axis, cells)
            x = (np.geomspace if log else np.linspace)(low, high, 100)
            x = np.unique(x.round()) if axis.name == "K" else x
            models = list(map(between, x.tolist()))
        else:
            x, models = axis.place(cells[axis.name]), list(cells[MODEL])
            guide = replace(guide, look=looks.marker("_", 3, guide.look["color"]))
        y = [math.nan if not isinstance(model, Model) else chance(model) for model in models]
        guide.draw(panel, x, y, color=colour or guide.look["color"])


def merged(
    lines: Sequence[tuple[Floats, str | None]], tolerance: float
) -> Iterator[tuple[Floats, str | None]]:
    """Lines with their colours, or one without a colour if they all coincide."""
    first = lines[0][0]
    same = all(
        each.shape == first.shape and np.allclose(each, first, rtol=2e-3, atol=tolerance, equal_nan=True)
        for each, _ in lines
    )
    yield from [(first, None)] if same else lines


def _excess(line: Threshold) -> Callable[[Any], float]:
    # A divergence grows as the square of a difference, so its root is the straighter.
    return lambda model: float(np.sqrt(np.maximum(line.margin(model), 0))) - 1


def _span(axis: Axis, cells: pd.DataFrame) -> tracing.Range:
    return float(cells[axis.name].min()), float(cells[axis.name].max()), axis.log


def _at_cells(guide: Guide, axis: Axis, cells: pd.DataFrame) -> Floats:
    """By interpolating the margin, where the cells lie on one path or the axis is the margin itself."""
    if axis.categories:
        return np.empty(0)
    x, margins = (
        axis.place(cells[axis.name]),
        np.array([(guide.excess(model) + 1) ** 2 for model in cells[MODEL]]),
    )
    if np.allclose(x, margins, rtol=1e-4):
        return np.ones(int(x.min() <= 1 <= x.max()))
    return tracing.crossings(x, margins - 1) if is_path(cells, axis.name) else np.empty(0)
