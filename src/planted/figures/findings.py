"""What a figure shows, in sentences that are computed from its rows."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from planted.arrays import Floats
from planted.figures.diagrams import Grid
from planted.figures.lines import is_path
from planted.figures.table import parameters, settings, shown_names, symbol, trails_genie, upper_rate
from planted.figures.thresholds import crossings

_LARGE_GAP = 0.3
_RIVALS = (("spectral-two", "spectral-one"), ("tuned-two", "tuned-one"), ("spectral-two", "tuned-one"))


def of_diagram(grid: Grid) -> str:
    """Where one estimator's 50% line lies, and where it departs from the asymptotic picture."""
    rows = grid.rows
    # The signal is nearly quadratic in the distance from no signal, so its root is what interpolates well.
    root = np.sqrt(grid.of(rows["signal"]))
    lower, upper, predicted = (
        crossings(root, grid.of(rates), 0.5) ** 2
        for rates in (rows["success_rate"], upper_rate(rows), rows["predicted"])
    )
    name = shown_names(rows).iloc[0]
    if not lower.size or rows["signal"].nunique() == 1:
        return " ".join([f"{name} {_rate_range(rows)}.", *_surprises(rows)])
    ends = sorted({f"{np.median(end):.2f}" for end in (upper, lower) if end.size}, key=float)
    first, last = np.quantile(lower, [0.1, 0.9])
    text = (
        f"{name}: the 50% line lies at a median signal of {' to '.join(ends)} "
        f"(four fifths of it between {first:.2f} and {last:.2f}), against the limit of 1"
    )
    text += f" and a prediction of {np.median(predicted):.2f}." if predicted.size else "."
    return " ".join([text, *_coarseness(root**2, grid.of(rows["success_rate"])), *_surprises(rows)])


def of_curves(curves: dict[str, pd.DataFrame], x: str) -> str:
    """Where each named curve passes 50%, and the prediction for it."""
    parts, predictions = [], {}
    for name, rows in curves.items():
        at = rows[x].to_numpy(float)
        lower, upper, predicted = (
            crossings(at, np.asarray(rates, float), 0.5) if is_path(rows, x) else np.empty(0)
            for rates in (rows["success_rate"], upper_rate(rows), rows["predicted"])
        )
        if lower.size == 1:
            ends = " to ".join(dict.fromkeys(map(_number, np.sort([*lower, *upper[: upper.size == 1]]))))
            parts.append(f"{name} passes 50% at {symbol(x)} {ends}")
        else:
            parts.append(f"{name} {_rate_range(rows)}")
        if predicted.size == 1:
            predictions[rows["n"].iloc[0]] = _number(predicted[0])
    places = ", ".join(
        at + f" ({settings({'n': n})})" * (len(predictions) > 1) for n, at in predictions.items()
    )
    return f"{'; '.join(parts)}." + f" The genie is predicted to pass it at {places}." * bool(places)


def of_points(rows: pd.DataFrame) -> str:
    parts = (f"{name} {_rate_range(part)}" for name, part in rows.groupby(shown_names(rows), sort=False))
    return f"{'; '.join(parts)}."


def of_choice(row: Mapping[Any, Any], chosen: Mapping[str, float]) -> str:
    """An estimator that chose for itself the options that a diagram sweeps."""
    interval = f"{_percent(row['ci_low'])} to {_percent(row['ci_high'])}"
    rate = f"{_percent(row['success_rate'])} ({interval})"
    return f"{row['estimator']} takes {settings(chosen)}, and succeeds in {rate}."


def of_errors(rows: pd.DataFrame) -> Iterator[str]:
    """How bad a failure is. A success has no errors, so the failures carry them all."""
    for name, part in rows[rows["signal"] > 1].groupby(shown_names(rows), sort=False):
        failures = part["trials"] - part["successes"] - part["undecided"]
        sizes = (part["mean_errors"] * (part["trials"] - part["undecided"]) / failures)[failures > 0]
        if len(sizes):
            yield (
                f"Above the threshold, the mean number of vertices that {name} gets wrong when it fails is "
                f"{_number(sizes.median())} in the median cell, and {_number(sizes.max())} in the worst."
            )


def of_uncensored(rows: pd.DataFrame, first: float, last: float, limit: float) -> Iterator[str]:
    yield (
        f"t·Δ₊ falls from {first:.2f} at t = {rows['t'].min():g} to {last:.2f} at t = {rows['t'].max():g}, "
        f"toward f(a, b) = {limit:.2f}."
    )
    for name, part in rows.sort_values("t", kind="stable").groupby(shown_names(rows), sort=False):
        start, end = part["success_rate"].iloc[[0, -1]]
        yield f"Over that range, {name} goes from {_percent(start)} to {_percent(end)}."


def of_rivals(rows: pd.DataFrame) -> Iterator[str]:
    """Two matrices against one, counting the cells in which their intervals do not meet."""
    keys = parameters(rows)
    for methods in _RIVALS:
        sides = [rows[rows["method"] == method] for method in methods]
        if all(len(side) and not side.duplicated(keys).any() for side in sides):
            both = sides[0].merge(sides[1], on=keys)
            better, worse = (
                (both["ci_low_x"] > both["ci_high_y"]).sum(),
                (both["ci_high_x"] < both["ci_low_y"]).sum(),
            )
            text = (
                f"{sides[0]['estimator'].iloc[0]} is clearly better than {sides[1]['estimator'].iloc[0]} "
                f"(their intervals do not meet) in {better} of {len(both)} cells, and clearly worse in "
                f"{worse}"
            )
            yield text + (", although two matrices are never the worse as n grows." if worse else ".")


def of_gaps(rows: pd.DataFrame) -> Iterator[str]:
    """The large gaps between a spectral estimator and the best there can be, and how many were foreseen."""
    keys = parameters(rows)
    best = next(
        (side for side in (rows[rows["method"] == name] for name in ("mle", "genie")) if len(side)), None
    )
    if best is None or "predicted_spectral" not in rows:
        return
    spectral = rows.dropna(subset="predicted_spectral")
    reference = best.drop_duplicates(keys)[[*keys, "success_rate", "ci_low"]]
    for name, part in spectral.groupby("estimator", sort=False):
        both = part.merge(reference, on=keys, suffixes=("", "_best"))
        large = both["success_rate_best"] - upper_rate(both) > _LARGE_GAP
        if len(gaps := both[large & (both["ci_low_best"] > both["ci_high"])]):
            yield (
                f"{name} trails {shown_names(best).iloc[0]} by over {_LARGE_GAP:g}, with intervals that do "
                f"not meet, in {_cells(len(gaps))}; the prediction for its plan foresees a loss in "
                f"{trails_genie(gaps).sum()} of them."
            )


def of_undecided(rows: pd.DataFrame) -> str:
    parts = [
        f"{name} leaves {part['undecided'].sum():,} of {part['trials'].sum():,} trials undecided "
        f"({_percent(part['undecided'].sum() / part['trials'].sum(), 1)}; "
        f"up to {_percent((part['undecided'] / part['trials']).max())} in one cell)"
        for name, part in rows.groupby(shown_names(rows), sort=False)
        if part["undecided"].any()
    ]
    return f"{'; '.join(parts)}." if parts else "No trial is undecided."


def of_differences(table: pd.DataFrame, first: str, second: str, x: str) -> str:
    parts = []
    for name, ahead, sign in ((first, table["ci_low"] > 0, 1), (second, table["ci_high"] < 0, -1)):
        part = f"{name} is significantly ahead in {ahead.sum()} of {len(table)} cells"
        if ahead.any():
            top = table.iloc[int(np.argmax((sign * table["difference"]).where(ahead)))]
            place = ", ".join(f"{symbol(key)} {_number(top[key])}" for key in dict.fromkeys(["n", x]))
            part += f", by up to {abs(top['difference']):.2f} (at {place})"
        parts.append(part)
    return f"{'; '.join(parts)}."


def of_scaling(fits: pd.DataFrame, predicted: "pd.Series[float]") -> Iterator[str]:
    for name, rows in fits.groupby(shown_names(fits), sort=False):
        found = rows.dropna(subset="half_signal").sort_values("n")
        ends = dict.fromkeys(
            f"{row.half_signal:.3f} ({row.ci_low:.3f} to {row.ci_high:.3f}) at n = {row.n:,}"
            for row in found.iloc[[0, -1] if len(found) else []].itertuples()
        )
        if ends:
            yield f"{name} reaches 50% at signal {' and '.join(ends)}."
        if missing := [f"{n:,}" for n in rows.loc[rows["half_signal"].isna(), "n"]]:
            yield f"For {name}, the swept signals do not pin down the 50% point at n = {', '.join(missing)}."
    if len(far := predicted.dropna()):
        yield f"At n = {far.index[-1]:,} the predicted 50% signal is {far.iloc[-1]:.3f}; the limit is 1."


def of_times(table: pd.DataFrame, x: str) -> str:
    last = table[table[x] == table[x].max()]
    parts = (
        f"{name} {1000 * s:,.{int(s < 0.01)}f} ms"
        for name, s in zip(shown_names(last), last["seconds"], strict=True)
    )
    return f"The median trial at {symbol(x)} = {_number(table[x].max())} takes: {', '.join(parts)}."


def _surprises(rows: pd.DataFrame) -> Iterator[str]:
    above, below = rows[rows["signal"] > 1], rows[rows["signal"] < 1]
    if early := (below["ci_low"] > 0.5).sum():
        yield f"It clearly succeeds more often than not in {_cells(early)} below the threshold."
    if len(failing := above[above["ci_high"] < 0.5]):
        text = f"It clearly fails more often than not in {_cells(len(failing))} above the threshold"
        text += f", up to signal {failing['signal'].max():.2f}" if rows["signal"].nunique() > 1 else ""
        if noisy := trails_genie(failing).sum():
            text += f"; eigenvector noise is predicted in {noisy} of them"
        yield text + "."


def _coarseness(signal: Floats, rates: Floats) -> Iterator[str]:
    """A warning where the cells on either side of the 50% line are far apart."""
    steps = [
        np.abs(np.diff(signal, axis=axis))[np.abs(np.diff(np.sign(rates - 0.5), axis=axis)) > 0]
        for axis in (0, 1)
    ]
    if (step := np.median(np.concatenate(steps))) > 0.3:
        yield f"That is rough: the cells on either side differ by about {step:.1f} in signal."


def _rate_range(rows: pd.DataFrame) -> str:
    ends = dict.fromkeys(map(_percent, (rows["success_rate"].min(), upper_rate(rows).max())))
    return f"succeeds in {' to '.join(ends)} of trials"


def _percent(rate: float, digits: int = 0) -> str:
    """Only never is 0%, and only always is 100%.

    >>> _percent(0.5), _percent(0.999), _percent(1)
    ('50%', '99.9%', '100%')
    """
    while 0 < rate < 1 and round(100 * rate, digits) in (0, 100):
        digits += 1
    return f"{rate:.{digits}%}"


def _cells(count: int) -> str:
    return f"{count} cell{'s' * int(count != 1)}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.{2 + int(value >= 1)}g}"
