"""What the report says of each mark, as a table of text with a row for each.

The first three columns say whose the mark is, where it is, and its value. An empty text is not shown.
"""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from planted.figures.reading.measures import Measure
from planted.figures.reading.scene import Scene
from planted.figures.reading.table import FAILURE, SERIES, cell_columns
from planted.figures.reading.words import chance, count, settings


def headed(scene: Scene, rows: pd.DataFrame, facts: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """Cards that name each row's estimator and parameters before the facts."""
    names = scene.columns(rows)
    records = rows.round({"signal": 4}).to_dict("records")
    heads = {
        "estimator": [_estimator(scene, row) for row in records],
        "parameters": [
            settings({name: row[name] for name in names if pd.notna(row[name])}) for row in records
        ],
    }
    return pd.DataFrame({**heads, **facts}, rows.index)


def of_cells(scene: Scene, rows: pd.DataFrame, first: Measure | None = None) -> pd.DataFrame:
    """For rows of the summary, with the measure that the figure shows first."""
    columns = ["success_rate", "mean_errors", *(metric.label for metric in scene.study.metrics)]
    shown = [*filter(None, [first]), *map(scene.measure, columns)]
    facts = {"mean errors" if each.column == "mean_errors" else each.label: each.text(rows) for each in shown}
    facts["successes"] = [
        f"{won:,} of {trials:,}" for won, trials in zip(rows["successes"], rows["trials"], strict=True)
    ]
    facts["undecided"] = [f"{number:,}" if number else "" for number in rows["undecided"]]
    for column, name in (
        ("predicted", "predicted for the genie"),
        ("predicted_spectral", "forecast for this estimator"),
    ):
        if column in rows:
            facts[name] = list(map(chance, rows[column].astype(float)))
    records = scene.summary.loc[rows.index].to_dict("records")
    varying = [name for name in cell_columns(scene.summary) if scene.summary[name].nunique(dropna=False) > 1]
    varying = [name for name in varying if name != "signal"]
    facts |= {"note": list(map(_note, records)), "replay": [_replay(scene, row, varying) for row in records]}
    return headed(scene, rows, facts)


def _estimator(scene: Scene, row: Mapping[Any, Any]) -> str:
    options = {name: row[name] for name in scene.options.get(row["estimator"], ()) if pd.notna(row.get(name))}
    if not options:
        return str(row[SERIES])
    return f"{scene.name(row['estimator'])}, {settings(options)}"


def _note(row: Mapping[Any, Any]) -> str:
    if row[FAILURE] >= 0:
        return "To replay its first failure, run this beside the results folder:"
    if row["undecided"]:
        return f"No failure was proved, but {count(row['undecided'], 'trial')} remained undecided."
    return "No trial failed."


def _replay(scene: Scene, row: Mapping[Any, Any], varying: Sequence[str]) -> str:
    """The arguments of `planted replay` that follow the folder."""
    if row[FAILURE] < 0:
        return ""
    names = [name for name in (*varying, *scene.options[row["estimator"]]) if pd.notna(row[name])]
    cell = (
        f"{name}={repr(x).removesuffix('.0') if isinstance(x := row[name], float) else x}" for name in names
    )
    return shlex.join(["--trial", str(row[FAILURE]), *cell, "--estimator", row["estimator"]])
