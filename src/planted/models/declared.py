"""How a model declares its parameters, and which of them it then needs."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from planted.errors import InputError
from planted.models import checks
from planted.models.numbers import exact


@dataclass(frozen=True)
class Declared:
    """One parameter. `shares` is a number or a vector that adds up to 1."""

    meaning: str
    kind: Literal["number", "shares", "matrix"] = "number"
    #: It is given in place of these, together with any other parameter that replaces the same ones.
    replaces: tuple[str, ...] = ()
    #: If it is only another way to write the one that it replaces: that one's value, from its own and n.
    convert: Callable[[Any, int], Fraction] | None = None


def _share(K: object, n: int) -> Fraction:
    size = math.floor(exact(K, "K") + Fraction(1, 2))
    if not 0 < size < n:
        raise InputError(f"K must be 1 to n−1, but is {size:,} at n={n:,}")
    return Fraction(size, n)


def _rate(alpha: object, n: int) -> Fraction:
    return exact(checks.probability(alpha, "alpha", ends=True) * n / math.log(n))


N = Declared("The number of vertices.")
K = Declared(
    "The size of the planted set, or the mean size of community 0. It is rounded.",
    replaces=("rho",),
    convert=_share,
)
T = Declared("A pair is revealed with probability t·log n/n.")
ALPHA = Declared("The probability that a pair is revealed.", replaces=("t",), convert=_rate)


def needed(declared: Mapping[str, Declared], given: Collection[str]) -> list[str]:
    """The parameters that make a whole model together with the given ones."""
    forms: dict[tuple[str, ...], object] = {}  # by the parameters that are replaced: how
    for name in given:
        each = declared[name]
        rivals = [other for other in given if other in each.replaces]
        if each.replaces and forms.setdefault(each.replaces, each.convert) is not each.convert:
            rivals = [other for other in given if declared[other].replaces == each.replaces][:1]
        if rivals:
            others = ", ".join(each.replaces if rivals[0] in each.replaces else rivals)
            raise InputError(
                f"give either {others} or {'the matrix ' * (each.kind == 'matrix')}{name}, not both"
            )
    replaced = {name for names in forms for name in names}
    return [
        name
        for name, each in declared.items()
        if (forms.get(each.replaces, False) is each.convert if each.replaces else name not in replaced)
    ]
