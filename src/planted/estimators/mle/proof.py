"""The proof that no labelling beats a given one: count the flips, eliminate vertices, try the rest."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from planted.arrays import Floats, Labels
from planted.estimators.mle.ceilings import Ceilings
from planted.estimators.mle.counting import Relaxation, exclude_counts
from planted.estimators.mle.elimination import eliminate
from planted.estimators.mle.objective import Flips
from planted.estimators.mle.pricing import Budget
from planted.estimators.mle.search import Exhausted, rival_among
from planted.estimators.mle.spectrum import CHANCE, Start, starts
from planted.estimators.mle.suspects import Suspects
from planted.estimators.mle.tuning import plain, tuned
from planted.seeds import Stream

CORE, EFFORT = 64, 1e5  # vertices few enough to branch on at once, and the operations to spend on them
LAST_CORE, LAST_EFFORT = 1000, 3e6  # the same when nothing else is left to try
FIRST_SHARED = 300  # suspects, up to which sharing costs less than an eigenvalue
PRICED = 20  # flips, beyond which a budget is too large to eliminate anything
AIMS = 0.7, 1.0  # the shares of the furthest open counts at which to tune, until neither makes progress


def proved_rival(images: list[Flips], stream: Stream, ceilings: Floats | None = None) -> Labels | None:
    """A rival to a partition, or None if there is proved to be none. `Exhausted` if neither can be shown.

    If a drawn graph's `ceilings` lead nowhere, the proof for any graph follows, so they never cost a verdict.
    """
    if ceilings is not None:
        near = Ceilings(images[0], ceilings)
        with suppress(Exhausted):
            return _settle(near.suspects, narrow_within(near, starts(stream.child("ceilings"), CHANCE / 2)))
    runs, suspects = starts(stream), [Suspects(flips) for flips in images]
    for each, relaxation in zip(suspects, plain(suspects, next(runs)), strict=True):
        if (rival := _settle(each, narrow(each, relaxation, runs))) is not None:
            return rival
    return None


def _settle(suspects: Suspects, steps: Iterator[None]) -> Labels | None:
    """Take the steps until the suspects are few enough to search."""
    for _ in steps:
        if not suspects.boxes.ravel()[1:].any():
            return None
        if suspects.size <= CORE:
            with suppress(Exhausted):
                return rival_among(suspects.flips, np.concatenate(suspects.sides), suspects.limits, EFFORT)
    if suspects.size > LAST_CORE:
        raise Exhausted
    return rival_among(suspects.flips, np.concatenate(suspects.sides), suspects.limits, LAST_EFFORT)


def narrow_within(near: Ceilings, runs: Iterator[Start]) -> Iterator[None]:
    """As `narrow`, under ceilings. They often end the proof before any eigenvalue is needed."""
    yield from near.narrow(FIRST_SHARED)
    for _ in narrow(near.suspects, plain([near.suspects], next(runs))[0], runs):
        near.apply()
        yield
    yield from near.narrow(LAST_CORE)


def narrow(suspects: Suspects, relaxation: Relaxation, runs: Iterator[Start]) -> Iterator[None]:
    """Narrow the suspects for as long as that works, with a pause after each step."""
    furthest, stalls = exclude_counts(suspects, relaxation), 0
    yield from _peel(suspects, relaxation)
    while stalls < len(AIMS) and suspects.limits.any():
        aim, size = AIMS[stalls] * np.minimum(furthest, suspects.limits[:2]), suspects.size
        relaxation, centre = tuned(suspects, aim, next(runs))
        before, furthest = furthest, exclude_counts(suspects, relaxation, centre)
        yield from _peel(suspects, relaxation)
        stalls = 0 if furthest.sum() < before.sum() or suspects.size < 0.9 * size else stalls + 1


def _peel(suspects: Suspects, relaxation: Relaxation) -> Iterator[None]:
    """Eliminate while that pays, and then again within the relaxation's budget."""
    yield
    budget = None
    while True:
        size = suspects.size
        eliminate(suspects, budget)
        yield
        if suspects.size >= 0.9 * size:
            if budget or not 0 < suspects.limits[2] <= PRICED:
                return
            budget = Budget(relaxation, suspects.limits)
