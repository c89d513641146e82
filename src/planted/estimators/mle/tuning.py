"""The choice of a relaxation. Nothing here needs proof: any choice gives a true bound, if a weaker one."""

import numpy as np

from planted.arrays import Floats
from planted.estimators.mle.counting import Relaxation
from planted.estimators.mle.spectrum import Remainder, Start
from planted.estimators.mle.suspects import Suspects
from planted.kernels.mle import tangents

ENOUGH = 0.78  # the share of its margin that a vertex can spend on R, and keep enough for the block means
FLOOR = 0.8  # the least margin that shapes d, relative to the norm of the vertex's row of R
CLIP = 0.55
DAMPING = 1.2
ROUNDS, STEPS = 4, 3


def plain(images: list[Suspects], start: Start) -> list[Relaxation]:
    """d in proportion to the margins, raised for weak vertices. Mirror images have one R, so they share d."""
    remainder = Remainder(images[0])
    shape = np.maximum(remainder.flips.margins[remainder.vertices], FLOOR * remainder.row_norms())
    shape = np.maximum(shape, 0.05 * max(shape.mean(), 1e-6 * remainder.flips.objective.size) or 1.0)
    diagonal = remainder.diagonal(shape, ENOUGH, 1.04, start)
    swapped = np.concatenate([diagonal[part] for part in reversed(remainder.parts)])
    return [Relaxation(remainder, diagonal), *(Relaxation(Remainder(each), swapped) for each in images[1:])]


def tuned(suspects: Suspects, counts: Floats, start: Start) -> tuple[Relaxation, Floats]:
    """Nearly the best relaxation for about these counts of flips, and its best centre there."""
    whole = Remainder(suspects)
    norm = float(whole.row_norms().mean()) or 1e-3 * whole.flips.objective.size or 1.0
    # Raising a coupling costs in proportion to the flips, and saves in proportion to how far out it lies.
    remainder = Remainder(suspects, whole.means - CLIP * counts.sum() * norm / suspects.size)
    shape, centre = _mean_field(remainder, np.clip(counts, 0.4, remainder.sizes - 0.4), norm)
    return Relaxation(remainder, remainder.diagonal(shape, 0.02, 1.02, start)), centre


def _mean_field(remainder: Remainder, counts: Floats, norm: float) -> tuple[Floats, Floats]:
    """The d and the centre g that the semidefinite programme would choose if R were random.

    With q = g(1−g) and T = (R∘R)q, g maximises ½gᵀRg − mᵀg + Σ√(qT), and 2d = √(T/q) + (R∘R)√(q/T).
    """
    margins = remainder.flips.margins[remainder.vertices]
    centre = (counts / np.maximum(remainder.sizes, 1)).repeat(remainder.sizes)
    damping = DAMPING * norm
    for round_ in range(ROUNDS + 1):
        spread = np.sqrt(centre * (1 - centre) + 1e-9)
        noise = np.sqrt(np.maximum(remainder.squares_times(spread**2), 0) + (1e-3 * norm) ** 2)
        echo = np.maximum(remainder.squares_times(spread / noise), 0)
        if round_ == ROUNDS:
            break
        for _ in range(STEPS):
            fields = remainder.times(centre) - margins + (damping - echo) * (centre - 0.5)
            widths = noise + damping * np.sqrt(centre * (1 - centre))
            for part, count in zip(remainder.parts, counts, strict=True):
                tangents.soften(centre[part], fields[part], widths[part], count)
            centre = centre.clip(0, 1)
    return (noise / spread + echo) / 2, centre
