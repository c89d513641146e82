"""Where a function passes 0, far more finely than the cells, from as few of its values as will do."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import contourpy
import numpy as np
import scipy

from planted.arrays import Array, Floats

Range = tuple[float, float, bool]  # the ends, and whether the scale is logarithmic


def spaced(span: Range, steps: int) -> Floats:
    """Points that crowd towards the ends, where a divergence has an infinite slope."""
    low, high, log = span
    shares = (1 - np.cos(np.linspace(0, np.pi, steps + 1))) / 2
    points: Floats = low * (high / low) ** shares if log else low + (high - low) * shares
    points[-1] = high
    return points


def field(
    function: Callable[..., float], spans: Sequence[Range], steps: Sequence[int], halvings: int = 2
) -> tuple[list[Floats], Floats]:
    """Ticks along each axis, and the function on their grid: computed beside its zeros, else interpolated.

    >>> (ticks,), values = field(lambda x: x * x - 2, [(0, 3, False)], [8], halvings=6)
    >>> crossings(ticks, values).round(4)
    array([1.4142])
    """
    values = np.empty([each + 1 for each in steps])
    known = np.zeros(values.shape, bool)
    for level in range(halvings + 1):
        ticks = [spaced(span, each << level) for span, each in zip(spans, steps, strict=True)]
        if level:
            values, known = _halved(values), np.kron(known, _corner(values.ndim))
            known = known[tuple(map(slice, values.shape))]
        # Each new value can move the curve into cells that are still interpolated, so this follows it.
        while (wanted := (_beside_zero(values) if known.any() else True) & ~known).any():
            points = np.transpose(
                [each[i] for each, i in zip(ticks, np.nonzero(wanted), strict=True)]
            ).tolist()
            values[wanted] = np.clip([function(*point) for point in points], -1e6, 1e6)
            known |= wanted
    return ticks, values


def curve(ticks: Sequence[Floats], values: Floats) -> Floats:
    """The points at which a field on a plane passes 0, with a row of NaN between pieces."""
    if min(values.shape) < 2:
        return np.empty((0, 2))
    masked = np.ma.masked_invalid(values.T)
    (points,) = contourpy.contour_generator(ticks[0], ticks[1], masked, line_type="ChunkCombinedNan").lines(
        0
    )[0]
    return np.empty((0, 2)) if points is None else np.asarray(points, float)


def polished(points: Floats, ticks: Sequence[Floats], function: Callable[[float, float], float]) -> Floats:
    """The points of a curve, each moved along its edge of the grid to where the function itself is 0."""
    points = points.copy()
    for point in points:
        free = [
            axis
            for axis in (0, 1)
            if np.isfinite(point).all() and not np.isclose(ticks[axis], point[axis], 1e-12, 0).any()
        ]
        if len(free) == 1:
            (axis,), after = free, np.searchsorted(ticks[free[0]], point[free[0]])

            def along(x: float, point: Floats = point, axis: int = axis) -> float:
                return function(*[x if each == axis else float(point[each]) for each in (0, 1)])

            low, high = ticks[axis][after - 1 : after + 1].tolist()
            with suppress(ValueError):  # the function is not defined all along the edge
                point[axis] = scipy.optimize.brentq(along, low, high, xtol=(high - low) / 1e4, disp=False)
    return points


def crossings(x: Floats, values: Floats) -> Floats:
    """The x at which values pass 0, by linear interpolation between neighbours.

    >>> crossings(np.array([0.0, 1, 2]), np.array([-0.5, -0.1, 0.3])).round(6)
    array([1.25])
    """
    before, after = values[:-1], values[1:]
    passes = np.sign(before) * np.sign(after) < 0
    between = x[:-1][passes] + np.diff(x)[passes] * before[passes] / (before[passes] - after[passes])
    # A function of a rounded number can stay at 0 for a while. One that is always 0 crosses nowhere.
    zeros = np.flatnonzero(values == 0)
    runs = np.split(zeros, np.flatnonzero(np.diff(zeros) > 1) + 1) if 0 < len(zeros) < len(x) else []
    return np.sort([*between, *(x[run[[0, -1]]].mean() for run in runs)])


def _corner(dimensions: int) -> Array:
    return np.asarray(np.arange(2**dimensions).reshape([2] * dimensions) == 0)


def _halved(values: Floats) -> Floats:
    """The same field on a grid of half the step, by linear interpolation."""
    for axis, size in enumerate(values.shape):
        index = np.arange(2 * size - 1)
        values = (values.take(index // 2, axis) + values.take((index + 1) // 2, axis)) / 2
    return values


def _beside_zero(values: Floats) -> Array:
    """The corners of the cells in which the sign changes, or the function stops being defined."""
    least = most = np.where(np.isnan(values), 2, values > 0)
    for axis, size in enumerate(values.shape):
        first, second = np.arange(size - 1), np.arange(1, size)
        least = np.minimum(least.take(first, axis), least.take(second, axis))
        most = np.maximum(most.take(first, axis), most.take(second, axis))
    mixed: Array = least != most
    for axis, size in enumerate(values.shape):
        index = np.arange(size)
        mixed = mixed.take(index - 1, axis, mode="clip") | mixed.take(index, axis, mode="clip")
    return mixed
