"""summary.csv and trials.parquet, from the series of a study."""

import csv
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from planted.models.base import Model
from planted.models.numbers import Parameter
from planted.study.resolved import EstimatorSpec
from planted.trials.series import MISSING, OUTCOMES, SUCCESS, UNDECIDED, Series
from planted.trials.stopping import interval

GROUP_ROWS = 500_000  # of trials.parquet that are in memory at once


@dataclass(frozen=True)
class Cell:
    """What was found at one point of a grid: a series for each estimator, cut where its rule stopped."""

    model: Model
    signal: float
    series: Sequence[Series]
    predicted: float = math.nan


def write_summary(path: Path, cells: Sequence[Cell], specs: Sequence[EstimatorSpec]) -> None:
    """A row for each cell and estimator. Parameters and swept options in full, other floats to 6 digits."""
    columns = {name: list(map(_in_full, values)) for name, values in _identities(cells, specs).items()}
    series = [each for cell in cells for each in cell.series]
    counts = np.array([np.bincount(each.rows["outcome"], minlength=len(OUTCOMES)) for each in series])
    trials, successes, undecided = counts.sum(axis=1), counts[:, SUCCESS], counts[:, UNDECIDED]
    for name, values in {"trials": trials, "successes": successes, "undecided": undecided}.items():
        columns[name] = list(map(str, values.tolist()))
    measured = {
        "success_rate": (successes / trials).tolist(),
        "ci_low": interval(successes, trials)[0].tolist(),
        "ci_high": interval(successes + undecided, trials)[1].tolist(),
        "mean_errors": list(map(_mean_errors, series)),
        "predicted": [cell.predicted for cell in cells for _ in specs],
    }
    columns |= {name: list(map(_six_digits, values)) for name, values in measured.items()}
    for row, each in enumerate(series):
        for name, value in (each.constants or {}).items():
            if name not in columns:
                columns[name] = [""] * len(series)
            columns[name][row] = columns[name][row] or _six_digits(value)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([list(columns), *zip(*columns.values(), strict=True)])


def write_trials(path: Path, cells: Sequence[Cell], specs: Sequence[EstimatorSpec]) -> None:
    groups = _trial_groups(cells, specs)
    first = next(groups)
    with path.open("wb") as file, pq.ParquetWriter(file, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for group in groups:
            writer.write_table(group)


def trials_frame(model: Model, specs: Sequence[EstimatorSpec], series: Sequence[Series]) -> pd.DataFrame:
    """What trials.parquet would hold for this one cell."""
    return _frame(pa.concat_tables(_trial_groups([Cell(model, model.signal, series)], specs)))


def read_summary(path: Path) -> pd.DataFrame:
    """Labels stay text, even "NA" or "1"."""
    return pd.read_csv(path, dtype={"estimator": str}, keep_default_na=False, na_values=[""])


def read_trials(path: Path) -> pd.DataFrame:
    with path.open("rb") as file:
        return _frame(pq.read_table(file))


def _frame(table: Any) -> pd.DataFrame:
    frame: pd.DataFrame = table.to_pandas(types_mapper={pa.int32(): pd.Int32Dtype()}.get)
    return frame


def _trial_groups(cells: Sequence[Cell], specs: Sequence[EstimatorSpec]) -> Iterator[Any]:
    identities = pa.table({name: _typed(values) for name, values in _identities(cells, specs).items()})
    series = [each.rows for cell in cells for each in cell.series]
    starts = np.cumsum([0, *map(len, series)])
    for low in range(0, starts[-1], GROUP_ROWS):
        places = np.arange(low, min(low + GROUP_ROWS, starts[-1]))
        owners = np.searchsorted(starts, places, side="right") - 1
        trials = places - starts[owners]
        pieces = series[owners[0] : owners[-1] + 1]
        pieces[-1] = pieces[-1][: trials[-1] + 1]
        pieces[0] = pieces[0][trials[0] :]
        rows = np.frombuffer(b"".join(piece.tobytes() for piece in pieces), pieces[0].dtype)
        yield (
            identities.take(owners)
            .append_column("trial", pa.array(trials))
            .append_column("outcome", pa.array(OUTCOMES).take(rows["outcome"]))
            .append_column("errors", pa.array(rows["errors"], mask=rows["errors"] == MISSING))
            .append_column("seconds", pa.array(rows["seconds"]))
        )


def _identities(cells: Sequence[Cell], specs: Sequence[EstimatorSpec]) -> dict[str, list[Any]]:
    """The columns that both tables start with: for each series, its cell and its estimator."""
    names = dict.fromkeys(name for cell in cells for name in cell.model.parameters)
    by_cell = {name: [_plain(cell.model.parameters.get(name)) for cell in cells] for name in names}
    by_cell["signal"] = [float(f"{cell.signal:.6g}") for cell in cells]
    by_spec = {"estimator": [spec.label for spec in specs], **_swept_options(specs)}
    repeated = {name: [value for value in values for _ in specs] for name, values in by_cell.items()}
    return repeated | {name: values * len(cells) for name, values in by_spec.items()}


def _swept_options(specs: Sequence[EstimatorSpec]) -> Mapping[str, list[Any]]:
    """The options that tell apart the specs of one label."""
    seen = defaultdict(set)
    for spec in specs:
        for name, value in spec.options:
            seen[spec.label, name].add(repr(value))
    names = sorted({name for (_, name), values in seen.items() if len(values) > 1})
    return {name: [dict(spec.options).get(name) for spec in specs] for name in names}


def _plain(value: Parameter | None) -> int | float | str | None:
    if isinstance(value, tuple):
        return json.dumps(np.array(value, dtype=float).tolist())
    return value if value is None or isinstance(value, int) else float(value)


def _typed(values: list[Any]) -> Any:
    """A column is numbers, or truth values, or else text."""
    kinds = {type(value) for value in values if value is not None}
    if kinds <= {int, float} or kinds == {bool}:
        return pa.array(values)
    return pa.array([None if value is None else _in_full(value) for value in values])


def _mean_errors(series: Series) -> float:
    errors = series.rows["errors"][series.rows["errors"] != MISSING]
    return int(errors.sum(dtype=np.int64)) / len(errors) if len(errors) else math.nan


def _in_full(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def _six_digits(value: float) -> str:
    return "" if math.isnan(value) else f"{value + 0.0:.6g}"
