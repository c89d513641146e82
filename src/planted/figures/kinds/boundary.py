"""The boundaries that searches found."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from planted.errors import InputError
from planted.figures import sweeps
from planted.figures.drawing import crossings, lines
from planted.figures.drawing import sheet as paper
from planted.figures.keys import Figure, require_among
from planted.figures.reading import layout, searches, table, words
from planted.figures.reading import scene as scenes
from planted.study.resolved import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from planted.figures.drawing.crossings import Branch
    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.scene import Scene
    from planted.results.loading import Results

_ALONG = "@along"  # for each search, the sweep along which its crossings are joined


class Boundary(Figure):
    """The crossings that searches found, joined into boundaries with bands."""

    name: ClassVar[str] = "boundary"

    x: str | None = None
    """Any parameter or variable, a swept option, or signal. The default is the longest sweep."""
    y: str | None = None
    """The same. The default is what is searched for."""
    lines: str | None = None
    """What the lines of one panel differ in: estimator, or a sweep. The default is n, if n is swept."""

    def check(self, study: Study) -> None:
        if not sweeps.searched(study):
            raise InputError(
                "boundary needs a search, such as signal: {find: 1/2, from: 0.3, to: 3, within: 0.02}"
            )
        swept = sweeps.swept(study, searching=True)
        require_among(self.lines, list(dict.fromkeys(["estimator", "n", *swept])))
        if self.x is None and self.y is None:
            return
        if self.x is None or self.y is None or self.x == self.y:
            raise InputError("give a boundary both x and y, different from each other, or neither")
        if self.lines in (self.x, self.y):
            raise InputError(f"{self.lines} is on an axis, so the lines cannot differ in it")
        given = [*swept, *sweeps.options(study, self.labels(study))]
        for search in {search.grid: search for search in study.searches}.values():
            low, high = (study.searched(search, x) for x in (search.low, search.high))
            searched = study.grids[search.grid].search.name  # type: ignore[union-attr]
            ends = {
                name: [sweeps.value_of(cell.model, name, {}) for cell in (low, high)]
                for name in (*low.values, *getattr(low.model, "declared", ()), "signal")
            }
            ends = {name: pair for name, pair in ends.items() if not math.isnan(sum(pair))} | {
                searched: [0, 1]
            }
            for axis in (self.x, self.y):
                require_among(axis, list(dict.fromkeys([*ends, *given])), "is not a number of this model")
            if not any(axis in ends and ends[axis][0] != ends[axis][1] for axis in (self.x, self.y)):
                raise InputError(f"neither {self.x} nor {self.y} moves with the search on {searched}")

    def sheets(self, scene: Scene) -> Iterator[Sheet]:
        found = scene.results.boundary
        assert found is not None
        order = [
            row for label in self.labels(scene.study) for row in found.index[found["estimator"] == label]
        ]
        rows = searches.described(scene, found.loc[order])
        for axes, part in self._by_axes(scene, rows).items():
            laid = _layout(scene, part, axes, self.lines)
            for page in laid.pages():
                plane = set(axes) == set(getattr(scene.model, "axes", ()))
                topic = f"boundary in {words.symbol(axes[0])} and {words.symbol(axes[1])}"
                sheet = paper.Sheet(topic, page.setting, 1 if plane else 0.8, page.period)
                panels = [(title, _branches(scene, rows, page.rows, laid.by)) for title, rows in page.panels]
                crossings.fill(sheet, scene, panels, page.rows, axes)
                yield sheet

    def _by_axes(self, scene: Scene, rows: DataFrame) -> dict[tuple[str, str], DataFrame]:
        """The searches of each figure. Those on different parameters share the model's plane."""
        if self.x and self.y:
            return {(self.x, self.y): rows}
        found: dict[tuple[str, str], list[int]] = {}
        for part in table.groups(rows, [table.SEARCHED], sort=False):
            searched, typed = part[table.SEARCHED].iloc[0], scene.typed(part)
            names = [
                name for name in layout.by_length(scene, typed, list(typed.columns)) if name != self.lines
            ]
            along = [*(x for x in names if x != "n" and typed[x].notna().all()), _any(scene, part)][0]
            usual = tuple(getattr(scene.model, "axes", ()))
            axes = usual if {along, searched} == set(usual) else (along, searched)
            found.setdefault(axes, []).extend(part.index)
        return {axes: rows[rows.index.isin(index)] for axes, index in found.items()}


def boundary(
    found: DataFrame | Results, x: str, y: str, by: str = "estimator", ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw the boundaries that searches found, on the axes `x` and `y`: a line for each value of `by`.

    `found` is the results, or rows of `results.boundary`. Returns the axes.

        boundary(results.boundary.query("estimator == 'mle'"), "a", "b", by="n", results=results).legend()
    """
    with scenes.on_axes(found, ["status", by], ax, style, "boundary") as (panel, scene, rows):
        if scene.grids:
            Boundary(kind="boundary", x=x, y=y, lines=by).check(scene.study)
        laid = _layout(scene, searches.described(scene, rows), (x, y), by)
        if others := [name for name in laid.facets.columns if name != table.BRANCH]:
            raise InputError(f"the searches also differ in {others[0]}: select one value of it first")
        branches = _branches(scene, laid.rows, laid.rows, laid.by)
        for each in branches:
            if not any(each.betweens) and {x, y} != {each.along, each.searched}:
                raise InputError(
                    f"the table alone can be drawn over {each.along} and {each.searched}: pass results="
                )
        crossings.draw(panel, scene, branches, crossings.axes_of(branches, laid.rows, (x, y)))
    return panel.ax


def _any(scene: Scene, rows: DataFrame) -> str:
    """A column to put searches along where nothing is swept: n, unless that is what they search on."""
    return [*scene.columns(rows), "model"][0]


def _layout(scene: Scene, rows: DataFrame, axes: tuple[str, str], by: str | None) -> layout.Layout:
    """What is on no axis and in no line's name gets panels. The two sides of a plane share theirs."""
    rows = scene.named(rows, axes).assign(**{_ALONG: ""})
    facets = scene.typed(rows)
    for part in table.groups(rows, [table.SEARCHED]):
        typed = scene.typed(part)
        swept = [name for name in typed.columns if typed[name].notna().all()]
        given = [
            axis for axis in axes if axis in swept or any(axis in each for each in scene.options.values())
        ]
        others = [name for name in layout.by_length(scene, typed, swept) if name not in ("n", by)]
        searched = part[table.SEARCHED].iloc[0]
        fixed = [axis for axis in axes if axis != searched and scene.is_typed(part, axis)]
        along = [*given, *fixed, *others, _any(scene, part)][0]
        rows.loc[part.index, _ALONG] = along
        for name in typed.columns:
            if name in given or layout.follows(scene, part, typed[name], along):
                facets.loc[part.index, name] = None
    facets = facets[[name for name in facets.columns if facets[name].nunique() > 1]]
    grids = [scene.grids[grid] for grid in rows[table.GRID].unique() if grid >= 0]
    in_model = all(axis in getattr(scene.model, "parameters", axes) for axis in axes) and "signal" not in axes
    apart = in_model and rows["rate"].nunique() == 1 and sweeps.one_plane(grids, axes)
    if rows[table.BRANCH].nunique() > 1 and not apart:
        facets = facets.assign(**{table.BRANCH: rows[table.BRANCH]})
    return layout.with_lines(layout.Layout(scene, rows, *axes, "estimator", facets), by)


def _branches(scene: Scene, rows: DataFrame, page: DataFrame, by: str) -> list[Branch]:
    """A grid that sweeps along the axis is a branch of its own. A list of single searches is joined up."""
    found = []
    for line, look in lines.series(scene, rows, page, by):
        own = [
            grid if along in scene.sweeps_of(grid) else -1
            for grid, along in zip(line[table.GRID], line[_ALONG], strict=True)
        ]
        for part in table.groups(line.assign(**{"@own": own}), ["@own", table.BRANCH]):
            along, searched = part[_ALONG].iloc[0], part[table.SEARCHED].iloc[0]
            part = part.sort_values(
                along, key=lambda column: column.map(table.ordered(column).index, na_action="ignore")
            )
            ranges = part[searches.RANGE].to_numpy(float)
            betweens, plane = searches.models(scene, part, along)
            colour = None if by == "estimator" else look["color"]
            found.append(crossings.Branch(part, along, searched, ranges, betweens, plane, look, colour))
    return found
