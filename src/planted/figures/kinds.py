"""Each kind of figure that a study can have, put together from panels, with its caption."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, product
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from planted import theory
from planted.figures import captions, diagrams, estimates, findings, lines, style
from planted.figures.layout import Request
from planted.figures.sheet import Sheet, columns_for
from planted.figures.table import (
    PARAMETERS,
    constants,
    groups,
    model_at,
    parameters,
    settings,
    shown_names,
    trial_counts,
)
from planted.figures.trials import median_seconds, outcomes

_MOST_PANELS = 12

Item = TypeVar("Item")


def diagram(request: Request, trials: Path) -> Iterator[Sheet]:
    x, y = request.x, request.y
    facets = [facet for facet in groups(request.rows, request.facets) if len(_planes(facet, x, y))]
    unshown = request.rows
    for page in _pages(facets, 3):
        sheet, shown = _diagram_sheet(request, page)
        unshown = unshown.drop(index=shown)
        yield sheet
    # A row of cells, a single cell, or an estimator without the options on the axes has no plane.
    along = max((x, y), key=lambda axis: unshown[axis].nunique())
    if unshown[along].nunique() > 1:
        fixed = [axis for axis in (x, y) if axis != along and unshown[axis].notna().any()]
        yield from curves(
            replace(request, kind="curves", rows=unshown, x=along, facets=(*request.facets, *fixed)), trials
        )
    elif len(unshown):
        yield from points(replace(request, kind="points", rows=unshown), trials)


def _planes(facet: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    """The rows of the estimators that have several values along both axes."""
    return facet[facet.groupby("estimator")[[x, y]].transform("nunique").min(axis=1) > 1]


def _diagram_sheet(request: Request, facets: Sequence[pd.DataFrame]) -> tuple[Sheet, list[int]]:
    """A column for each facet, and a row for the theory and each estimator. Also, the rows that it shows."""
    x, y = request.x, request.y
    planes = [_planes(facet, x, y) for facet in facets]
    rows = pd.concat(planes)
    shown, names = list(rows.index), rows["estimator"].unique()
    fields = [diagrams.threshold_fields(plane, x, y) for plane in planes]
    places = [_place(rows, plane) for plane in planes]
    columns = len(facets) if len(facets) > 1 else columns_for(len(names) + bool(fields[0]))
    sheet = _sheet(request, rows, columns, aspect=1)
    sheet.colours = ScalarMappable(Normalize(0, 1), style.RATE), lines.RATE_LABEL
    for plane, field, place in zip(planes, fields, places, strict=True):
        if field:
            ax = sheet.panel(_lines("n → ∞: possible in green", place))
            diagrams.draw_regions(ax, diagrams.Grid(plane, x, y), field)
    for name, (facet, plane, field, place) in product(
        names, zip(facets, planes, fields, places, strict=True)
    ):
        grid = diagrams.Grid(plane[plane["estimator"] == name], x, y)
        if grid.rows.empty:
            continue
        stars = _choices(facet[facet["method"].isin(grid.rows["method"])], x, y)
        ax = sheet.panel(_lines(shown_names(grid.rows).iloc[0], place), pd.concat([grid.rows, stars])[[x, y]])
        diagrams.draw_rates(ax, grid, field)
        sentences = [findings.of_diagram(grid)]
        for row, marker in zip(stars.to_dict("records"), cycle("*PXv")):
            diagrams.draw_choice(ax, row[x], row[y], row["estimator"], marker)
            sentences.append(findings.of_choice(row, {axis: float(f"{row[axis]:.3g}") for axis in (x, y)}))
        sheet.findings.append(_within(place, " ".join(sentences)))
        shown += list(stars.index)
    sheet.findings += [*findings.of_gaps(rows), *findings.of_rivals(rows), findings.of_undecided(rows)]
    sheet.caption = captions.diagram(rows, sheet.labels(), with_theory=bool(fields[0]))
    return sheet, shown


def _choices(rows: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    """The estimators that take one value of the options on both axes, placed at that value."""
    if not {f"chosen_{x}", f"chosen_{y}"} <= set(rows):
        return rows[:0]
    own = rows.dropna(subset=[f"chosen_{x}", f"chosen_{y}"])
    return own.assign(**{axis: own[f"chosen_{axis}"] for axis in (x, y)})


def curves(request: Request, trials: Path) -> Iterator[Sheet]:
    for sheet, rows, panels in _curve_sheets(request, request.rows):
        for place, part in panels:
            lines.curves(part, request.x, request.by, sheet.panel(place, part[[request.x, "success_rate"]]))
            named = {name: each for name, each, _ in lines.series(part, request.x, request.by)}
            sheet.findings.append(_within(place, findings.of_curves(named, request.x)))
        sheet.findings += [*findings.of_gaps(rows), *findings.of_rivals(rows), findings.of_undecided(rows)]
        sheet.caption = captions.curves(rows, sheet.labels())
        yield sheet


def errors(request: Request, trials: Path) -> Iterator[Sheet]:
    labelled = request.rows.dropna(subset=["mean_errors", request.x])
    for sheet, _, panels in _curve_sheets(request, labelled) if len(labelled) else ():
        for place, part in panels:
            lines.errors(part, request.x, request.by, sheet.panel(place, part[[request.x, "mean_errors"]]))
        sheet.findings += findings.of_errors(pd.concat(part for _, part in panels))
        sheet.share_y()
        sheet.caption = captions.ERRORS
        yield sheet


def points(request: Request, trials: Path) -> Iterator[Sheet]:
    cells = groups(request.rows, parameters(request.rows))
    for facets in _pages(cells, _MOST_PANELS):
        rows = pd.concat(facets)
        sheet = _sheet(request, rows, columns_for(len(facets)))
        for facet in facets:
            place = _place(rows, facet)
            at = pd.DataFrame({"x": range(len(facet)), "y": facet["success_rate"]})
            lines.points(facet, sheet.panel(place, at))
            sheet.findings.append(_within(place, findings.of_points(facet)))
        sheet.findings.append(findings.of_undecided(rows))
        sheet.caption = captions.curves(rows, sheet.labels())
        yield sheet


def difference(request: Request, trials: Path) -> Iterator[Sheet]:
    first, second = request.labels
    table = estimates.paired_differences(outcomes(trials, request.labels), first, second)
    # The summary's signal is the one that was asked for, and so the same for every model.
    keys = parameters(table)
    table = table.drop(columns="signal").merge(request.rows[[*keys, "signal"]].drop_duplicates(keys))
    labelled = request.rows.assign(estimator=request.rows["label"])
    names = [shown_names(labelled[labelled["label"] == label]).iloc[0] for label in request.labels]
    options = [name for name in request.options if name != request.x]
    for facets in _pages(groups(table, [*request.facets, *options]), _MOST_PANELS):
        rows = pd.concat(facets)
        sheet = _sheet(request, rows, columns_for(len(facets)))
        for facet in facets:
            place = _lines(_place(rows, facet), settings(constants(facet, options)))
            estimates.draw_differences(sheet.panel(_lines(" − ".join(names), place)), facet, request.x)
            sheet.findings.append(
                _within(place, findings.of_differences(facet, names[0], names[1], request.x))
            )
        sheet.share_y()
        sheet.caption, sheet.table = captions.DIFFERENCE, rows
        yield sheet


def scaling(request: Request, trials: Path) -> Iterator[Sheet]:
    for facets in _pages(groups(request.rows, request.facets), _MOST_PANELS):
        rows = pd.concat(facets)
        sheet, tables = _sheet(request, rows, columns_for(len(facets))), []
        for facet in facets:
            place = _place(rows, facet)
            fits, predicted = estimates.half_signals(facet), estimates.predicted_half_signals(facet)
            estimates.draw_scaling(sheet.panel(place), fits, predicted)
            sheet.findings += [_within(place, text) for text in findings.of_scaling(fits, predicted)]
            fits = fits.drop(columns="method").assign(**constants(facet, request.facets))
            tables.append(fits.assign(predicted=fits["n"].map(predicted)))
        sheet.caption, sheet.table = captions.SCALING, pd.concat(tables)
        yield sheet


def time(request: Request, trials: Path) -> Iterator[Sheet]:
    request = replace(request, rows=request.rows.dropna(subset=request.x))
    pooled = request.x != "signal" and "signal" in request.facets
    facets = [name for name in request.facets if name != "signal"]
    table = median_seconds(trials, request.rows, ["estimator", "method", request.x, *facets])
    for page in _pages(
        list(zip(groups(request.rows, facets), groups(table, facets), strict=True)), _MOST_PANELS
    ):
        rows = pd.concat(facet for facet, _ in page)
        sheet = _sheet(request, rows, columns_for(len(page)))
        for facet, part in page:
            place = _place(rows, facet)
            lines.times(part, request.x, sheet.panel(place))
            sheet.findings.append(_within(place, findings.of_times(part, request.x)))
        sheet.caption = captions.TIME + " All the signals are pooled." * pooled
        sheet.table = pd.concat(part for _, part in page).drop(columns="method")
        yield sheet


def uncensored(request: Request, trials: Path) -> Iterator[Sheet]:
    rows = request.rows
    first = rows.iloc[0]
    a, b = (float(f"{first['t'] * first[name]:.12g}") for name in "pq")
    sheet = _sheet(replace(request, following=f"p = {a:g}/t, q = {b:g}/t"), rows, 2)
    ts = np.geomspace(rows["t"].min(), rows["t"].max(), 100)
    divergence = [t * theory.delta_plus(min(a / t, 1), min(b / t, 1)) for t in ts]
    ax = sheet.panel("theory")
    ax.plot(ts, divergence, color="#b2182b", linewidth=1.2, label=r"$t\,\Delta_+(a/t,\,b/t)$")
    ax.axhline(
        theory.f(a, b), label=f"$f(a,b)$, a = {a:g}, b = {b:g}", linestyle=":", color="#b2182b", linewidth=1
    )
    ax.set(ylabel=r"divergence (signal$/\rho$)", ylim=(0, 1.1 * max(divergence)))
    lines.frame(ax, rows, "t")
    lines.curves(rows, "t", ax=sheet.panel("measured", rows[["t", "success_rate"]]))
    sheet.findings += findings.of_uncensored(rows, divergence[0], divergence[-1], theory.f(a, b))
    sheet.caption = f"{captions.UNCENSORED} {captions.curves(rows, sheet.labels())}"
    yield sheet


KINDS: dict[str, Callable[[Request, Path], Iterator[Sheet]]] = {
    kind.__name__: kind for kind in (diagram, curves, errors, points, difference, scaling, time, uncensored)
}


def _curve_sheets(
    request: Request, table: pd.DataFrame
) -> Iterator[tuple[Sheet, pd.DataFrame, list[tuple[str, pd.DataFrame]]]]:
    """Blank sheets, each with its rows and its titled panels. A family over n has a panel an estimator."""
    facets = groups(table, [name for name in request.facets if name != "n"] + ["n"] * ("n" in request.facets))
    split = ["estimator"] if request.by == "n" else []
    for parts in _pages(
        [part for facet in facets for part in groups(facet, split, sort=False)], _MOST_PANELS
    ):
        rows = pd.concat(parts)
        names = [shown_names(part).iloc[0] if split else "" for part in parts]
        panels = [(_lines(name, _place(rows, part)), part) for name, part in zip(names, parts, strict=True)]
        inner = rows[(split or sorted(request.facets, key="n".__eq__) or ["estimator"])[-1]].nunique()
        yield _sheet(request, rows, columns_for(len(parts), inner)), rows, panels


def _sheet(request: Request, rows: pd.DataFrame, columns: int, aspect: float = 0.85) -> Sheet:
    fixed = constants(rows, [*parameters(rows), "signal"])
    parts = filter(None, (settings(fixed), request.following, trial_counts(rows)))
    subtitle = f"{model_at(rows.iloc[0].to_dict()).name}: {'; '.join(parts)}"
    return Sheet(request.kind, request.title, subtitle, columns, aspect)


def _place(rows: pd.DataFrame, facet: pd.DataFrame) -> str:
    """The parameters that are fixed in this panel but not in the whole figure."""
    names = [name for name in (*PARAMETERS, "signal") if name in rows and name not in constants(rows, [name])]
    return settings(constants(facet, names))


def _pages(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))


def _within(place: str, text: str) -> str:
    return f"{place.replace(chr(10), ', ')} — {text}" if place else text
