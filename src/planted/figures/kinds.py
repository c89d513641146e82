"""Each kind of figure that a study can have, put together from panels, with its caption."""

from collections.abc import Callable, Iterator, Sequence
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
    for facets in _pages(groups(request.rows, request.facets), 3):
        rows = pd.concat(facets)
        placed = [facet.dropna(subset=[x, y]) for facet in facets]
        kept = [
            (f, p) for f, p in zip(facets, placed, strict=True) if min(p[x].nunique(), p[y].nunique()) > 1
        ]
        if len(kept) < len(facets):  # a row or a single cell has no plane to be drawn on
            rest = rows.drop(index=[i for facet, _ in kept for i in facet.index])
            yield from points(
                Request("points", rest, facets=(*request.facets, x, y), title=request.title), trials
            )
        if not kept:
            continue
        rows = pd.concat(facet for facet, _ in kept)
        fields = [diagrams.threshold_fields(part, x, y) for _, part in kept]
        names = list(pd.concat(part for _, part in kept)["estimator"].unique())
        columns = len(kept) if len(kept) > 1 else columns_for(len(names) + bool(fields[0]))
        sheet = _sheet(request, rows, columns, aspect=1)
        sheet.colours = ScalarMappable(Normalize(0, 1), style.RATE), lines.RATE_LABEL
        places = [_place(rows, facet) for facet, _ in kept]
        for (_, part), field, place in zip(kept, fields, places, strict=True):
            if field:
                ax = sheet.panel(_lines("theory, n → ∞", place))
                diagrams.draw_regions(ax, diagrams.Grid(part, x, y), field)
        for name in names:
            for (facet, part), field, place in zip(kept, fields, places, strict=True):
                grid = diagrams.Grid(part[part["estimator"] == name], x, y)
                ax = sheet.panel(_lines(shown_names(grid.rows).iloc[0], place), grid.rows[[x, y]])
                diagrams.draw_rates(ax, grid, field)
                sheet.findings.append(_within(place, findings.of_diagram(grid)))
                # Estimators of this kind that choose the options on the axes for themselves.
                own = facet[facet[[x, y]].isna().all(axis=1) & facet["method"].isin(grid.rows["method"])]
                for row in (
                    own.dropna(subset=[f"chosen_{x}", f"chosen_{y}"]).to_dict("records") if len(own) else []
                ):
                    chosen = {axis: float(f"{row[f'chosen_{axis}']:.3g}") for axis in (x, y)}
                    ax.plot(*chosen.values(), label=style.literal(row["estimator"]), **style.CHOICE)
                    sheet.findings[-1] += " " + findings.of_choice(row, chosen)
        sheet.findings += [*findings.of_rivals(rows), findings.of_undecided(rows)]
        sheet.caption = captions.diagram(rows, sheet.labels(), with_theory=bool(fields[0]))
        yield sheet


def curves(request: Request, trials: Path) -> Iterator[Sheet]:
    for sheet, rows, panels in _curve_sheets(request, request.rows):
        for place, part in panels:
            lines.curves(part, request.x, request.by, sheet.panel(place, part[[request.x, "success_rate"]]))
            named = {name: each for name, each, _ in lines.series(part, request.x, request.by)}
            sheet.findings.append(_within(place, findings.of_curves(named, request.x)))
        sheet.findings += [*findings.of_rivals(rows), findings.of_undecided(rows)]
        sheet.caption = captions.curves(rows, sheet.labels())
        yield sheet


def errors(request: Request, trials: Path) -> Iterator[Sheet]:
    labelled = request.rows.dropna(subset=["mean_errors", request.x])
    for sheet, _, panels in _curve_sheets(request, labelled):
        for place, part in panels:
            lines.errors(part, request.x, request.by, sheet.panel(place, part[[request.x, "mean_errors"]]))
        sheet.findings += findings.of_errors(pd.concat(part for _, part in panels))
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
    names = [shown_names(request.rows[request.rows["label"] == label]).iloc[0] for label in request.labels]
    for facets in _pages(groups(table, request.facets), _MOST_PANELS):
        rows = pd.concat(facets)
        sheet = _sheet(request, rows, columns_for(len(facets)))
        for facet in facets:
            place = _place(rows, facet)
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
    sheet = _sheet(request, rows, 2)
    sheet.subtitle += f"; p = {a:g}/t, q = {b:g}/t"
    ts = np.geomspace(rows["t"].min(), rows["t"].max(), 100)
    divergence = [t * theory.delta_plus(min(a / t, 1), min(b / t, 1)) for t in ts]
    ax = sheet.panel("theory")
    ax.plot(ts, divergence, color="#b2182b", linewidth=1.2, label=r"$t\,\Delta_+(a/t,\,b/t)$")
    ax.axhline(
        theory.f(a, b), label=f"$f(a,b)$, a = {a:g}, b = {b:g}", linestyle=":", color="#b2182b", linewidth=1
    )
    ax.set(ylabel=r"divergence (signal$/\rho$)", ylim=(0, None))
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
        yield _sheet(request, rows, columns_for(len(parts))), rows, panels


def _sheet(request: Request, rows: pd.DataFrame, columns: int, aspect: float = 0.8) -> Sheet:
    fixed = constants(rows, [*parameters(rows), "signal"])
    subtitle = f"{model_at(rows.iloc[0].to_dict()).name}: {settings(fixed)}; {trial_counts(rows)}"
    return Sheet(request.title, subtitle.replace(": ;", ";"), columns, aspect)


def _place(rows: pd.DataFrame, facet: pd.DataFrame) -> str:
    """The parameters that are fixed in this panel but not in the whole figure."""
    names = [name for name in (*PARAMETERS, "signal") if name in rows and name not in constants(rows, [name])]
    return settings(constants(facet, names))


def _pages(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))


def _within(place: str, text: str) -> str:
    return f"[{place.replace(chr(10), '; ')}] {text}" if place else text
