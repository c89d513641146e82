"""Finding the parameter at which a model has a given signal."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from planted.errors import InputError
from planted.models import MODELS, BlockModel
from planted.models.numbers import nine_digits
from planted.theory.divergence import chernoff_hellinger, delta_plus, f

# What each unknown is compared with. Beyond those values the signal is monotone, so each side has one root.
COMPARED_WITH: dict[str, dict[tuple[str, ...], tuple[str, ...]]] = {
    "pds": {("a",): ("b",), ("b",): ("a",)},
    "cpds": {("t",): (), ("p",): ("q",), ("q",): ("p",)},
    "csbm": {("t",): (), ("p1",): ("q",), ("p2",): ("q",), ("p1", "p2"): ("q",), ("q",): ("p1", "p2")},
    "sbm": {("a1",): ("b",), ("a2",): ("b",), ("a1", "a2"): ("b",), ("b",): ("a1", "a2")},
}


def _profiles(rho: float, first: float, second: float, between: float) -> tuple[list[float], list[float]]:
    return [rho * first, (1 - rho) * between], [rho * between, (1 - rho) * second]


def _csbm(rho: float, t: float, p1: float, p2: float, q: float) -> float:
    present, absent = _profiles(rho, p1, p2, q), _profiles(rho, 1 - p1, 1 - p2, 1 - q)
    return t * chernoff_hellinger(present[0] + absent[0], present[1] + absent[1])


_SIGNALS: dict[str, Callable[..., float]] = {
    "pds": lambda rho, a, b: rho * f(a, b),
    "cpds": lambda rho, t, p, q: t * rho * delta_plus(p, q),
    "csbm": _csbm,
    "sbm": lambda rho, a1, a2, b: chernoff_hellinger(*_profiles(rho, a1, a2, b)),
}


def solver(
    name: str, known: Mapping[str, Any], unknown: tuple[str, ...], side: str
) -> Callable[[Fraction], BlockModel]:
    """A function from a signal to the model that has it, with the unknown rounded to nine digits."""
    others = [known[each] for each in COMPARED_WITH[name][unknown]]
    start = (max(others) if side == "above" else min(others)) if others else 1
    probe = MODELS[name](**known, **dict.fromkeys(unknown, start))  # type: ignore[arg-type]
    root = _bracketed(probe, unknown, float(start), side) if others else _proportional(probe)

    def model(signal: Fraction) -> BlockModel:
        if signal < 0:
            raise InputError(f"signal must be at least 0, not {float(signal):g}")
        value = root(float(signal))
        solved = start if value == float(start) else nine_digits(value)
        return MODELS[name](**known, **dict.fromkeys(unknown, solved))  # type: ignore[arg-type]

    return model


def _proportional(at_one: BlockModel) -> Callable[[float], float]:
    if at_one.signal == 0:
        raise InputError("two communities have the same probabilities, so the signal is 0 whatever t is")
    return lambda signal: signal / at_one.signal


def _bracketed(
    probe: BlockModel, unknown: tuple[str, ...], start: float, side: str
) -> Callable[[float], float]:
    values = {key: float(probe.exact(key)) for key in probe.parameters if key != "n"}
    margin = 0 if probe.planted else 1e-9  # the other models exclude the ends
    top = 1 if probe.censored else probe.n / math.log(probe.n)
    end = top * (1 - margin) if side == "above" else margin

    def strength(value: float) -> float:
        return math.sqrt(max(_SIGNALS[probe.name](**values | dict.fromkeys(unknown, value)), 0))

    least, most = strength(start), strength(end)

    def root(signal: float) -> float:
        target = math.sqrt(signal)
        for value, reached in ((start, least), (end, most)):
            if math.isclose(target, reached, rel_tol=1e-12, abs_tol=1e-12):
                return value
        if not least < target < most:
            raise InputError(
                f"no {' = '.join(unknown)} {side} {start:g} gives this signal; "
                f"it runs from {least**2:.4g} to {most**2:.4g} there"
            )
        # √signal is nearly linear in the unknown's square root, so about four evaluations suffice.
        ends = (math.sqrt(start), least - target), (math.sqrt(end), most - target)
        return _zero(lambda x: strength(min(x * x, top)) - target, *ends) ** 2

    return root


def _zero(function: Callable[[float], float], old: tuple[float, float], new: tuple[float, float]) -> float:
    """Anderson and Björck's false position, from two (x, value) of opposite signs.

    Importing SciPy's root finders takes as long as solving ten thousand cells.
    """
    (x0, y0), (x1, y1) = old, new
    for _ in range(200):
        x = x1 - y1 * (x1 - x0) / (y1 - y0)
        if abs(x - x1) <= 1e-13 * x or (y := function(x)) == 0:
            break
        if (y > 0) != (y1 > 0):
            x0, y0 = x1, y1
        else:
            y0 *= 1 - y / y1 if y / y1 < 1 else 0.5
        x1, y1 = x, y
    return x
