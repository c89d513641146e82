"""Reading a summary table: its models, its estimators' names, and its values as text."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from planted.errors import InputError
from planted.estimators.base import Oracle
from planted.estimators.catalogue import ESTIMATORS
from planted.models.base import Model
from planted.models.catalogue import MODELS
from planted.models.numbers import exact

PARAMETERS = ("n", "rho", "a", "a1", "a2", "b", "Q", "t", "p", "p1", "p2", "q", "P")
MARKED_LOSS = 0.2
_OF_A_TRIAL = ("signal", "estimator", "trial", "outcome", "errors", "seconds")
_TELLING = {"a": "pds", "p": "cpds", "p1": "csbm", "P": "csbm", "a1": "sbm", "Q": "sbm"}


def require(table: pd.DataFrame, *columns: str) -> None:
    for column in columns:
        if column not in table:
            raise InputError(f"the table has no column {column!r}; it has {', '.join(table.columns)}")
    if table.empty:
        raise InputError("the table has no rows")


def parameters(table: pd.DataFrame) -> list[str]:
    """The model's parameters that these rows have."""
    return [name for name in PARAMETERS if name in table and table[name].notna().any()]


def option_columns(columns: Iterable[str]) -> list[str]:
    """Among the columns of a table of trials, the estimators' swept options."""
    return [name for name in columns if name not in (*PARAMETERS, *_OF_A_TRIAL)]


def model_at(values: Mapping[Any, Any]) -> Model:
    """The model of a row, in which vectors and matrices are JSON text."""
    given = {name: _decoded(values[name]) for name in PARAMETERS if pd.notna(values.get(name))}
    return MODELS[next(model for name, model in _TELLING.items() if name in given)](**given)


def shown_names(table: pd.DataFrame) -> "pd.Series[str]":
    """Each row's label, marked if it is an oracle's. A column `method` says what a label stands for."""
    oracles = [name for name, method in ESTIMATORS.items() if issubclass(method, Oracle)]
    labels = table["estimator"].astype(str)
    return labels.where(~table.get("method", labels).isin(oracles), labels + " (oracle)")


def upper_rate(table: pd.DataFrame) -> "pd.Series[float]":
    """The upper end of the bracket, whose lower end is `success_rate`."""
    return (table["successes"] + table["undecided"]) / table["trials"]


def trails_genie(table: pd.DataFrame) -> "pd.Series[bool]":
    """Where a spectral plan is predicted to succeed markedly less often than the genie."""
    return table["predicted"] - table.get("predicted_spectral", np.nan) > MARKED_LOSS


def groups(table: pd.DataFrame, columns: Sequence[str], *, sort: bool = True) -> list[pd.DataFrame]:
    if not columns:
        return [table]
    return [rows for _, rows in table.groupby(list(columns), dropna=False, sort=sort, observed=True)]


def constants(table: pd.DataFrame, names: Iterable[str]) -> dict[str, Any]:
    """Those of the columns that have one value throughout."""
    single = (name for name in names if table[name].nunique(dropna=False) == 1)
    return {name: table[name].iloc[0] for name in single if pd.notna(table[name].iloc[0])}


def symbol(name: str) -> str:
    return {"rho": "ρ", "alpha": "α′"}.get(name, name)


def settings(values: Mapping[str, Any]) -> str:
    """Names with their values. The spaces within one do not break.

    >>> settings({"n": 10000, "rho": "[0.3333333333333333, 0.25]"}).split("\\xa0")
    ['n', '=', '10,000, ρ', '=', '[1/3, 0.25]']
    """
    shown = {name: _decoded(value) if name in PARAMETERS else value for name, value in values.items()}
    if "signal" in shown:
        shown["signal"] = float(f"{shown['signal']:.4g}")
    return ", ".join(f"{symbol(name)}\xa0=\xa0{_text(value)}" for name, value in shown.items())


def trial_counts(table: pd.DataFrame) -> str:
    least, most = table["trials"].min(), table["trials"].max()
    text = f"{f'{least:,} to ' * int(least < most)}{most:,} trial{'s' * int(most > 1)} a cell"
    return text.replace(" ", "\xa0")


def _decoded(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) else value


def _text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, str | bool | np.bool_):
        return str(value)
    fraction = exact(value)
    if fraction.denominator == 1:
        return f"{fraction.numerator:{',' if fraction >= 10_000 else ''}d}"
    short = f"{float(value):.6g}"
    return str(fraction) if fraction.denominator < 100 and exact(short) != fraction else short
