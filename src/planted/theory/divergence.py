"""The divergences that set the thresholds of exact recovery."""

import math
from collections.abc import Iterable

import numpy as np

from planted.arrays import Floats


def chernoff_hellinger(mu: Iterable[float], nu: Iterable[float]) -> float:
    """Δ₊(μ, ν) = max over ξ in [0, 1] of Σ ξμ + (1−ξ)ν − μ^ξ ν^(1−ξ), extended to zeros by continuity.

    Args:
        mu, nu: the means of two vectors of independent Poisson counts, of one length.

    Returns:
        Their Chernoff–Hellinger divergence: the best test confuses them with a chance of about e^(−Δ₊).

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

    Args:
        a, b: the edge probabilities inside the planted set and elsewhere, in units of log n/n.

    Returns:
        Δ₊ of the two vectors (a) and (b). A set of share ρ can be recovered, as n grows, where ρ·f(a, b) > 1.

    >>> f(4, 0), f(3, 3)
    (4.0, 0.0)
    """
    return chernoff_hellinger([a], [b])


def delta_plus(p: float, q: float) -> float:
    """Δ₊(p, q) = Δ₊((p, 1−p), (q, 1−q)): Definition 1.2 of the dense-subgraph paper.

    Args:
        p, q: the edge probabilities inside the planted set and elsewhere, from 0 to 1.

    Returns:
        The divergence. A set of share ρ can be recovered, as n grows, where t·ρ·Δ₊(p, q) > 1.

    >>> round(delta_plus(0.8, 0.2), 6), round(delta_plus(1, 0.5), 6)
    (0.2, 0.5)
    """
    return chernoff_hellinger([p, 1 - p], [q, 1 - q])


def closest(rows: Floats) -> float:
    """The least Δ₊ between two of the rows."""
    if len(rows) == 2:
        return chernoff_hellinger(*rows.tolist())
    # Δ₊ is at least its value at ξ = ½, so few pairs need the search over ξ.
    first, second = np.triu_indices(len(rows), 1)
    halves = ((np.sqrt(rows)[first] - np.sqrt(rows)[second]) ** 2).sum(axis=1) / 2
    order = halves.argsort(kind="stable")
    least, seen = math.inf, set()
    for half, mu, nu in zip(halves[order].tolist(), rows[first[order]], rows[second[order]], strict=True):
        if half > least * (1 + 1e-6):
            break
        differ = mu != nu
        if (terms := (mu[differ].tobytes(), nu[differ].tobytes())) not in seen:
            seen.add(terms)
            least = min(least, chernoff_hellinger(mu[differ], nu[differ]))
    return least
