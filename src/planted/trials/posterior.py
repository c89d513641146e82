"""How likely each place is to be the crossing, averaged over a wide family of monotone success curves.

At a distance d to either side of the crossing, the log-odds are (1 − exp(−k·b·d))/k away from the level's.
Each side has its own bend k, and usually the other side's slope b. That takes in the logistic curve, skewed
ones, rates that level off short of 0 or 1, kinks, and steps of any height.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from planted.arrays import Floats

# There are three priors, in this order: on smooth curves, on rough ones, and on steps alone.
BENDS = np.array([-0.25, 1e-9, 0.25, 0.55, 1.0, 1.8, 3.5])
BEND_WEIGHTS = np.array([[3, 4, 3, 1.5, 0.5, 0.1, 0.05], [1] * 7, [1] * 7])
KINKS = (0.02, 1e-4), (0.1, 1e-3)  # the weights of a slightly different slope on the other side, and of any
STEP = 30.0  # the weight of a step, where each slope of a rough curve has 1
MISFIT = 0.2, 0.12  # log-odds that are z from the level's may be off every curve by these times z and z²

PER_OCTAVE, STRIDE = 32, 16  # distances are tabulated 2% apart, and slopes are tried 41% apart
OCTAVES, FLATTEST = 44, -2  # in powers of 2, with the range as the unit: the least distance, the least slope
MOST_SLOPES = OCTAVES * PER_OCTAVE // STRIDE
BEYOND = np.array([0.01, 0.15, 1.0])  # how far outside the range the crossing may lie, in cells
PARTS, HEAVY = 3, 0.12  # each gap is cut into cells, and so is each cell that holds too much of the chance


def distribution(x: Floats, successes: Floats, trials: Floats, rate: float) -> tuple[Floats, Floats]:
    """Knots, and the chance that a rising rate crosses before each, from counts at increasing x.

    The chances have three rows: under the smooth prior; under the rough one, with steps; and the part of the
    second that is due to steps.
    """
    span, gaps = x[-1] - x[0], np.diff(x)
    slopes = math.ceil((math.log2(span / gaps.min()) + 3.01 - FLATTEST) * PER_OCTAVE / STRIDE)
    counts, pairings = _trusted(successes, trials, rate), _pairings(min(slopes, MOST_SLOPES))

    def cells(starts: Floats, widths: Floats) -> Floats:
        offsets = (x - (starts + widths / 2)[:, None]) / span
        return np.vstack([starts, widths, _log_likelihoods(offsets, counts, _curves(rate), pairings)])

    inner = _cut(x[:-1], gaps)[0]
    knots = np.concatenate([x[0] - span * BEYOND[::-1], inner, x[-1:], x[-1] + span * BEYOND])
    table = cells(knots[:-1], np.diff(knots))
    while True:
        masses = table[1] * np.exp(table[2:] - table[[2, 3, 3]].max(axis=1, keepdims=True))
        masses /= masses.sum(axis=1, keepdims=True)[[0, 1, 1]]
        heavy = (masses.max(axis=0) > HEAVY) & (table[1] > span * 2.0**-OCTAVES)
        if not heavy.any():
            break
        table = np.hstack([table[:, ~heavy], cells(*_cut(*table[:2, heavy]))])
    order = table[0].argsort()
    return np.append(table[0, order], knots[-1]), np.hstack(
        [np.zeros((3, 1)), masses[:, order].cumsum(axis=1)]
    )


def _cut(starts: Floats, widths: Floats) -> tuple[Floats, Floats]:
    parts = widths / PARTS
    return (starts[:, None] + parts[:, None] * np.arange(PARTS)).ravel(), parts.repeat(PARTS)


def _trusted(successes: Floats, trials: Floats, rate: float) -> Floats:
    """counts[point, outcome], scaled down so that no number of trials far from the level pins a curve."""
    chance = (successes + rate) / (trials + 1)
    away = np.log(chance / (1 - chance) * (1 - rate) / rate)
    misfit = (MISFIT[0] * away) ** 2 + (MISFIT[1] * away**2) ** 2
    surplus = np.maximum(trials * chance * (1 - chance) * misfit, 1)  # its variance over the binomial's
    return np.asarray((np.array([successes, trials - successes]) / surplus).T)


def _log_likelihoods(offsets: Floats, counts: Floats, curves: Floats, pairings: Floats) -> Floats:
    """[prior, place]: of a crossing at each place, given the offsets[place, point] of the points from it."""
    places, slopes, after = len(offsets), pairings.shape[-1], offsets > 0
    octaves = np.log2(np.maximum(np.abs(offsets), 2.0**-OCTAVES)) + OCTAVES
    coarse, fine = np.divmod(np.rint(octaves * PER_OCTAVE).astype(int), STRIDE)
    logs = curves[after.view(np.int8), fine, coarse, :, : slopes * BENDS.size]
    weights = np.stack([~after, after], axis=1)[..., None] * counts
    sides = weights.reshape(places, 2, -1) @ logs.reshape(places, counts.size, -1)
    most = sides.max(axis=2, keepdims=True)
    by_slope = BEND_WEIGHTS @ np.exp(np.maximum(sides - most, -200)).reshape(-1, BENDS.size).T
    by_slope = by_slope.reshape(3, places, 2, slopes)
    chances = (by_slope[:, :, 0] @ pairings * by_slope[:, :, 1]).sum(axis=2)
    return np.asarray(np.log(chances) + most.sum(axis=(1, 2)))


@lru_cache(maxsize=8)
def _curves(rate: float) -> Floats:
    """The log-chances by [side, fine distance, coarse distance, outcome, slope and bend].

    They depend on slope times distance, so the rows for the coarse distances overlap in memory.
    """
    products = 2.0 ** (np.arange((2 * OCTAVES + 4) * PER_OCTAVE) / PER_OCTAVE - OCTAVES + FLATTEST)
    away = np.minimum(-np.expm1(np.minimum(-BENDS * products[:, None], 50)) / BENDS, 9)
    odds = math.log(rate / (1 - rate)) + np.array([-away, away])
    logs = -np.logaddexp(0, np.array([-odds, odds])).reshape(2, 2, -1, STRIDE, BENDS.size)
    table = logs.transpose(1, 3, 0, 2, 4).reshape(2, STRIDE, 2, -1)
    return sliding_window_view(table, MOST_SLOPES * BENDS.size, axis=3)[:, :, :, :: BENDS.size].swapaxes(2, 3)


@lru_cache(maxsize=MOST_SLOPES)
def _pairings(slopes: int) -> Floats:
    """The weights by [prior, slope before, slope after]. The last slope is steep enough to be a step."""
    apart = np.abs(np.arange(slopes) - np.arange(slopes)[:, None])
    smooth, rough = (np.where(apart, kink * 0.6 ** (apart - 1), 1) + free for kink, free in KINKS)
    step = np.zeros((slopes, slopes))
    step[-1, -1] = STEP
    # A search stops when its interval is short, so when the slope is overestimated. Flatter ones weigh more.
    tilt = 2.0 ** (-np.arange(slopes) * STRIDE / PER_OCTAVE / 2)
    return np.array([smooth * tilt * tilt[:, None], rough + step, step])
