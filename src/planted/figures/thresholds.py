"""Where the asymptotic thresholds cross a panel: from the theory, and far more finely than the cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd

from planted import theory
from planted.arrays import Array, Floats
from planted.figures.style import ONE_MATRIX, THRESHOLD, Style, is_geometric
from planted.figures.table import constants, model_at, parameters
from planted.models.base import Model
from planted.models.csbm import CSBM

_LARGE_N = 10**12  # no threshold depends on n, and here every model is a valid one
ONE_MATRIX_LABEL = r"one matrix, $t=t_\mathrm{one}$"
_FORMULAS = {
    "pds": r"$\rho\,f(a,b)=1$",
    "cpds": r"$t\rho\,\Delta_+(p,q)=1$",
    "csbm": "$t=t_c$",
    "sbm": r"$\min\,\Delta_+=1$",
}


@dataclass(frozen=True)
class Threshold:
    """`margin` exceeds 1 on the side where recovery is possible as n grows."""

    label: str
    style: Style
    margin: Callable[[Model], float]
    steps: int  # along an axis


def thresholds(rows: pd.DataFrame) -> list[Threshold]:
    """The information-theoretic threshold and, where it can differ, that of one matrix."""
    model = model_at(rows.iloc[0].to_dict())
    formula = _FORMULAS[model.name]
    if "a1" in rows and rows["a1"].equals(rows["a2"]) and rows["rho"].eq(0.5).all():
        formula = r"$|\sqrt{a_1}-\sqrt{b}|=\sqrt{2}$"
    found = [Threshold(f"threshold, {formula}", THRESHOLD, lambda model: model.signal, 192)]
    if model.name == "csbm" and model.k == 2:
        found.append(Threshold(ONE_MATRIX_LABEL, ONE_MATRIX, one_matrix_margin, 64))
    return found


def one_matrix_margin(model: Model) -> float:
    """t/t_one."""
    assert isinstance(model, CSBM)
    return model.t / _t_one(*(model.parameters[name] for name in ("rho", "p1", "p2", "q")))


@cache
def _t_one(rho: Fraction, p1: Fraction, p2: Fraction, q: Fraction) -> float:
    return theory.one_matrix_threshold(CSBM(_LARGE_N, rho, 1, p1, p2, q))


def margins(rows: pd.DataFrame, names: Sequence[str], threshold: Threshold) -> tuple[list[Floats], Floats]:
    """Ticks along each named axis, and the margin on their grid. It is exact wherever it is near 1."""
    rows = rows.drop_duplicates(list(names))
    ticks = [np.unique(rows[name].to_numpy(float)) for name in names]
    place = _placing(rows, names)
    if place is None:  # a parameter was solved for, so the models are known at the cells alone
        values = np.full([len(each) for each in ticks], np.nan)
        at = tuple(np.searchsorted(each, rows[name]) for each, name in zip(ticks, names, strict=True))
        values[at] = [threshold.margin(model_at(row)) for row in rows.to_dict("records")]
        return ticks, values

    def evaluate(where: Array) -> list[float]:
        points = np.column_stack([each[i] for each, i in zip(ticks, where.T, strict=True)])
        return [threshold.margin(place(point)) for point in points]

    spaces = [np.geomspace if is_geometric(each) else np.linspace for each in ticks]
    steps = threshold.steps // 8
    ticks = [space(each[0], each[-1], steps + 1) for space, each in zip(spaces, ticks, strict=True)]
    values = np.empty([steps + 1] * len(names))
    values.flat[:] = evaluate(np.argwhere(np.ones_like(values)))
    while (steps := 2 * steps) <= threshold.steps:
        ticks = [space(each[0], each[-1], steps + 1) for space, each in zip(spaces, ticks, strict=True)]
        side = _halved((values > 1).astype(float))
        values, unsure = _halved(values), _widened((side > 0) & (side < 1))
        values[unsure] = evaluate(np.argwhere(unsure))
    return ticks, values


def _placing(rows: pd.DataFrame, names: Sequence[str]) -> Callable[[Floats], Model] | None:
    """The model at any point of the axes, if the parameters are affine in them, or powers of them."""
    fixed = constants(rows, parameters(rows)) | {"n": _LARGE_N}
    moving = [name for name in parameters(rows) if name not in fixed]
    if len(rows) <= len(names) + 1 and not set(moving) <= set(names):
        return None  # so few cells fit any function
    if "signal" in names or not all(pd.api.types.is_numeric_dtype(rows[name]) for name in moving):
        return None
    sources, targets = rows[list(names)].to_numpy(float), rows[moving].to_numpy(float)
    if (law := _law(sources, targets)) is None:
        return None
    first = model_at(rows.iloc[0].to_dict())
    shared = {name: value for name, value in first.parameters.items() if name in fixed} | {"n": _LARGE_N}
    low, high = targets.min(axis=0), targets.max(axis=0)

    def place(point: Floats) -> Model:
        values = np.clip(law(point).round(12), low, high)
        return type(first)(**shared, **dict(zip(moving, map(Fraction, values), strict=True)))

    return place


def _law(sources: Floats, targets: Floats) -> Callable[[Floats], Floats] | None:
    """The affine function, or else the product of powers, that takes each source to its target."""
    if (affine := _affine(sources, targets)) or min(sources.min(), targets.min()) <= 0:
        return affine
    if powers := _affine(np.log(sources), np.log(targets)):
        return lambda point: np.exp(powers(np.log(point)))
    return None


def _affine(sources: Floats, targets: Floats) -> Callable[[Floats], Floats] | None:
    design = np.column_stack([np.ones(len(sources)), sources])
    weights = np.linalg.lstsq(design, targets)[0]
    exact = np.allclose(design @ weights, targets, rtol=1e-9, atol=1e-12)
    return (lambda point: weights[0] + point @ weights[1:]) if exact else None


def _halved(values: Floats) -> Floats:
    """The same field on a grid of half the step, by linear interpolation."""
    for axis, size in enumerate(values.shape):
        index = np.arange(2 * size - 1)
        values = (values.take(index // 2, axis) + values.take((index + 1) // 2, axis)) / 2
    return values


def _widened(mask: Array) -> Array:
    """The mask and its neighbours along each axis."""
    wide = mask.copy()
    for axis, size in enumerate(mask.shape):
        for shift in (-1, 1):
            wide |= mask.take(np.arange(size) + shift, axis, mode="clip")
    return wide


def crossings(x: Floats, values: Floats, level: float) -> Floats:
    """The x at which values pass the level, between neighbours along any axis, by linear interpolation.

    >>> crossings(np.array([0.0, 1, 2]), np.array([0.0, 0.4, 0.8]), 0.5).round(6)
    array([1.25])
    """
    found = []
    for axis in range(values.ndim):
        at, excess = np.moveaxis(x, axis, 0), np.moveaxis(values, axis, 0) - level
        before, after = excess[:-1], excess[1:]
        passes = ((before < 0) & (after >= 0)) | ((before >= 0) & (after < 0))
        share = before[passes] / (before[passes] - after[passes])
        found.append(at[:-1][passes] + share * (at[1:][passes] - at[:-1][passes]))
    return np.concatenate(found)
