"""What each pair of a block model adds to the log-likelihood of a labelling."""

import math

import numpy as np

from planted.arrays import Floats
from planted.theory.parameters import Blocks
from planted.theory.profiles import chances


def pair_weights(model: Blocks) -> Floats:
    """(3, k, k): what a present pair adds, what an absent pair adds, and what every pair adds besides.

    With a planted set only the counts inside it matter, so only the [0, 0] weights are not zero.
    """
    weights = np.zeros((3, model.k, model.k))
    if model.planted:
        weights[:2, 0, 0] = _planted_weights(model)
    elif not model.censored:
        weights[2] = np.log1p(-np.minimum(model.P, 1 - 1e-16))
        weights[0] = np.log(model.P) - weights[2]
    else:
        weights[2] = _log_censored(model)
        weights[:2] = np.log(model.P) - weights[2], np.log1p(-model.P) - weights[2]
    return weights


def _log_censored(model: Blocks) -> Floats:
    """The evidence of a censored pair, which is none if pairs are censored at random."""
    if model.revealed[0] == model.revealed[1]:
        return np.zeros_like(model.P)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(chances(model)[2]))


def _planted_weights(model: Blocks) -> Floats:
    """The log-likelihood ratios of a present and of an absent pair, less that of a censored one."""
    p, q = model.P[0].tolist()
    if p == q or not model.censored:  # one count decides, and whole numbers compare exactly
        return np.array([np.sign(p - q), 0])
    inside, elsewhere = _log_censored(model)[0]
    ratios = np.array([_log_ratio(p, q), _log_ratio(1 - p, 1 - q), inside - elsewhere])
    finite = np.isfinite(ratios)
    if not finite.all():
        # The order is then lexicographic: one pair of infinite ratio outweighs any count of the others.
        K = int(model.sizes[0])
        dominant = float(K * (K - 1) // 2 + 1) if finite.sum() > 1 else 1.0
        ratios = np.where(finite, ratios > ratios[finite].min(initial=np.inf), np.sign(ratios) * dominant)
    return np.asarray(ratios[:2] - ratios[2])


def _log_ratio(inside: float, elsewhere: float) -> float:
    return (
        math.log(inside / elsewhere) if inside and elsewhere else math.copysign(math.inf, inside - elsewhere)
    )
