"""What a figure can show of a cell: the success rate, the errors, or a metric."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from planted.arrays import Floats
from planted.figures.reading.words import estimate
from planted.metrics.catalogue import METRICS
from planted.trials.stopping import rate_interval


@dataclass(frozen=True)
class Measure:
    column: str
    label: str
    low: str
    high: str
    #: Whether it is about exact recovery, which decides the thresholds and predictions that apply.
    exact: bool = False

    def of(self, rows: pd.DataFrame) -> Floats:
        """The values and the ends of their intervals, as three rows."""
        return np.asarray(rows.reindex(columns=[self.column, self.low, self.high]).to_numpy(float).T)

    def text(self, rows: pd.DataFrame) -> list[str]:
        return [estimate(*each) for each in self.of(rows).T.tolist()]


FAILURES = Measure("failure_rate", "rate of failure", "failure_rate_low", "failure_rate_high")


def with_failures(rows: pd.DataFrame) -> pd.DataFrame:
    """With the rate of proved failures. Its interval is found afresh, since 1 − ci_low has too few digits."""
    counts = [rows[name].to_numpy() for name in ("successes", "undecided", "trials")]
    low, high = rate_interval(*counts)
    failures = counts[2] - counts[1] - counts[0]
    return rows.assign(
        failures=failures,
        failure_rate=failures / counts[2],
        failure_rate_low=1 - high,
        failure_rate_high=1 - low,
    )


def measure(column: str, *, exact: bool = True) -> Measure:
    """`exact` is whether a success means no error at all."""
    if column == "success_rate":
        return Measure(
            column, "rate of exact recovery" if exact else "rate of success", "ci_low", "ci_high", exact
        )
    label = METRICS[column].title if column in METRICS else column
    return Measure(
        column,
        "misclassified vertices" if column == "mean_errors" else label,
        f"{column}_low",
        f"{column}_high",
    )
