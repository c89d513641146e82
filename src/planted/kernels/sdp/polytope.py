"""Projection onto the relaxation's linear constraints, in a metric that is soft along one direction.

The polytope holds the Y for which Z = diag(w)·Y·diag(w) has Z ≥ 0, Z_ii ≤ 1, tr Z = K and 1ᵀZ1 = K².
In the plain metric, a projection subtracts one level from the pairs and one from the diagonal, and clips.
In the metric of P = I + softness·vvᵀ it is the plain projection of C − uvᵀ − vuᵀ, where u minimises a
convex, piecewise quadratic function of n variables. Matrices are symmetric, so sums run over half.
"""

import numpy as np

from planted.arrays import Array, Floats
from planted.kernels.compiler import vector_kernel
from planted.kernels.vectors import add_multiple, dot

NEWTON_STEPS = 200
CONJUGATE_STEPS = 20


@vector_kernel
def project(
    C: Floats,
    K: int,
    w: Floats,
    v: Floats,
    softness: float,
    pull: Floats,
    u: Floats,
    level: float,
    tolerance: float,
    Y: Floats,
) -> float:
    """Write the projection into Y, improve the guess u in place, and return the pairs' level.

    With N = C − uvᵀ − vuᵀ − Y, the u sought has uvᵀ + vuᵀ = PMP − M for any M with Mv = Nv − pull.
    Y is the exact projection of a point within `tolerance` of C in the metric. Even if Newton's method
    stops short of that, Y is in the polytope and N is normal to it.
    """
    n = len(u)
    gradient, diagonal, step = np.empty(n), np.empty(n), np.zeros(n)
    clipped = np.empty((n, n), np.uint8)
    cost, slope, length = np.inf, 0.0, 1.0
    for steps in range(NEWTON_STEPS + 1):
        level = _pair_level(C, K, w, v, u, level)
        _clip_diagonal(C, K, w, v, u, diagonal)
        reached = _cost(C, w, v, softness, pull, u, level, diagonal, gradient, clipped)
        error = np.sqrt(2 * softness * dot(gradient, gradient) + (softness * dot(gradient, v)) ** 2)
        if error <= tolerance or steps == NEWTON_STEPS:
            break
        if reached > cost + 1e-4 * length * slope + 1e-13 * abs(cost):  # it overshot a kink: go back
            add_multiple(u, -0.7 * length, step)
            length *= 0.3
        else:
            _newton_step(w, v, softness, diagonal, clipped, gradient, step)
            cost, slope, length = reached, dot(gradient, step), 1.0
            add_multiple(u, 1.0, step)
    for i in range(n):
        for j in range(n):
            Y[i, j] = max(C[i, j] - u[i] * v[j] - v[i] * u[j] - level * w[i] * w[j], 0.0)
        Y[i, i] = diagonal[i] / w[i] ** 2
    return level


@vector_kernel
def add_outer(M: Floats, x: Floats, y: Floats) -> None:
    """M += xyᵀ + yxᵀ."""
    for i in range(len(x)):
        for j in range(len(x)):
            M[i, j] += x[i] * y[j] + y[i] * x[j]


@vector_kernel
def _pair_level(C: Floats, K: int, w: Floats, v: Floats, u: Floats, level: float) -> float:
    """The level above which the pairs of Z sum to K(K−1)/2. The sum is convex, so Newton's method ends."""
    for _ in range(NEWTON_STEPS):
        excess, slope = -K * (K - 1) / 2, 0.0
        for i in range(len(u)):
            row, ui, vi, lowered = C[i], u[i], v[i], level * w[i]
            total = weight = 0.0
            for j in range(i):
                above = row[j] - ui * v[j] - vi * u[j] - lowered * w[j]
                total += w[j] * above if above > 0 else 0.0
                weight += w[j] * w[j] if above > 0 else 0.0
            excess += w[i] * total
            slope += w[i] * w[i] * weight
        if abs(excess) <= 1e-11 * K * K:
            break
        level += excess / slope if slope else -1 - abs(level)
    return level


@vector_kernel
def _clip_diagonal(C: Floats, K: int, w: Floats, v: Floats, u: Floats, diagonal: Floats) -> None:
    """The diagonal of Z, by bisection on its level."""
    n = len(u)
    low, high, rates = np.inf, -np.inf, np.empty(n)
    for i in range(n):
        rates[i] = w[i] ** 4
        diagonal[i] = (C[i, i] - 2 * u[i] * v[i]) * w[i] ** 2
        low, high = min(low, (diagonal[i] - 1) / rates[i]), max(high, diagonal[i] / rates[i])
    for _ in range(60):
        level, trace = (low + high) / 2, 0.0
        for i in range(n):
            trace += min(max(diagonal[i] - level * rates[i], 0.0), 1.0)
        low, high = (level, high) if trace > K else (low, level)
    for i in range(n):
        diagonal[i] = min(max(diagonal[i] - high * rates[i], 0.0), 1.0)


@vector_kernel
def _cost(
    C: Floats,
    w: Floats,
    v: Floats,
    softness: float,
    pull: Floats,
    u: Floats,
    level: float,
    diagonal: Floats,
    gradient: Floats,
    clipped: Array,
) -> float:
    """The function that u minimises: ‖N‖²/4 and a quadratic. Writes its gradient, and the pairs at zero."""
    along, cost = dot(u, v) / (2 + softness), 0.0
    for i in range(len(u)):
        row, zero, ui, vi, lowered = C[i], clipped[i], u[i], v[i], level * w[i]
        squares = product = 0.0
        for j in range(i):
            entry = row[j] - ui * v[j] - vi * u[j]
            zero[j] = entry <= lowered * w[j]
            normal = min(entry, lowered * w[j])
            squares += normal * normal
            product += normal * v[j]
            gradient[j] -= normal * vi
        normal = row[i] - 2 * ui * vi - diagonal[i] / w[i] ** 2
        spring = ui / softness - along * vi
        gradient[i] = spring + pull[i] - product - normal * vi
        cost += squares / 2 + normal * normal / 4 + ui * (spring / 2 + pull[i])
    return cost


@vector_kernel
def _newton_step(
    w: Floats, v: Floats, softness: float, diagonal: Floats, clipped: Array, gradient: Floats, step: Floats
) -> None:
    """Solve H·step = −gradient roughly, by conjugate gradients scaled by the main part of H.

    H = diag(main) + clipped∘vvᵀ − vvᵀ/(2 + softness), and a term of rank one for each of the two levels.
    """
    n = len(v)
    main, pairs, singles, free = np.empty(n), np.empty(n), np.zeros(n), np.empty(n)
    _scaled_product(clipped, np.ones(n), v, v, main)
    _scaled_product(clipped, w, w, v, pairs)
    _scaled_product(clipped, w, w, w, free)
    overlap, norm, pair_weight, single_weight = dot(w, v), dot(w, w), 1e-30, 1e-30
    for i in range(n):
        pairs[i] = w[i] * (overlap - w[i] * v[i]) - pairs[i]
        pair_weight += w[i] * (w[i] * (norm - w[i] ** 2) - free[i]) / 2
        main[i] += 1 / softness
        if 0 < diagonal[i] < 1:
            singles[i] = v[i] * w[i] ** 2
            single_weight += w[i] ** 4 / 2
        else:
            main[i] += 2 * v[i] ** 2

    residual, direction, image = gradient.copy(), np.zeros(n), np.empty(n)
    step[:] = 0
    first, previous = 0.0, np.inf
    for _ in range(CONJUGATE_STEPS):
        size = 0.0
        for i in range(n):
            size += residual[i] ** 2 / main[i]
        first = first or size
        if size <= 1e-5 * first:
            break
        for i in range(n):
            direction[i] = size / previous * direction[i] - residual[i] / main[i]
        _scaled_product(clipped, v, v, direction, image)
        for i in range(n):
            image[i] += main[i] * direction[i]
        add_multiple(image, -dot(v, direction) / (2 + softness), v)
        add_multiple(image, dot(pairs, direction) / pair_weight, pairs)
        add_multiple(image, dot(singles, direction) / single_weight, singles)
        length, previous = size / dot(direction, image), size
        add_multiple(step, length, direction)
        add_multiple(residual, length, image)


@vector_kernel
def _scaled_product(mask: Array, left: Floats, right: Floats, x: Floats, out: Floats) -> None:
    """out = diag(left)·mask·diag(right)·x, for a symmetric mask with a zero diagonal."""
    scaled = np.empty(len(x))
    for i in range(len(x)):
        row, total = mask[i], 0.0
        scaled[i] = own = right[i] * x[i]
        for j in range(i):
            total += scaled[j] if row[j] else 0.0
            out[j] += own if row[j] else 0.0
        out[i] = total
    for i in range(len(x)):
        out[i] *= left[i]
