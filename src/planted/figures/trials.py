"""The little that figures need from trials.parquet, which can be too large to read whole."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import compute, parquet

from planted.figures.table import PARAMETERS, option_columns


def first_failures(path: Path, summary: pd.DataFrame) -> list[int | None]:
    """For each row of the summary, the lowest trial number that failed."""
    file = parquet.ParquetFile(path)
    keys = _keys(file.schema_arrow.names)
    found = []
    for batch in file.iter_batches(1 << 18, columns=[*keys, "trial", "outcome"], use_threads=False):
        failed = pa.table(batch).filter(compute.equal(batch["outcome"], "failure"))
        found.append(failed.group_by(keys, use_threads=False).aggregate([("trial", "min")]).to_pandas())
    first = _matched(pd.concat(found), summary).groupby("row")["trial_min"].min()
    return [None if pd.isna(trial) else int(trial) for trial in first.reindex(summary.index)]


def outcomes(path: Path, labels: Sequence[str]) -> pd.DataFrame:
    columns = [*_keys(parquet.read_schema(path).names), "trial", "outcome"]
    return pd.read_parquet(path, columns=columns, filters=[("estimator", "in", list(labels))])


def median_seconds(path: Path, rows: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The median and the 10th and 90th percentiles, over the trials of each group of the summary's rows."""
    trials = pd.read_parquet(path, columns=[*_keys(parquet.read_schema(path).names), "seconds"])
    times = _matched(trials, rows.assign(estimator=rows["label"]))[["row", "seconds"]].join(
        rows[list(by)], on="row"
    )
    seconds = times.groupby(list(by), sort=False)["seconds"]
    table = {"seconds": seconds.median(), "fast": seconds.quantile(0.1), "slow": seconds.quantile(0.9)}
    return pd.DataFrame(table).reset_index()


def _keys(columns: Sequence[str]) -> list[str]:
    return [*(name for name in PARAMETERS if name in columns), "estimator", *option_columns(columns)]


def _matched(trials: pd.DataFrame, summary: pd.DataFrame) -> pd.DataFrame:
    """Trials with the `row` of the summary that counts them.

    An option is empty in the trials of a label that does not sweep it, where the summary may have its choice.
    """
    parts = []
    for label, part in trials.groupby("estimator", observed=True):
        keys = [name for name in part if name in summary and (name in PARAMETERS or part[name].notna().any())]
        keys = [name for name in keys if name != "estimator"]
        rows = summary.loc[summary["estimator"] == label, keys]
        parts.append(part.merge(rows.assign(row=rows.index), on=keys))
    return pd.concat(parts) if parts else trials.assign(row=0)
