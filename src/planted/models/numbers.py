"""Parameters as the exact fractions that the user meant."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from numbers import Rational, Real
from typing import Any

from planted.errors import InputError

Number = int | float | str | Fraction
Vector = tuple[Fraction, ...]
Parameter = int | Fraction | str | Vector | tuple[Vector, ...]


def exact(value: object, name: str = "value") -> Fraction:
    """Text, integers and floats of up to ten digits are taken as written. A longer float becomes the simplest
    fraction within a relative 1e-12.

    >>> exact(1 / 3), exact(0.29), exact("1e5"), exact("1/4")
    (Fraction(1, 3), Fraction(29, 100), Fraction(100000, 1), Fraction(1, 4))
    """
    if isinstance(value, Fraction):
        return value
    if not isinstance(value, bool):
        if isinstance(value, Rational):
            return Fraction(int(value.numerator), int(value.denominator))
        if isinstance(value, Real) and math.isfinite(value):
            return _from_float(float(value))
        # An exponent of four digits is no float, and would take Fraction minutes to expand.
        if isinstance(value, str) and len(value.lower().partition("e")[2].lstrip("+-0")) < 3:
            try:
                return Fraction("/".join(part.strip() for part in value.split("/")))
            except ValueError, ZeroDivisionError:
                pass
    raise InputError(f"{name} must be a number such as 1000, 0.25 or 1/4, not {value!r}")


@lru_cache(maxsize=4096)
def _from_float(value: float) -> Fraction:
    if value.is_integer():
        return Fraction(int(value))
    if float(f"{value:.10g}") == value:  # so that a value copied from a table names the same model
        return Fraction(repr(value))
    size = abs(Fraction(value))
    simplest = _simplest_between(size - size / 10**12, size + size / 10**12)
    return simplest if value > 0 else -simplest


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    whole = math.floor(low)
    return whole + 1 / _simplest_between(1 / (high - whole), 1 / (low - whole))


def nine_digits(value: float) -> Fraction:
    """A solved or log-spaced value, rounded so that no library's last bit can change a seed."""
    return Fraction(f"{value:.9g}")


def as_floats(value: Any) -> Any:
    """The same mapping or tuples, with floats in place of fractions."""
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, tuple):
        return tuple(map(as_floats, value))
    return {name: as_floats(each) for name, each in value.items()} if isinstance(value, Mapping) else value
