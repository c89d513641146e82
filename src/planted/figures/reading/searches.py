"""Rows of boundary.csv: what each searched on, over what range, and the models around it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from planted.errors import InputError
from planted.figures.reading.between import Between
from planted.figures.reading.scene import Scene
from planted.figures.reading.table import BRANCH, CROSSING, GRID, SEARCHED, cell_columns, is_number, ordered

RANGE = ["@from", "@to"]


def described(scene: Scene, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows, with what each searched on, its range, and its crossing in one column."""
    if not scene.grids:
        return _without_study(scene, rows)
    searches = [scene.search_of(row) for row in rows.index]
    rows = scene.on_grids(rows.assign(**{GRID: [search.grid for search in searches]}))
    rows[RANGE] = np.array([[search.low, search.high] for search in searches], float)
    rows[SEARCHED] = scene.searching(rows)
    rows[CROSSING] = _crossings(rows)
    return rows


def models(scene: Scene, rows: pd.DataFrame, along: str) -> tuple[Sequence[Between | None], Between | None]:
    """For the searches of one line: each one's models over its range, and those between the searches."""
    searched, numbers = rows[SEARCHED].iloc[0], len(rows) > 1 and is_number(rows[along])
    if scene.grids:
        swept = all(along in scene.sweeps_of(grid) for grid in rows[GRID]) or along not in cell_columns(rows)
        plane = scene.on_search(rows.index[0], [along, searched]) if swept and numbers else None
        return [scene.on_search(row, [searched]) for row in rows.index], plane
    # A tie between parameters shows only if there are several crossings to hold the models against.
    found = scene.summary.loc[rows.index[rows[CROSSING].notna()]]
    if not numbers or len(found) < 2 or not (plane := scene.between(found, [along, searched])):
        return [None] * len(rows), None

    def across(value: float) -> Between:
        return Between([searched], lambda **point: plane.make(**{along: value}, **point))

    return list(map(across, rows[along].tolist())), plane


def _without_study(scene: Scene, rows: pd.DataFrame) -> pd.DataFrame:
    """What was searched on lies inside its own interval. The intervals stand in for the ranges."""
    names = [name for name in cell_columns(rows) if is_number(ordered(rows[name]))]
    inside = rows[names].ge(rows["ci_low"], axis=0) & rows[names].le(rows["ci_high"], axis=0)
    if not inside.to_numpy().any():
        raise InputError("no search found a crossing, so the table does not say on what: pass results=")
    likeliest = inside.sum().sort_values(ascending=False, kind="stable").index
    candidates = (inside | rows[names].isna())[likeliest]
    rows = rows.assign(**{GRID: -1})
    rows[SEARCHED] = candidates.idxmax(axis=1)
    rows[CROSSING] = _crossings(rows)
    rows[RANGE] = rows["ci_low"].min(), rows["ci_high"].max()
    sides = rows["side"].map("side = {}".format) if "side" in rows else ""
    rows[BRANCH] = sides if rows[SEARCHED].nunique() == 1 else "search on " + rows[SEARCHED]
    # A column that is not needed to tell the searches apart moves with the crossing.
    keys: list[Any] = [
        "estimator",
        BRANCH,
        *sorted({name for each in scene.options.values() for name in each}),
    ]
    for name in sorted(names, key=lambda name: rows[name].nunique()):
        given = rows[name].mask(rows[SEARCHED] == name)
        if given.nunique() > 1 and not rows.duplicated(keys).any():
            given[:] = np.nan
        rows[name] = given
        keys.append(name)
    return rows


def _crossings(rows: pd.DataFrame) -> list[float]:
    return [float(row[row[SEARCHED]]) for row in rows.to_dict("records")]
