"""Which figures a study gets. They follow from what it sweeps, and never from the order of its keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from planted.figures.table import groups, parameters, settings, symbol
from planted.study.resolved import Study

_PAIRS = (("a", "b"), ("p", "q"), ("p1", "t"), ("a1", "b"), ("y1", "y2"))
_ORDER = ("n", "a", "p", "p1", "a1", "p2", "a2", "b", "q", "rho", "t", "signal")  # the earlier runs across
_MOST_CURVES = 8


@dataclass(frozen=True)
class Request:
    """A figure to draw. Each combination of the `facets` has panels of its own."""

    kind: str
    rows: pd.DataFrame
    x: str = ""
    y: str = ""
    facets: tuple[str, ...] = ()
    by: str = "estimator"  # what the curves of a panel differ in
    labels: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # those that the labels sweep
    title: str = ""
    caption: str = ""
    following: str = ""  # what moves with the axes, in words


def swept_options(study: Study) -> dict[str, tuple[str, ...]]:
    """The options that vary under each label."""
    values: dict[str, dict[str, set[Any]]] = {spec.label: {} for spec in study.estimators}
    for spec in study.estimators:
        for name, value in spec.options:
            values[spec.label].setdefault(name, set()).add(value)
    return {
        label: tuple(name for name, seen in each.items() if len(seen) > 1) for label, each in values.items()
    }


def requests(study: Study, summary: pd.DataFrame) -> list[Request]:
    if study.figures:
        return [_request(study, summary, entry) for entry in study.figures]
    # Estimators that sweep different options need different axes, unless the model's parameters take both.
    by_axes: dict[tuple[str, ...], list[str]] = {}
    for label, options in swept_options(study).items():
        axes = _axes(summary[summary["estimator"] == label], [*study.swept, *options])
        by_axes.setdefault(axes, []).append(label)
    # Those that sweep nothing are shown on a figure over the options of the others.
    if () in by_axes and (
        over_options := [axes for axes in by_axes if axes and not {*axes} & {*study.swept}]
    ):
        by_axes[over_options[0]] += by_axes.pop(())
    entries = (
        dict(
            zip("xy", axes, strict=False), kind=("points", "curves", "diagram")[len(axes)], estimators=labels
        )
        for axes, labels in by_axes.items()
    )
    return [_request(study, summary, entry) for entry in entries]


def _request(study: Study, summary: pd.DataFrame, entry: Mapping[str, Any]) -> Request:
    options = swept_options(study)
    kind, labels = entry["kind"], tuple(entry.get("estimators") or options)
    rows = pd.concat(summary[summary["estimator"] == label] for label in dict.fromkeys(labels))
    swept = tuple(dict.fromkeys(name for label in labels for name in options[label]))
    names = [*study.swept, *swept]
    fixed_axes = {"scaling": ("signal",), "uncensored": ("t",), "points": ()}
    if kind in fixed_axes:
        axes = fixed_axes[kind]
    elif "x" in entry:
        axes = tuple(entry[axis] for axis in "xy" if axis in entry)
    elif kind == "diagram":
        axes = _pair(rows, names) or tuple(_by_length(rows, names)[:2])
    else:
        axes = (_path(rows, names) or "signal",)

    facets = [name for name in study.swept if not any(_tied(rows, name, axis) for axis in axes)]
    if axes == ("signal",) and "signal" not in study.swept:  # every cell against its own signal, in one panel
        facets = [name for name in facets if name == "n"]
    by = "estimator"
    if "n" in facets and kind in ("curves", "errors", "difference") and entry.get("lines", "n") == "n":
        by = "n"
    if by == "n" or kind == "scaling":
        facets = [name for name in facets if name != "n"]
    x, y = (*axes, "", "")[:2]
    words = {key: entry.get(key) or "" for key in ("title", "caption")}
    words["title"] = words["title"] or study.title
    words["following"] = _following(rows, [axis for axis in axes if axis in rows], facets)
    return Request(kind, _named(study, rows, axes), x, y, tuple(facets), by, labels, swept, **words)


def _following(rows: pd.DataFrame, axes: Sequence[str], facets: Sequence[str]) -> str:
    """The parameters that vary within a panel although they are on no axis."""
    panels, parts = groups(rows, list(dict.fromkeys([*facets, "n"]))), []
    for name in parameters(rows):
        if name not in axes and any(panel[name].nunique() > 1 for panel in panels):
            same = [axis for axis in axes if rows[name].equals(rows[axis])]
            parts.append(
                f"{name} = {same[0]}"
                if same
                else f"{symbol(name)} varies with {' and '.join(map(symbol, axes))}"
            )
    return ", ".join(parts)


def _named(study: Study, rows: pd.DataFrame, axes: Sequence[str]) -> pd.DataFrame:
    """Options that are not on an axis join the estimator's name. One on an axis is NaN for the others.

    The other estimators' own choice of such an option, a constant of the same name, moves to `chosen_<name>`.
    """
    specs, options = {spec.label: spec for spec in study.estimators}, swept_options(study)
    rows = rows.assign(label=rows["estimator"].astype(str), estimator="")
    rows["method"] = rows["label"].map(lambda label: specs[label].name)
    for label, swept in options.items():
        folded = [name for name in swept if name not in axes]
        for part in groups(rows[rows["label"] == label], folded):
            if not part.empty:
                given = {name: value for name, value in specs[label].options if name not in swept}
                text = settings(given | {name: part[name].iloc[0] for name in folded})
                rows.loc[part.index, "estimator"] = f"{label}, {text}" if text else label
    for axis in axes:
        if sweeping := [label for label, swept in options.items() if axis in swept]:
            sweeps = rows["label"].isin(sweeping)
            rows = rows.assign(**{f"chosen_{axis}": rows[axis].mask(sweeps), axis: rows[axis].where(sweeps)})
    return rows


def _axes(rows: pd.DataFrame, names: Sequence[str]) -> tuple[str, ...]:
    pair = _pair(rows, names)
    if pair and _fills(rows, pair, names):
        return pair
    path = _path(rows, names)
    return (path,) if path else ()


def _candidates(rows: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """What can be an axis: one name for each set of numbers that move together along a line."""
    found: list[str] = []
    for name in _in_order(names):
        tied = [other for other in names if _tied(rows, name, other)]
        if name == _in_order(tied)[0] and all(_is_number(rows[other]) for other in tied):
            values = rows[tied].drop_duplicates().to_numpy(float)
            if len(tied) == 1 or (
                len(values) > 2 and np.linalg.matrix_rank(values - values[0], rtol=1e-9) == 1
            ):
                found.append(name)
    return found


def _pair(rows: pd.DataFrame, names: Sequence[str]) -> tuple[str, ...]:
    candidates = _candidates(rows, names)
    others = [name for name in candidates if name != "n"]
    for pair in _PAIRS:
        if set(pair) <= set(others):
            return pair
    if len(others) < 2 or ("signal" in others and len(candidates) > 2):
        return ()
    return tuple(_in_order(_by_length(rows, others)[:2]))


def _fills(rows: pd.DataFrame, pair: Sequence[str], names: Sequence[str]) -> bool:
    """Whether each panel's cells cover most of a rectangle, or else are too many to be curves."""
    facets = [name for name in names if not any(_tied(rows, name, axis) for axis in pair)]
    sides = [(len(part), *(part[axis].nunique() for axis in pair)) for part in groups(rows, facets)]
    return all(min(x, y) > 1 and (2 * cells > x * y or min(x, y) > _MOST_CURVES) for cells, x, y in sides)


def _path(rows: pd.DataFrame, names: Sequence[str]) -> str:
    """The parameter for curves to run along. A short list of unrelated models has none."""
    candidates = _candidates(rows, names)
    others = [name for name in candidates if name != "n"]
    if "signal" in others:
        return "signal"
    if candidates:
        return _by_length(rows, others or candidates)[0]
    long = [name for name in names if _is_number(rows[name]) and rows[name].nunique() > 3]
    return next((name for name in ("n", "signal", "t", *_by_length(rows, long)) if name in long), "")


def _tied(rows: pd.DataFrame, first: str, second: str) -> bool:
    """Whether each of the two fixes the other."""
    counts = {rows[name].nunique(dropna=False) for name in (first, second)}
    return first == second or counts == {len(rows[[first, second]].drop_duplicates())}


def _is_number(column: "pd.Series[Any]") -> bool:
    return pd.api.types.is_any_real_numeric_dtype(column) and bool(column.notna().all())


def _in_order(names: Sequence[str]) -> list[str]:
    return sorted(names, key=lambda name: (_ORDER.index(name) if name in _ORDER else len(_ORDER), name))


def _by_length(rows: pd.DataFrame, names: Sequence[str]) -> list[str]:
    return sorted(_in_order(names), key=lambda name: -rows[name].nunique())
