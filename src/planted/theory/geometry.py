"""The geometry of degree profiles: section 2 and Figure 1 of the two-matrix paper.

A profile is (present pairs into each community, absent pairs into each community) / (t log n). Each function
takes a censored model of two communities, whose probabilities lie strictly between 0 and 1.

>>> import planted
>>> model = planted.CSBM(n=1000, rho=0.5, t=1, p1=0.8, p2=0.8, q=0.2)
>>> touching_point(model).round(3).tolist()
[0.2, 0.2, 0.2, 0.2]
>>> round(float(dissonance(model, 0, touching_point(model))), 3)  # which is 1/t_c
0.2
>>> outline(model, 0, 0.2, viewing_plane(model)).shape
(361, 2)
"""

import numpy as np

from planted.arrays import Floats
from planted.theory.divergence import chernoff_point
from planted.theory.one_matrix import best_one_matrix
from planted.theory.parameters import Blocks
from planted.theory.profiles import mean_profiles, optimal_weights


def dissonance(model: Blocks, community: int, profiles: Floats) -> Floats:
    """η_i(x) = 1 + Σ x log(x/(e·θ_i)) for community i: equation (2.1).

    Args:
        profiles: one profile x along the last axis, or many.

    Returns:
        For each, how unusual it is: a vertex of the community has it with a chance of about n^(−t·η).
    """
    ratios = np.where(profiles > 0, profiles, 1) / mean_profiles(model)[community]
    return np.asarray(1 + (profiles * (np.log(ratios) - 1)).sum(axis=-1))


def touching_point(model: Blocks) -> Floats:
    """x* = θ_0^ξ θ_1^(1−ξ), the one profile in both DR_δ(0) and DR_δ(1) at δ = 1/t_c: Lemma 2.9."""
    first, second = mean_profiles(model)[:2]
    xi, _ = chernoff_point(first, second)
    return np.asarray(first**xi * second ** (1 - xi))


def one_matrix_boundary(model: Blocks) -> tuple[Floats, float]:
    """(w, T): the best one-matrix algorithm puts a profile x in community 0 where ⟨w, x⟩ > T."""
    best = best_one_matrix(model)
    return np.concatenate([best.z, -best.y * best.z]), best.threshold


def viewing_plane(model: Blocks) -> Floats:
    """Orthonormal rows (2, 4): the direction of w*, then what the best one-matrix weights add to it.

    Both separating hyperplanes are seen edge on, as lines, so ranges overlap in this plane only if they do in
    all four dimensions. Where one matrix reaches w*, the second row comes from the total degree.
    """
    first = optimal_weights(model)
    first = first / np.linalg.norm(first)
    second, _ = one_matrix_boundary(model)
    if abs(first @ second) > (1 - 1e-9) * np.linalg.norm(second):
        second = np.ones(4)
    second = second - (first @ second) * first
    return np.array([first, second / np.linalg.norm(second)])


def outline(model: Blocks, community: int, delta: float, plane: Floats, points: int = 361) -> Floats:
    """The closed boundary (points, 2) of DR_δ(i) = {x: η_i(x) ≤ δ}, Definition 2.2, under x ↦ plane·x.

    The farthest point of the range in a direction v is θ_i·e^(sv), for the s > 0 at which η_i reaches δ.
    """
    angles = np.linspace(0, 2 * np.pi, points)
    directions = np.column_stack([np.cos(angles), np.sin(angles)]) @ plane
    directions /= np.abs(directions).max(axis=1, keepdims=True)
    theta, log_s, step = mean_profiles(model)[community], np.zeros((points, 1)), 16.0
    for _ in range(50):
        profiles = theta * np.exp(np.minimum(np.exp(log_s) * directions, 100))
        log_s += np.where(dissonance(model, community, profiles) < delta, step, -step)[:, None]
        step /= 2
    return np.asarray(profiles @ plane.T)
