"""The divergences that set the thresholds of exact recovery."""

import math
from collections.abc import Iterable
from itertools import combinations


def chernoff_hellinger(mu: Iterable[float], nu: Iterable[float]) -> float:
    """Δ₊(μ, ν) = max over ξ in [0, 1] of Σ ξμ + (1−ξ)ν − μ^ξ ν^(1−ξ), extended to zeros by continuity.

    >>> round(chernoff_hellinger([9.0], [1.0]), 6)
    2.064057
    """
    return chernoff_point(mu, nu)[1]


def chernoff_point(mu: Iterable[float], nu: Iterable[float]) -> tuple[float, float]:
    """The ξ that attains Δ₊(μ, ν), and Δ₊ itself."""
    pairs = [(float(m), float(v)) for m, v in zip(mu, nu, strict=True) if m != v]
    only_mu = sum(m for m, v in pairs if v == 0)
    only_nu = sum(v for m, v in pairs if m == 0)
    # With r = log(μ/ν) a term is ν[ξ·g(r) − g(ξr)], g(x) = eˣ − 1 − x, which does not cancel near μ = ν.
    # Where μ is the larger the two change places, and ξ becomes 1−ξ, so that nothing overflows.
    terms = [(max(m, v), _log_ratio(min(m, v), max(m, v)), m > v) for m, v in pairs if m and v]
    xi, low, high = 0.5, 0.0, 1.0
    for _ in range(60):  # Newton's method on a decreasing slope, inside a bracket
        value, slope, curvature = xi * only_mu + (1 - xi) * only_nu, only_mu - only_nu, 0.0
        for larger, r, swapped in terms:
            share, sign, whole = 1 - xi if swapped else xi, -1 if swapped else 1, _exp_remainder(r)
            value += larger * (share * whole - _exp_remainder(share * r))
            slope += sign * larger * (whole - r * math.expm1(share * r))
            curvature += larger * r * r * math.exp(share * r)
        if abs(slope) <= 1e-12 * curvature:
            break
        low, high = (xi, high) if slope > 0 else (low, xi)
        step = slope / curvature if curvature else math.inf
        xi = xi + step if low < xi + step < high else (low + high) / 2
    return xi, value


def _log_ratio(smaller: float, larger: float) -> float:
    if 2 * smaller > larger:
        return math.log1p((smaller - larger) / larger)
    return math.log(smaller) - math.log(larger)


def _exp_remainder(x: float) -> float:
    return math.expm1(x) - x if abs(x) > 1e-3 else x * x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x / 120)))


def f(a: float, b: float) -> float:
    """f(a, b) = a − τ log(e·a/τ), τ = (a−b)/(log a − log b): equation (1.3) of the dense-subgraph paper.

    It is Δ₊ of two vectors of length one.

    >>> f(4, 0), f(3, 3)
    (4.0, 0.0)
    """
    return chernoff_hellinger([a], [b])


def delta_plus(p: float, q: float) -> float:
    """Δ₊(p, q) = Δ₊((p, 1−p), (q, 1−q)): Definition 1.2 of the dense-subgraph paper."""
    return chernoff_hellinger([p, 1 - p], [q, 1 - q])


def closest(profiles: Iterable[Iterable[float]]) -> float:
    """The least Δ₊ between two of the profiles."""
    return min(chernoff_hellinger(mu, nu) for mu, nu in combinations(profiles, 2))
