"""The search for a rival: a labelling that beats the one at hand."""

import numpy as np

from planted.arrays import Counts, Labels
from planted.estimators.mle.objective import Flips
from planted.kernels.mle import flips as loops


class Exhausted(Exception):
    """A search or a proof was given up, so it shows nothing."""


def rival_among(flips: Flips, vertices: Counts, limits: Counts, effort: float) -> Labels | None:
    """A rival that flips only these vertices, within the limits on each side and in all, if there is one."""
    vertices = vertices[np.argsort(-flips.margins[vertices], kind="stable")]
    chosen = np.empty(vertices.size, np.int64)
    size = loops.branch_and_bound(
        flips.margins[vertices],
        flips.couplings(vertices),
        -flips.signs[vertices] * flips.problem.bonus[vertices],
        flips.labels[vertices],
        limits,
        flips.objective.balanced,
        flips.target,
        flips.objective.tie,
        effort,
        chosen,
    )
    if size < 0:
        raise Exhausted
    return flips.flipped(vertices[chosen[:size]]) if size else None


def exact_rival(flips: Flips) -> Labels | None:
    """A rival if there is any, in time up to 2ⁿ."""
    sizes = np.array([side.size for side in flips.sides])
    limits = np.array([1, 1, 2]) * sizes.min() if flips.objective.balanced else np.append(sizes, sizes.sum())
    return rival_among(flips, np.arange(flips.labels.size), limits, np.inf)


def smallest_move(flips: Flips) -> tuple[Counts, float]:
    """The flip or swap of least margin, and that margin."""
    if flips.objective.balanced:
        move = np.array([side[flips.margins[side].argmin()] for side in flips.sides])
    else:
        move = np.array([flips.margins.argmin()])
    return move, float(flips.margins[move].sum())


def nearby_rival(flips: Flips, width: int, effort: float) -> Labels | None:
    """A rival that flips some of the `width` weakest vertices of each side, if one turns up."""
    bonus = flips.signs * flips.problem.bonus
    # The bonus ranks equal margins, since ties can be far more than `width`.
    keys = flips.margins + bonus * ((flips.objective.tie or 1.0) * flips.labels.size * 2.0**-52)
    weakest = [
        side[np.argpartition(keys[side], width)[:width]] if side.size > width else side
        for side in flips.sides
    ]
    for limit in (1, width):  # depth first, the search would otherwise leave the smallest moves to the last
        try:
            rival = rival_among(flips, np.concatenate(weakest), np.array([1, 1, 2]) * limit, effort)
        except Exhausted:
            return None
        if rival is not None:
            return rival
    return None
