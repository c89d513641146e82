"""Turning what a user passes into valid parameters, or saying why it cannot be done."""

import math
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from planted.arrays import Counts, Floats
from planted.errors import InputError
from planted.models.numbers import Vector, exact, nine_digits

MAX_N = 10**15  # for the theory
MAX_COMMUNITIES = 100  # a label is one byte


def order(value: object) -> int:
    n = exact(value, "n")
    if n.denominator != 1 or not 2 <= n <= MAX_N:
        raise InputError(f"n must be a whole number from 2 to {MAX_N:.0e}, not {float(n):.10g}")
    return int(n)


def whole(value: object, name: str, low: int, high: int) -> int:
    number = exact(value, name)
    if number.denominator != 1 or not low <= number <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value}")
    return int(number)


def count(rho: object) -> int:
    """How many communities a value of rho stands for."""
    return len(_items(rho, "rho")) if _is_list(rho) else 2


def rate(value: object, name: str, *, zero: bool, most: float = math.inf) -> Fraction:
    number = exact(value, name)
    if number < 0 or (number == 0 and not zero):
        raise InputError(f"{name} must be {'at least' if zero else 'above'} 0, not {float(number):.10g}")
    if number > most:
        raise InputError(f"{name} must be at most {most:g}, not {float(number):.10g}")
    return number


def positive_rates(n: int) -> tuple[float, float]:
    """The least and the greatest x for which x·log n/n lies strictly between 0 and 1."""
    return 1e-9, n / math.log(n) * (1 - 1e-9)


def probability(value: object, name: str, *, ends: bool) -> Fraction:
    number = exact(value, name)
    if not (0 <= number <= 1 if ends else 0 < number < 1):
        raise InputError(
            f"{name} must lie {'' if ends else 'strictly '}between 0 and 1, not {float(number):.10g}"
        )
    return number


def shares(value: object) -> Vector:
    """One number ρ means two communities, of shares ρ and 1−ρ."""
    if not _is_list(value):
        rho = probability(value, "rho", ends=False)
        return rho, 1 - rho
    rhos = tuple(probability(share, "each share of rho", ends=False) for share in _items(value, "rho"))
    if not 2 <= len(rhos) <= MAX_COMMUNITIES:
        raise InputError(f"rho must have 2 to {MAX_COMMUNITIES} shares, not {len(rhos)}")
    if abs(float(sum(rhos)) - 1) > 1e-10:
        raise InputError(
            f"the shares of rho add up to {float(sum(rhos)):.12g}, not 1 (a third is written 1/3)"
        )
    if sum(rhos) == 1:
        return rhos
    # Computed shares add up to 1 only to within rounding. The largest takes up the difference.
    rounded = [nine_digits(float(share)) for share in rhos]
    rounded[rounded.index(max(rounded))] += 1 - sum(rounded)
    return tuple(rounded)


def symmetric(value: object, name: str, k: int) -> tuple[Vector, ...]:
    rows = tuple(
        tuple(exact(x, f"each entry of {name}") for x in _items(row, name)) for row in _items(value, name)
    )
    if [len(row) for row in rows] != [k] * k:
        raise InputError(f"{name} must be a {k}×{k} matrix, as rho has {k} shares")
    for r in range(k):
        for s in range(r):
            if rows[r][s] != rows[s][r]:
                raise InputError(
                    f"{name} must be symmetric, but its entries ({s}, {r}) and ({r}, {s}) differ"
                )
    return rows


def scaled(value: Fraction, name: str, n: int, meaning: str) -> float:
    """value·log n/n, which must be a probability."""
    chance = float(value) * math.log(n) / n
    if abs(chance - 1) < 1e-11:  # n/log n is irrational, so this is as near as a parameter can get
        return 1.0
    if chance > 1:
        least = float(n)
        for _ in range(200):
            least = float(value) * math.log(least)
        raise InputError(
            f"at n={n}, {meaning} would be {chance:.{3 if chance > 1.01 else 12}g}; "
            f"{name}={float(value):.10g} needs n ≥ {math.ceil(least)}"
        )
    return chance


def edge_probabilities(rates: Iterable[Iterable[tuple[str, Fraction]]], n: int) -> Floats:
    return np.array(
        [[scaled(value, name, n, "the edge probability") for name, value in row] for row in rates]
    )


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _items(value: object, name: str) -> list[object]:
    if not isinstance(value, Iterable) or isinstance(value, str):
        raise InputError(f"{name} must be a list of {'rows' if name != 'rho' else 'shares'}, not {value!r}")
    return list(value)


def labels(given: object, n: int, planted: bool, what: str) -> Counts:
    """A user's labelling as whole numbers. The clusters may have any names, but a planted set is named 0."""
    wanted = (
        f"{what} must be a whole number for each of the {n} vertices{' (0 for the planted set)' * planted}"
    )
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"{wanted}, but is a ragged {type(given).__name__}") from None
    if array.shape != (n,):
        found = f"has shape {array.shape}" if array.ndim else f"is of type {type(given).__name__}"
        raise InputError(f"{wanted}, but {found}")
    # A mask of the planted set would be read as its complement, and ±1 as no set at all, without a word.
    if array.dtype.kind not in ("iuf" if planted else "iufb"):
        raise InputError(f"{wanted}, but holds values of type {array.dtype}")
    if array.dtype.kind == "f" and not (valid := (abs(array) < 2**53) & (array == np.floor(array))).all():
        raise InputError(f"{wanted}, but vertex {valid.argmin()} has {array[valid.argmin()]}")
    if planted and array.all() and array.min() < array.max():
        raise InputError(
            f"{wanted}, but it has clusters from {array.min():g} to {array.max():g} and none is 0"
        )
    return array.astype(np.int64)
