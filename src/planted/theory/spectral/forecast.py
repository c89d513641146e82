"""How well a spectral algorithm will do at the model's own n, with the noise of its eigenvectors.

Coefficients c are (eigenvectors, scores, candidates), and thresholds (scores,).
"""

from itertools import combinations, product

import numpy as np

from planted.arrays import Floats
from planted.theory.genie.prediction import block_failure
from planted.theory.parameters import Blocks
from planted.theory.small import first_best
from planted.theory.spectral.encodings import Candidates
from planted.theory.spectral.scores import Scores
from planted.theory.spectral.tails import Tails


def best(model: Blocks, candidates: Candidates, c: Floats, threshold: Floats) -> int:
    """The candidate that is predicted to do best."""
    count = c.shape[-1]
    if count == 1:
        return 0
    # With a planted set some candidate is near y(p, q), which no unintended orientation improves on.
    pairs = _tails(model, candidates, c, threshold, steps=4, flips=not model.planted)
    errors = np.logaddexp.reduce([tails.log_errors() for tails in pairs])
    return first_best(-errors.reshape(-1, count).min(axis=0))


def forecast(model: Blocks, candidate: Candidates, c: Floats, threshold: Floats) -> dict[str, float]:
    """One candidate's greatest radius, its exponent, and its chance of exact recovery."""
    pairs = _tails(model, candidate, c, threshold, steps=8, flips=True)
    chances = np.prod([tails.success(model.planted) for tails in pairs], axis=0)
    exponents: Floats = np.array([tails.exponents for tails in pairs])
    return {
        "radius": candidate.spectrum.radius[candidate.chosen[c.any(axis=1)]].max(),
        "exponent": exponents.min(axis=(0, 1)).max(),
        "predicted_spectral": round(min(chances.max(), 1 - block_failure(model)), 6),
    }


def _tails(
    model: Blocks, candidates: Candidates, c: Floats, threshold: Floats, steps: int, flips: bool
) -> list[Tails]:
    """For each pair of communities."""
    found = []
    for i, j in combinations(range(model.k), 2):
        scores = Scores.between(model, candidates.spectrum, (i, j), candidates.chosen)
        contrast, level = (
            (c[:, 0], threshold[0]) if model.k == 2 else (c[:, i] - c[:, j], threshold[i] - threshold[j])
        )
        if flips and model.k == 2:
            scores, contrast = _in_every_orientation(scores, contrast)
        found.append(scores.tails(contrast, None if model.planted else level, steps))
    return found


def _in_every_orientation(scores: Scores, c: Floats) -> tuple[Scores, Floats]:
    """A candidate for each pattern of signs and each given one, turned so that community 0 scores higher.

    The procedure tries every pattern, and at finite n an unintended one can be the best: where z1 and z2
    nearly cancel, a flipped sign leaves a worse direction with far less noise.
    """
    signed = np.array(list(product([1], *[(1, -1)] * (len(c) - 1))))[..., None] * c
    signed *= np.where(scores.separation(signed) < 0, -1, 1)[:, None]
    return scores.among(np.tile(np.arange(c.shape[1]), len(signed))), np.hstack(list(signed))
