"""Sorting a study's sweeps into axes, lines and panels. The order of its keys never matters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from planted.figures.reading.scene import Scene
from planted.figures.reading.table import (
    BRANCH,
    GRID,
    MODEL,
    SERIES,
    cell_columns,
    groups,
    is_number,
    ordered,
)
from planted.figures.reading.words import settings

MOST_PANELS, _MOST_LINES = 12, 12  # of a figure, and of a panel
_LONG = 8  # values: two sweeps longer than this are a diagram, however few cells they fill

Axes = tuple[str, ...]


@dataclass(frozen=True)
class Page:
    rows: pd.DataFrame
    panels: list[tuple[str, pd.DataFrame]]  # each with its title
    setting: str
    period: int


@dataclass(frozen=True)
class Layout:
    """Each combination of the `facets` has a panel, or one for each estimator if the lines are not theirs."""

    scene: Scene
    rows: pd.DataFrame
    x: str
    y: str
    by: str  # what the lines of a panel differ in
    facets: pd.DataFrame

    def pages(self, most: int = MOST_PANELS) -> Iterator[Page]:
        names = sorted(self.facets, key="n".__eq__)
        facets = groups(self.rows, [self.facets[name] for name in names])
        parts = [part for facet in facets for part in self._split(facet)]
        period = (
            len(parts) // len(facets)
            if len(parts) > len(facets)
            else self.facets[names].nunique().iloc[-1]
            if names
            else 0
        )
        step = most // period * period if 0 < period <= most else most
        for start in range(0, len(parts), step):
            shown = parts[start : start + step]
            rows = pd.concat(shown)
            setting = self.scene.setting(rows, [self.x, self.y])
            # A name that every panel would repeat is said once.
            once = self.by != "estimator" and len(shown) > 1 and rows[SERIES].nunique() == 1
            setting = f"{rows[SERIES].iloc[0]} on {setting}" if once else setting
            if BRANCH in names and rows[BRANCH].nunique() == 1:
                setting += f"; {rows[BRANCH].iloc[0]}"
            yield Page(rows, [(self._title(rows, part, once), part) for part in shown], setting, int(period))

    def _split(self, facet: pd.DataFrame) -> list[pd.DataFrame]:
        series = groups(facet, [SERIES], sort=False)
        if self.by != "estimator":
            return series
        return [
            pd.concat(series[start : start + _MOST_LINES]) for start in range(0, len(series), _MOST_LINES)
        ]

    def _title(self, rows: pd.DataFrame, part: pd.DataFrame, nameless: bool) -> str:
        told = self.scene.telling(rows, part)
        place = settings({name: value for name, value in told.items() if name not in (self.x, self.y)})
        branch = part[BRANCH].iloc[0] if BRANCH in self.facets and rows[BRANCH].nunique() > 1 else ""
        name = part[SERIES].iloc[0] if self.by != "estimator" and not nameless else ""
        return "\n".join(filter(None, (name, ", ".join(filter(None, (place, branch))))))


def over(scene: Scene, rows: pd.DataFrame, x: str, y: str = "", lines: str | None = "estimator") -> Layout:
    """The layout on given axes. If `lines` is None they differ in n, where it is swept."""
    axes = [axis for axis in (x, y) if axis]
    rows = rows.dropna(subset=[axis for axis in axes if axis in cell_columns(rows)])
    typed = scene.typed(rows)
    facets = typed[
        [name for name in typed.columns if not any(follows(scene, rows, typed[name], axis) for axis in axes)]
    ]
    if axes == ["signal"] and "signal" not in typed and not (scene.searching(rows) == "signal").any():
        facets = typed[
            [name for name in typed.columns if name in ("n", lines)]
        ]  # every cell against its own signal
    elif rows[BRANCH].nunique() > 1:
        facets = facets.assign(**{BRANCH: rows[BRANCH]})
    return with_lines(Layout(scene, scene.named(rows, axes), x, y, "estimator", facets), lines)


def with_lines(layout: Layout, lines: str | None) -> Layout:
    """The layout with one of its facets as lines. Those that are tied to it join the lines' names."""
    if (by := lines or "n") not in layout.facets:
        return layout
    spread = layout.facets.groupby(by, dropna=False).nunique(dropna=False).max()
    return replace(
        layout,
        by=by,
        facets=layout.facets[[name for name in spread.index if name == BRANCH or spread[name] > 1]],
    )


def along(scene: Scene, rows: pd.DataFrame, x: str | None, lines: str | None) -> Iterator[Layout]:
    """Layouts for lines against x: without an x, one for each set of grids that share an axis."""
    if x is not None:
        yield over(scene, rows[scene.searching(rows).isin(["", x])], x, lines=lines)
        return
    for part, axes in natural(scene, rows, planes=False, but=lines):
        yield over(
            scene, part, axes[0] if axes else "signal" if "signal" in cell_columns(part) else "n", lines=lines
        )


def by_estimators(scene: Scene, labels: Sequence[str]) -> Iterator[tuple[pd.DataFrame, Axes]]:
    """As `natural`, but estimators that sweep different options may need different axes."""
    sharing: dict[tuple[Axes, ...], list[str]] = {}
    found: dict[Axes, tuple[Axes, ...]] = {}  # by the swept options
    for label in labels:
        if (options := tuple(scene.options[label])) not in found:
            found[options] = tuple(axes for _, axes in natural(scene, scene.rows([label])))
        sharing.setdefault(found[options], []).append(label)
    # Those that sweep nothing are shown on a figure over the options of the others.
    if ((),) in sharing and len(sharing) > 1:
        next(each for key, each in sharing.items() if key != ((),)).extend(sharing.pop(((),)))
    for each in sharing.values():
        for rows, axes in natural(scene, scene.rows(each[:1])):
            others = scene.rows(each)
            grids = dict(zip(rows[MODEL], rows[GRID], strict=True))
            others = others[[model in grids for model in others[MODEL]]]
            yield others.assign(**{GRID: [grids[model] for model in others[MODEL]]}), axes


def natural(
    scene: Scene, rows: pd.DataFrame, *, planes: bool = True, but: str | None = None
) -> Iterator[tuple[pd.DataFrame, Axes]]:
    """The rows, in as few parts as will do, each with the two axes, one or none that its sweeps suggest."""
    searching = scene.searching(rows)
    for name in searching.unique():
        part = rows[searching == name]
        if name:
            yield part, (name,)
            continue
        shapes: dict[frozenset[str], list[int]] = {}
        for grid in sorted(part[GRID].unique()):
            shapes.setdefault(scene.sweeps_of(grid), []).append(grid)
        axes = _axes(scene, part, planes, but)
        if len(shapes) == 1 or _fills(scene, part, axes, sparse=False):
            yield part, axes
            continue
        for grids in shapes.values():
            alike = pd.concat(scene.within(part, grid) for grid in grids)
            alike = part.loc[part.index.isin(alike.index)].assign(
                **{GRID: alike[GRID].groupby(level=0).first()}
            )
            yield alike, _axes(scene, alike, planes, but)


def plane(scene: Scene, rows: pd.DataFrame, names: Sequence[str]) -> Axes:
    """The best two axes for a diagram that was asked for, among the names that the study sweeps."""
    values = _values(scene, rows)
    others = [name for name in names if name not in values]
    return _pair(scene, values) or tuple([*by_length(scene, values, list(values.columns)), *others][:2])


def by_length(scene: Scene, values: pd.DataFrame, names: Sequence[str]) -> list[str]:
    return sorted(in_order(scene, values, names), key=lambda name: -values[name].nunique())


def in_order(scene: Scene, values: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """The earlier runs across: n, the model's own axes, the other columns, the signal, and then options."""
    order = list(
        dict.fromkeys(["n", *getattr(scene.model, "axes", ()), *scene.summary.columns, *values.columns])
    )
    return sorted(names, key=order.index)


def _values(scene: Scene, rows: pd.DataFrame) -> pd.DataFrame:
    """The typed values that vary, and those of the swept options."""
    values = scene.typed(rows)
    for name in dict.fromkeys(name for label in rows["estimator"].unique() for name in scene.options[label]):
        sweeping = [label for label, swept in scene.options.items() if name in swept]
        values = values.assign(**{name: rows[name].where(rows["estimator"].isin(sweeping))})
    return values


def _axes(scene: Scene, rows: pd.DataFrame, planes: bool, but: str | None) -> Axes:
    values = _values(scene, rows).drop(columns=[but] if but else [], errors="ignore")
    if planes and (pair := _pair(scene, values)) and _fills(scene, rows, pair, sparse=True):
        return pair
    candidates = _candidates(scene, values)
    others = [name for name in candidates if name != "n"]
    # Options come last, since an estimator that does not sweep one has no line along it.
    of_cells = [name for name in others if name in cell_columns(rows)]
    if candidates:
        return (
            ("signal",)
            if "signal" in others
            else (by_length(scene, values, of_cells or others or candidates)[0],)
        )
    long = [
        name
        for name in values.columns
        if name in cell_columns(rows) and (values[name].nunique() > 3 or values.shape[1] == 1)
    ]
    return tuple(by_length(scene, values, long)[:1])


def _candidates(scene: Scene, values: pd.DataFrame) -> list[str]:
    """What can be an axis: one name for each set of numbers that rise and fall together."""
    found = []
    for name in in_order(scene, values, list(values.columns)):
        tied = in_order(
            scene, values, [other for other in values.columns if _tied(values[name], values[other])]
        )
        if name == tied[0] and all(is_number(ordered(values[other])) for other in tied):
            steps = values[tied].dropna().drop_duplicates().sort_values(name).astype(float).diff().dropna()
            if len(tied) == 1 or (
                ((steps > 0).all() | (steps < 0).all()).all() and len(steps) >= min(2, len(tied) - 1)
            ):
                found.append(name)
    return found


def _pair(scene: Scene, values: pd.DataFrame) -> Axes:
    candidates = _candidates(scene, values)
    others = [name for name in candidates if name != "n"]
    if (usual := getattr(scene.model, "axes", ())) and set(usual) <= set(others):
        return tuple(usual)
    if len(others) < 2 or ("signal" in others and len(candidates) > 2):
        return ()
    return tuple(in_order(scene, values, by_length(scene, values, others)[:2]))


def _fills(scene: Scene, rows: pd.DataFrame, axes: Axes, *, sparse: bool) -> bool:
    """Whether every panel has several values along each axis, and most of the cells that they span."""
    if not axes:
        return False
    layout = over(scene, rows, *axes)
    placed = layout.rows.dropna(subset=list(axes))
    for part in groups(placed, [layout.facets[name] for name in layout.facets.columns]):
        sides, cells = part[list(axes)].nunique().to_numpy(), len(part.drop_duplicates(list(axes)))
        if sides.min() < 2 or not (2 * cells > sides.prod() or (sparse and sides.min() > _LONG)):
            return False
    return len(placed) > 0 and len(layout.rows) == len(rows)


def follows(scene: Scene, rows: pd.DataFrame, values: pd.Series[float], axis: str) -> bool:
    """Whether a typed value moves with an axis, as when a list of grids ties the two."""
    if values.name == axis or _tied(values, rows[axis]):
        return True
    across_grids = (rows[GRID] >= 0).all() and not any(
        axis in scene.sweeps_of(grid) for grid in rows[GRID].unique()
    )
    typed = across_grids and axis in scene.typed(rows)
    return bool(typed and values.groupby(rows[axis]).nunique(dropna=False).max() == 1)


def _tied(first: pd.Series[float], second: pd.Series[float]) -> bool:
    """Whether each of the two fixes the other."""
    pairs = len(pd.concat([first, second], axis=1, ignore_index=True).drop_duplicates())
    return {first.nunique(dropna=False), second.nunique(dropna=False)} == {pairs}
