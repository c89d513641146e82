"""Names, values and intervals as text."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from planted.figures.reading.table import decoded

GREEK = {"rho": "ρ", "mu": "μ", "alpha": "α", "beta": "β", "gamma": "γ", "lambda": "λ", "sigma": "σ"}
GREEK |= {"theta": "θ", "tau": "τ", "delta": "δ", "epsilon": "ε", "kappa": "κ", "eta": "η"}
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(name: str) -> str:
    """
    >>> symbol("rho"), symbol("p1"), symbol("steps")
    ('ρ', 'p₁', 'steps')
    """
    return name.translate(SUBSCRIPTS) if re.fullmatch(r"[A-Za-z]\d", name) else GREEK.get(name, name)


def settings(values: Mapping[str, Any]) -> str:
    """Names with their values. The spaces within one do not break.

    >>> settings({"n": 10000, "rho": "[0.3333333333333333, 0.25]"}).split("\\xa0")
    ['n', '=', '10,000, ρ', '=', '[1/3,', '0.25]']
    """
    return ", ".join(f"{symbol(name)}\xa0=\xa0{value_text(value)}" for name, value in values.items())


def value_text(value: Any) -> str:
    """A value of a table, in which vectors and matrices are JSON text."""
    value = decoded(value)
    if isinstance(value, list):
        comma = ", " if any(isinstance(each, list) for each in value) else ",\xa0"  # a row does not break
        return f"[{comma.join(map(value_text, value))}]"
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if not isinstance(value, int | float | np.number) or not math.isfinite(value):
        return str(value) if str(value).strip() else f'"{value}"'
    return _number(float(value))


@cache
def _number(value: float) -> str:
    if value == int(value) and abs(value) < 1e12:
        return f"{int(value):{',' if abs(value) >= 10_000 else ''}d}"
    short, fraction = f"{value:.6g}", Fraction(value).limit_denominator(99)
    return str(fraction) if float(fraction) == value != float(short) else short


def estimate(value: float, low: float, high: float) -> str:
    """A value with its interval, to the two digits of the interval's width.

    >>> estimate(0.28, 0.1849, 0.3751), estimate(1234.5, 1100, 1400), estimate(2, math.nan, math.nan)
    ('0.28 (0.18 to 0.38)', '1234 (1100 to 1400)', '2')
    """
    if not 0 < high - low < math.inf:
        return "" if math.isnan(value) else f"{value:.3g}"
    places = max(0, 1 - math.floor(math.log10(high - low)))
    shown = [f"{round(each, places) + 0.0:.{places}f}".replace("-", "−") for each in (value, low, high)]
    shown = [
        "0" if each == 0 and places > 2 else text
        for each, text in zip((value, low, high), shown, strict=True)
    ]
    return "{} ({} to {})".format(*shown)


def chance(value: float) -> str:
    """A predicted chance, which is never rounded to certainty.

    >>> chance(0.25), chance(0.99996), chance(1 - 2e-9), chance(math.nan)
    ('0.25', '0.99996', 'over 0.999999', '')
    """
    if math.isnan(value):
        return ""
    if not 1e-6 <= value <= 0.999999:
        return "over 0.999999" if value > 0.5 else "under 0.000001"
    return f"{value:.{max(3, 2 - math.floor(math.log10(1 - value)) - 1)}g}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * int(number != 1)}"


def listing(parts: list[str], most: int = 4) -> str:
    """
    >>> listing(["a", "b", "c"]), listing(["a", "b", "c", "d"], 3)
    ('a, b and c', 'a, b and c, among others')
    """
    *first, last = parts[:most]
    return (f"{', '.join(first)} and {last}" if first else last) + ", among others" * (len(parts) > most)
