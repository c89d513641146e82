"""Reading the columns of a results table.

A table starts with a cell's columns, then `estimator`, then the swept options. The columns that are added
for drawing start with @, which no parameter or option can.
"""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from planted.errors import InputError

MODEL, GRID, BRANCH, FAILURE = "@model", "@grid", "@branch", "@failure"
SERIES, COLOUR, MARKER = "@series", "@colour", "@marker"
SEARCHED, CROSSING = "@searched", "@crossing"  # in rows of crossings


def require(table: pd.DataFrame, *columns: str) -> None:
    for column in columns:
        if column not in table:
            raise InputError(f"the table has no column {column!r}; it has {', '.join(public(table).columns)}")
    if table.empty:
        raise InputError("the table has no rows")


def public(table: pd.DataFrame) -> pd.DataFrame:
    """The columns to publish. What tells the grids apart is one, if anything does."""
    named = {SEARCHED: "searched"} | (
        {BRANCH: "branch"} if BRANCH in table and table[BRANCH].nunique() > 1 else {}
    )
    return table.rename(columns=named).filter(regex="^[^@]")


def cell_columns(table: pd.DataFrame) -> list[str]:
    """The parameters and variables that these rows have, and the signal."""
    names = table.columns[: list(table.columns).index("estimator")]
    return [name for name in names if name != "model" and table[name].notna().any()]


def option_columns(table: pd.DataFrame) -> list[str]:
    names = list(table.columns[list(table.columns).index("estimator") + 1 :])
    ends = ("side", "rate") if "status" in table else ("seed", "trial", "trials")
    return names[: min((names.index(name) for name in ends if name in names), default=0)]


def upper_rate(table: pd.DataFrame) -> pd.Series[float]:
    """The success rate if every undecided trial is a success."""
    return (table["successes"] + table["undecided"]) / table["trials"]


def is_number(values: Iterable[Any]) -> bool:
    return all(isinstance(value, Real) and not isinstance(value, bool | np.bool_) for value in values)


def ordered(column: pd.Series[Any]) -> list[Any]:
    """The distinct values: numbers by size, and then the others by their text."""
    return sorted(column.dropna().drop_duplicates().tolist(), key=_order)


def groups(table: pd.DataFrame, keys: Sequence[Any], *, sort: bool = True) -> list[pd.DataFrame]:
    """The rows, split by columns or by series of values. Being missing is a value like any other."""
    columns = [(table[key] if isinstance(key, str) else key.loc[table.index]) for key in keys]
    if not columns or table.empty:
        return [table] if len(table) else []
    codes = [
        pd.Index(ordered(each) if sort else each.dropna().unique()).get_indexer(each) for each in columns
    ]
    return [rows for _, rows in table.groupby(codes, sort=sort)]


def constants(table: pd.DataFrame, names: Iterable[str]) -> dict[str, Any]:
    """Those of the columns that have one value throughout."""
    single = (name for name in names if table[name].nunique(dropna=False) == 1)
    return {name: table[name].iloc[:1].tolist()[0] for name in single if pd.notna(table[name].iloc[0])}


def is_path(rows: pd.DataFrame, x: str) -> bool:
    """Whether rows, in order of x, may be joined: x does not repeat, and no typed number turns back."""
    columns = (rows[name] for name in cell_columns(rows) if name != "signal")
    turning = (not (c.is_monotonic_increasing or c.is_monotonic_decreasing) for c in columns)
    one_grid = GRID in rows and rows[GRID].nunique() == 1 and rows[GRID].iloc[0] >= 0
    return rows[x].is_unique and (one_grid or not any(turning))


def decoded(value: Any) -> Any:
    """Vectors and matrices are JSON text in the tables."""
    with suppress(ValueError):
        return json.loads(value) if isinstance(value, str) and value.startswith("[") else value
    return value


def _order(value: Any) -> tuple[int, Any]:
    return (0, value) if is_number([value]) else (1, str(value))
