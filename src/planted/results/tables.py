"""The columns of summary.csv, trials.parquet and boundary.csv, and how they are written and read."""

import csv
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from planted.arrays import Array
from planted.metrics.catalogue import METRICS
from planted.metrics.means import mean_interval
from planted.models.base import Model
from planted.models.catalogue import MODELS
from planted.study.resolved import Cell, EstimatorSpec, MetricSpec, Study, columns
from planted.trials.series import MISSING, OUTCOMES, SUCCESS, UNDECIDED, Series, metrics_of
from planted.trials.stopping import rate_interval

GROUP_ROWS = 500_000  # of trials.parquet that are in memory at once
Columns = dict[str, list[Any]]


class Row(NamedTuple):
    """A row of the summary: one estimator's trials in one cell, up to where they stopped."""

    cell: Cell
    spec: EstimatorSpec
    series: Series


def identities(
    study: Study, cells: Sequence[Cell], specs: Sequence[EstimatorSpec], signals: Sequence[float] = ()
) -> Columns:
    """The columns that every table starts with, for rows with these cells and estimators."""
    distinct = {id(cell): cell for cell in cells}
    names = [name for name in columns(list(distinct.values())) if name != "signal"]
    values = {
        place: {name: _plain(value) for name, value in cell.values.items()}
        for place, cell in distinct.items()
    }
    return {
        "model": [study.model] * len(cells),
        **{name: [values[id(cell)].get(name) for cell in cells] for name in names},
        "signal": list(signals) or [_rounded(cell.signal) for cell in cells],
        "estimator": [spec.label for spec in specs],
        **{
            column: [dict(spec.options).get(name) for spec in specs]
            for name, column in study.option_columns.items()
        },
    }


def measurements(series: Sequence[Series], models: Sequence[Any], metrics: Sequence[MetricSpec]) -> Columns:
    """Counts, rates and means with their intervals. A model is None where it is not known."""
    counts = np.array([np.bincount(each.rows["outcome"], minlength=len(OUTCOMES)) for each in series])
    trials, successes, undecided = counts.sum(axis=1), counts[:, SUCCESS], counts[:, UNDECIDED]
    low, high = rate_interval(successes, undecided, trials)
    found = {"trials": trials, "successes": successes, "undecided": undecided}
    found |= {"success_rate": successes / trials, "ci_low": low, "ci_high": high}
    means: dict[str, list[tuple[float, float, float]]] = {"mean_errors": []}
    for each, model, unknown in zip(series, models, undecided.tolist(), strict=True):
        errors = each.rows["errors"][each.rows["errors"] != MISSING]
        means["mean_errors"].append(_mean(errors, unknown, 0, model.n if model else math.inf))
        for spec in metrics:
            values = each.rows[spec.name] if spec.name in metrics_of(each.rows) else np.empty(0)
            bounds = METRICS[spec.name].bounds(model) if spec.name in METRICS and model else ()
            means.setdefault(spec.label, []).append(_mean(values, unknown, *bounds))
    for name, triples in means.items():
        found |= zip((name, f"{name}_low", f"{name}_high"), np.array(triples).T, strict=True)
    predicted = {model: model.prediction() if model else math.nan for model in dict.fromkeys(models)}
    exact = [
        math.nan if each.allowed_errors else predicted[model]
        for each, model in zip(series, models, strict=True)
    ]
    return {name: list(map(_rounded, values.tolist())) for name, values in found.items()} | {
        "predicted": list(map(_rounded, exact))
    }


def _mean(
    values: Array, undecided: int, least: float = -math.inf, most: float = math.inf, step: float | None = None
) -> tuple[float, float, float]:
    """Undecided trials have no value, and are often the hard ones: each end allows them the worst."""
    mean, low, high = mean_interval(values, least, most, step)
    if undecided and not math.isnan(mean):
        lowest, highest = (np.append(values, [end] * undecided) for end in (least, most))
        low, high = mean_interval(lowest, least, most, step)[1], mean_interval(highest, least, most, step)[2]
    return mean, low, high


def summary_columns(study: Study, rows: Sequence[Row]) -> Columns:
    """Parameters and swept options are in full, and other floats have 6 digits."""
    cells, specs, series = zip(*rows, strict=True)
    found = identities(study, cells, specs)
    found |= measurements(series, [cell.model for cell in cells], study.metrics)
    own = {name for name in found if name not in study.option_columns.values()}
    for row, each in enumerate(series):
        for name, value in (each.constants or {}).items():
            if each.allowed_errors and name.startswith("predicted"):  # a forecast is of exact recovery
                continue
            column = found.setdefault(f"{name}_constant" if name in own else name, [None] * len(rows))
            column[row] = _rounded(value) if column[row] is None else column[row]
    return found


def write_csv(path: Path, table: Columns) -> None:
    texts = [list(map(_text, values)) for values in table.values()]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([list(table), *zip(*texts, strict=True)])


def read_csv(path: Path, study: Study) -> pd.DataFrame:
    """Labels and text options stay text, even "NA", "1" or ""."""
    texts = {
        (spec.label, study.option_columns[name])
        for spec in study.estimators
        for name, value in spec.options
        if isinstance(value, str) and name in study.option_columns
    }
    kinds = dict.fromkeys(["estimator", *(column for _, column in texts)], str)
    table = pd.read_csv(path, dtype=kinds, keep_default_na=False, na_values=[""])
    for label, column in texts:
        table.loc[table["estimator"].eq(label) & table[column].isna(), column] = ""
    return table


def write_trials(path: Path, study: Study, rows: Sequence[Row]) -> None:
    groups = trial_groups(study, rows)
    first = next(groups)
    with path.open("wb") as file, pq.ParquetWriter(file, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for group in groups:
            writer.write_table(group)


def trial_groups(study: Study, rows: Sequence[Row]) -> Iterator[Any]:
    """trials.parquet, in Arrow tables of a size that fits in memory."""
    cells, specs, series = zip(*rows, strict=True)
    heads = identities(study, cells, specs) | {"seed": [study.seed] * len(rows)}
    described = pa.table({name: _typed(values) for name, values in heads.items()})
    starts = np.cumsum([0, *(len(each.rows) for each in series)])
    for low in range(0, starts[-1], GROUP_ROWS):
        places = np.arange(low, min(low + GROUP_ROWS, starts[-1]))
        owners = np.searchsorted(starts, places, side="right") - 1
        trials = places - starts[owners]
        pieces = [each.rows for each in series[owners[0] : owners[-1] + 1]]
        pieces[-1] = pieces[-1][: trials[-1] + 1]
        pieces[0] = pieces[0][trials[0] :]
        errors = _field(pieces, "errors")
        measured = {
            "trial": pa.array(trials),
            "outcome": pa.array(OUTCOMES).take(_field(pieces, "outcome")),
            "errors": pa.array(errors, mask=errors == MISSING),
            "seconds": pa.array(_field(pieces, "seconds")),
            **{spec.label: pa.array(_field(pieces, spec.name)) for spec in study.metrics},
        }
        taken = described.take(owners)
        yield pa.table(dict(zip(taken.column_names, taken.columns, strict=True)) | measured)


def as_frame(table: Any) -> pd.DataFrame:
    frame: pd.DataFrame = table.to_pandas(types_mapper={pa.int32(): pd.Int32Dtype()}.get)
    return frame


def model_of(row: Mapping[Any, Any]) -> Model | None:
    """The model of a table's row, if it is one of ours."""
    if (family := MODELS.get(row.get("model", ""))) is None:
        return None
    given = {
        name: row[name]
        for name, each in family.declared.items()
        if not each.convert and pd.notna(row.get(name))
    }
    replaced = {name for other in given for name in family.declared[other].replaces}
    return family(
        **{
            name: json.loads(x) if isinstance(x, str) else x
            for name, x in given.items()
            if name not in replaced
        }
    )


def _field(pieces: Sequence[Any], name: str) -> Any:
    return np.concatenate(
        [each[name] if name in each.dtype.names else np.full(len(each), np.nan) for each in pieces]
    )


def _plain(value: Any) -> int | float | str:
    if isinstance(value, tuple):
        return json.dumps(np.array(value, dtype=float).tolist())
    return value if isinstance(value, int) else float(value)


def _rounded(value: float) -> float:
    return value if isinstance(value, int) else float(f"{value + 0.0:.6g}")


def _typed(values: list[Any]) -> Any:
    """A column is numbers, or truth values, or else text."""
    kinds = {type(value) for value in values if value is not None}
    if kinds <= {int, float} or kinds == {bool}:
        return pa.array(values)
    return pa.array([None if value is None else _text(value) for value in values])


def _text(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(value).removesuffix(".0")
    return "" if value is None else str(value)
