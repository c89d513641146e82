"""The small table under a figure, and the sentence that is read from it."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from planted.figures.reading import searches
from planted.figures.reading.latex import tabular
from planted.figures.reading.scene import Scene, scene_of
from planted.figures.reading.table import BRANCH, CROSSING, SEARCHED, SERIES, groups
from planted.figures.reading.words import estimate, listing, symbol, value_text
from planted.trials.crossing import crossing

BRANCHES, CELLS = "branch", "cells"  # the headings of places that are words, not values


def pivot(
    scene: Scene,
    rows: pd.DataFrame,
    texts: Sequence[str],
    axes: Sequence[str] = (),
    places: pd.DataFrame | None = None,
) -> tuple[pd.DataFrame, int]:
    """A column for each series, and a row for each place. Also, how many columns say where a row is."""
    places = (
        scene.typed(rows) if places is None else places.loc[rows.index].drop(columns=BRANCH, errors="ignore")
    )
    places = places.assign(
        **{axis: rows[axis] for axis in axes if axis not in places and rows[axis].nunique() > 1}
    )
    names = sorted(places.columns, key=lambda name: (name in (*axes, CELLS), name != "n"))
    keys = [places[name] for name in names]
    if rows[BRANCH].nunique() > 1:
        names, keys = [BRANCHES, *names], [rows[BRANCH], *keys]
    series, found = list(rows[SERIES].unique()), []
    for part in groups(rows.assign(**{"@text": list(texts)}), keys):
        place = [key.loc[part.index[:1]].tolist()[0] for key in keys]
        shown = part.groupby(SERIES)["@text"].agg("; ".join)
        found.append(
            ["" if pd.isna(x) else value_text(x) for x in place] + [shown.get(name, "") for name in series]
        )
    return pd.DataFrame(found, columns=[*map(symbol, names), *series]), len(names)


def sentence(lead: str, table: pd.DataFrame, places: int, row: int = -1) -> str:
    """One row of a table in words.

    >>> sentence("Overlap", pd.DataFrame({"n": ["500"], "bp": ["0.8"], "mine": ["0.7"]}), 1)
    'Overlap at n = 500: 0.8 for bp and 0.7 for mine.'
    """
    cells = [(name, text) for name, text in zip(table.columns, table.iloc[row], strict=True)]
    where = ", ".join(
        f"{name} = {text}" for name, text in cells[:places] if text and name not in (BRANCHES, CELLS)
    )
    branch = "".join(f" ({text})" for name, text in cells[:places] if text and name in (BRANCHES, CELLS))
    values = [f"{text} for {name}" for name, text in cells[places:] if text] or ["not measured"]
    return f"{lead[0].upper()}{lead[1:]}{f' at {where}' if where else ''}{branch}: {listing(values)}."


def half_points(scene: Scene, rows: pd.DataFrame, x: str, keys: Sequence[Any]) -> pd.DataFrame:
    """Where the rate of each line crosses 1/2, as rows like those of boundary.csv."""
    found = []
    for part in groups(rows, [*keys, BRANCH, SERIES], sort=False):
        at = crossing(part[x].to_numpy(float), part["successes"], part["trials"], part["undecided"])
        names = [
            name for name in part.columns[: list(part.columns).index("trials")] if part[name].nunique() <= 1
        ]
        row = part.iloc[:1].filter(regex="^@").join(part[names].iloc[:1]).to_dict("records")[0]
        facts = {name: getattr(at, name) for name in ("ci_low", "ci_high", "trials", "undecided", "status")}
        found.append(row | {"rate": 0.5, SEARCHED: x, CROSSING: at.value, **facts})
    start = list(rows.columns[: list(rows.columns).index("trials")])
    table = pd.DataFrame(found)
    return table.reindex(columns=list(dict.fromkeys([*start, *table.columns])))


def crossing_text(row: Mapping[Any, Any]) -> str:
    """A crossing with its interval, or why there is none."""
    level = f"{100 * row['rate']:g}%"
    if pd.isna(row[CROSSING]):
        side = {
            "always above": f"none (always above {level})",
            "always below": f"none (always below {level})",
        }
        return side.get(row["status"], f"unknown ({row['status']})")
    shown = estimate(row[CROSSING], row["ci_low"], row["ci_high"])
    return (
        shown
        if row["status"] == "found"
        else f"{shown.removesuffix(')')}{'; ' if '(' in shown else ' ('}{row['status']})"
    )


def middle_row(table: pd.DataFrame, places: int) -> int:
    """The middle one of the last rows that differ in their last place alone."""
    last = table.iloc[:, : max(places - 1, 0)]
    block = (last == last.iloc[-1]).all(axis=1).to_numpy().nonzero()[0]
    return int(block[len(block) // 2])


def latex(table: pd.DataFrame, *, show: str = "success_rate", **style: Any) -> str:
    """Rows of a summary, or of boundary.csv, as a LaTeX table: a column for each estimator, with intervals.

    `show` names the summary's column to print. `names` and `results` are as for the panels.

        Path("rates.tex").write_text(latex(summary.query("b == 5"), names={"mle": "MLE"}))
    """
    searched = "status" in table
    scene, rows = scene_of(
        table, ["status" if searched else show], style, "boundary" if searched else "summary"
    )
    rows = scene.named(searches.described(scene, rows) if searched else rows)
    if not searched:
        measure = scene.measure(show)
        return tabular(pivot(scene, rows, measure.text(rows))[0], f"The {measure.label}, with 95% intervals.")
    texts = list(map(crossing_text, rows.to_dict("records")))
    return tabular(pivot(scene, rows, texts)[0], "Crossings, with 95% intervals.")
