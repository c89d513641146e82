"""Finding the parameter at which a model has a given signal."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import scipy

from planted.errors import InputError
from planted.models import checks
from planted.models.numbers import as_floats, exact, nine_digits


@dataclass(frozen=True)
class Solvable:
    """Parameters that a signal can stand in place of, all at one value."""

    names: tuple[str, ...]
    #: The signal is monotone above all of these parameters, and below all of them, so each side has one root.
    compared_with: tuple[str, ...] = ()
    #: The least and the greatest value, given n.
    span: Callable[[int], tuple[float, float]] = lambda n: (0, 1)
    #: With nothing to compare with, the signal is proportional to this power of the parameter. If None, it
    #: only rises over the span.
    power: int | None = 1
    #: Whether it is solved for without being asked, if it is all that is missing.
    usual: bool = False

    def __str__(self) -> str:
        return self.names[0] if len(self.names) == 1 else f"[{', '.join(self.names)}]"


class WhichRoot(InputError):
    """The signal has a root on each side. Each interface says in its own words how to choose one."""

    def __init__(self, unknown: Solvable) -> None:
        super().__init__(f"to solve for {unknown}, say which root: side='above' or 'below'")
        self.unknown = unknown


def unknown_of(
    solvable: Sequence[Solvable],
    wanted: Sequence[str],
    missing: Sequence[str],
    solve: str | Sequence[str] | None,
    side: str | None,
) -> Solvable:
    """What to solve for: what `solve` names, or else what is missing, or else the model's first choice."""
    if side not in (None, "above", "below"):
        raise InputError(f"side must be above or below, not {side}")
    choices = {each.names: each for each in solvable if set(each.names) <= set(wanted)}
    if not choices:
        raise InputError(f"signal cannot stand in place of any of {', '.join(wanted)}; give them all")
    if solve:
        names = tuple(sorted([solve] if isinstance(solve, str) else solve))
        if names not in choices:
            shown = ", ".join(map(str, choices.values()))
            raise InputError(f"cannot solve for {' and '.join(names)} here; choose from {shown}")
        unknown = choices[names]
    else:
        unknown = choices.get(tuple(missing), next(iter(choices.values())))
        if unknown.compared_with and not (side or unknown.usual) and set(unknown.names) <= set(missing):
            raise WhichRoot(unknown)
    if given := [name for name in unknown.names if name not in missing]:
        raise InputError(f"signal stands in place of {given[0]}, so give only one of them")
    return unknown


def solved(family: Any, known: Mapping[str, Any], unknown: Solvable, side: str, signal: Any) -> Fraction:
    """The unknown's value, rounded to nine digits, in the model of this class that has the signal."""
    if (target := float(exact(signal, "signal"))) < 0:
        raise InputError(f"signal must be at least 0, not {target:g}")
    others = [exact(known[name], name) for name in unknown.compared_with]
    if others:
        start = max(others) if side == "above" else min(others)
    else:
        side, start = "above", exact(1 if unknown.power else unknown.span(checks.order(known["n"]))[0])
    probe = family(**known, **dict.fromkeys(unknown.names, start))  # which checks the known parameters
    if not others and unknown.power:
        if probe.signal == 0:
            raise InputError(f"two communities are alike, so the signal is 0 whatever {unknown} is")
        return nine_digits((target / probe.signal) ** (1 / unknown.power))

    values, ends = as_floats(probe.parameters), (float(start), unknown.span(probe.n)[side == "above"])

    def strength(value: float) -> float:
        """√signal, which is nearly linear in the unknown, so few steps find its root."""
        return math.sqrt(max(family.signal_of(**values | dict.fromkeys(unknown.names, value)), 0))

    least, most = map(strength, ends)
    for value, reached in ((start, least), (nine_digits(ends[1]), most)):
        if math.isclose(math.sqrt(target), reached, rel_tol=1e-12, abs_tol=1e-12):
            return value
    if not least < math.sqrt(target) < most:
        raise InputError(
            f"no {' = '.join(unknown.names)} {side} {ends[0]:g} gives this signal; "
            f"it runs from {least**2:.4g} to {most**2:.4g} there"
        )
    # Near a probability of 0 the signal moves with its logarithm, so the root may take every bit to find.
    root = scipy.optimize.brentq(lambda x: strength(x) - math.sqrt(target), *ends, xtol=1e-300, maxiter=3000)
    value = nine_digits(root)
    if not math.isclose(reached := strength(float(value)) ** 2, target, rel_tol=1e-3, abs_tol=1e-6):
        raise InputError(
            f"no {' = '.join(unknown.names)} of nine digits gives this signal; "
            f"the nearest is {float(value):.9g}, which gives {reached:.4g}"
        )
    return value
