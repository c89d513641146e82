"""The points that a search may visit: short decimals, so that searches share cells."""

import math
from collections.abc import Callable, Hashable
from fractions import Fraction
from itertools import count

HALVINGS = 20  # to find where one model gives way to the next


class Lattice:
    """The points of a range that have been visited, and where to put the next.

    `canonical(x)` names the model at x. Each model is visited at one x, so that no trial counts twice.
    """

    def __init__(
        self, low: Fraction, high: Fraction, whole: bool, canonical: Callable[[Fraction], Hashable] | None
    ) -> None:
        self.low, self.high = float(low), float(high)
        self.whole, self._name = whole, canonical or (lambda x: x)
        #: Whether two points have given one model, as where x only enters through a rounded K.
        self.stepped = False
        self._exact = {self.low: low, self.high: high}
        self._first = {self._name(high): high, self._name(low): low}
        self._edges: dict[tuple[float, float], float] = {}

    def near(self, target: float, tolerance: float = 0.0) -> Fraction:
        """A point within `tolerance` of the target, or else the nearest: a visited one, or the simplest."""
        target = min(max(target, self.low), self.high)
        known = min(self._exact, key=lambda x: abs(x - target))
        if abs(known - target) <= tolerance:
            return self._exact[known]
        x = min(max(self._simplest(target, tolerance), self._exact[self.low]), self._exact[self.high])
        first = self._first.setdefault(self._name(x), x)
        self.stepped |= first != x
        return self._exact.setdefault(float(first), first)

    def around(self, low: float, high: float) -> tuple[float, float]:
        """The nearest visited points at or outside these two, or the ends of the range."""
        before = max((x for x in self._exact if x <= low), default=self.low)
        return before, min((x for x in self._exact if x >= high), default=self.high)

    def enclosing(self, low: float, high: float) -> tuple[float, float]:
        """Where the rate can jump, if a curve through the visited points crosses between low and high."""
        if math.isinf(high - low):
            return low, high
        if self.stepped:
            low, high = self.around(low, high)
            return self._edge(low, high), self._edge(high, low)
        return (float(math.floor(low)), float(math.ceil(high))) if self.whole else (low, high)

    def _edge(self, start: float, towards: float) -> float:
        """The last point on the way that is found to give the same model as `start`."""
        if (start, towards) not in self._edges:
            same, other, name = start, towards, self._name(self._exact[start])
            for _ in range(HALVINGS):
                x = self._simplest((same + other) / 2, abs(other - same) / 6)
                same, other = (float(x), other) if self._name(x) == name else (same, float(x))
            self._edges[start, towards] = same
        return self._edges[start, towards]

    def _simplest(self, target: float, tolerance: float) -> Fraction:
        """A multiple of the coarsest of the steps …, 1, 0.5, 0.2, 0.1, … that has one near the target."""
        tolerance = max(tolerance, 1e-12 * max(abs(target), 1e-3 * (self.high - self.low)))
        top = int(f"{tolerance:e}".split("e")[1]) + 2
        for exponent in count(max(top, 0) if self.whole else top, -1):
            for digit in (5, 2, 1):
                step = float(f"{digit}e{exponent}")
                multiple = round(target / step)
                if abs(multiple * step - target) <= tolerance or (self.whole and step == 1):
                    return Fraction(f"{multiple * digit}e{exponent}")
        raise AssertionError
