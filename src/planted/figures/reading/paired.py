"""The difference between two success rates on the same graphs, with its 95% interval."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import scipy

from planted.arrays import Array
from planted.errors import InputError
from planted.figures.reading.table import cell_columns, option_columns

Z = 1.959963984540054


def by_cell(trials: pd.DataFrame) -> tuple[pd.DataFrame, dict[int, Array]]:
    """From a table of trials, a row for each cell and estimator, and each row's outcomes in order."""
    names = [*trials.columns[: list(trials.columns).index("estimator") + 1], *option_columns(trials)]
    parts = [part for _, part in trials.sort_values("trial").groupby(names, dropna=False, observed=True)]
    cells = (
        pd.concat(part[names][:1] for part in parts)
        .reset_index(drop=True)
        .assign(trials=list(map(len, parts)))
    )
    return cells, {row: part["outcome"].to_numpy() for row, part in enumerate(parts)}


def differences(
    first: pd.DataFrame, second: pd.DataFrame, options: Sequence[Sequence[str]], outcomes: Mapping[int, Array]
) -> pd.DataFrame:
    """A row for each cell, and each value of the options, that the rows of two estimators share.

    `options` has those that each sweeps, and `outcomes` the trials of each row.
    """
    cells = cell_columns(first)
    left = first.drop(columns=[name for name in options[1] if name not in options[0]]).assign(
        **{"@A": first.index}
    )
    right = second[[*cells, *options[1]]].assign(**{"@B": second.index})
    pairs = left.merge(right, on=[*cells, *(name for name in options[0] if name in options[1])])
    if pairs.empty:
        raise InputError("the two estimators have no cell in common")
    found = pd.DataFrame(
        difference(outcomes[a], outcomes[b]) for a, b in zip(pairs["@A"], pairs["@B"], strict=True)
    )
    kept = [
        *first.columns[: list(first.columns).index("estimator") + 1],
        *dict.fromkeys([*options[0], *options[1]]),
    ]
    return pd.concat([pairs[kept], found, pairs.filter(regex="^@")], axis=1)


def difference(first: Array, second: Array) -> dict[str, float]:
    """From their outcomes. An undecided trial counts against the first at one end, for it at the other."""
    if len(first) != len(second):
        raise InputError("a paired difference needs a fixed number of trials, the same for both estimators")
    won, lost = (np.array([first == end, second == end]) for end in ("success", "failure"))
    least = int(np.sum(won[0] & lost[1])), int(np.sum(~won[0] & ~lost[1]))
    most = int(np.sum(~lost[0] & ~won[1])), int(np.sum(lost[0] & won[1]))
    return {
        "trials": len(first),
        "first_successes": int(won[0].sum()),
        "second_successes": int(won[1].sum()),
        "undecided": int(np.sum(~(won | lost).all(axis=0))),
        "difference": (won[0].sum() - won[1].sum()) / len(first),
        "ci_low": paired_interval(*least, len(first))[0],
        "ci_high": paired_interval(*most, len(first))[1],
    }


def paired_interval(only_first: int, only_second: int, trials: int) -> tuple[float, float]:
    """Tango's score interval for the difference of two success rates on the same trials.

    Only the trials that one estimator alone recovers say anything about it.

    >>> [round(end, 4) for end in paired_interval(0, 0, 100)]
    [-0.037, 0.037]
    """
    return -_upper_end(only_second, only_first, trials), _upper_end(only_first, only_second, trials)


def _upper_end(b: int, c: int, n: int) -> float:
    def excess(d: float) -> float:
        # The chance that the second alone succeeds, at its most likely value for a difference of d.
        half = (b + c - (2 * n - b + c) * d) / (4 * n)
        q = half + math.sqrt(max(half * half + c * d * (1 - d) / (2 * n), 0))
        return n * d - (b - c) - Z * math.sqrt(max(n * (2 * q + d * (1 - d)), 0))

    return 1.0 if b == n else float(scipy.optimize.brentq(excess, (b - c) / n + 1e-9, 1))
