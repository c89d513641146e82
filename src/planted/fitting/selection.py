"""Choosing the form of the model.

The likeliest model is often not the one that was asked for. In a network with hubs it parts hubs from leaves,
and in crowd data it finds who was shown together. So the search begins with the form that takes the least as
evidence, and admits more only where that agrees with what it has.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from planted.fitting.clarity import with_clarity, with_fewest
from planted.fitting.dispersion import degrees_vary, uneven_degrees_score
from planted.fitting.observations import Observations
from planted.fitting.partition import Form, Partition
from planted.fitting.search import FIRST_GUESS, Search
from planted.seeds import Stream

ANSWERS, CORRECTED, PLAIN = Form(pairs=False), Form(pairs=True, corrected=True), Form(pairs=True)
#: A model that does not fit gains from any parameter. Its untied blocks must multiply the score by this.
DOUBT = 1.5


def select(
    seen: Observations, k: int | None, stream: Stream, tick: Callable[[], object] = lambda: None
) -> tuple[Observations, Partition]:
    """The best fit, and the observations with repeated answers at their fitted worth.

    The vertices must be in a random order. `tick` is called after each sweep over them.
    """
    if seen.has_repeats:
        seen = seen.discounted(np.zeros(seen.n, np.int16))
        seen = seen.discounted(Search(seen, k, stream, tick).rough(ANSWERS).labels)
    search = Search(seen, k, stream, tick)
    if k == 1 or not seen.pairs:
        found = search.propagated(ANSWERS if seen.censored else PLAIN, np.zeros(seen.n, np.int16), k or 1)
        return seen, _corrected_if_needed(search, found)
    if not seen.censored:
        return seen, _with_pairs(search)
    found = search.best(ANSWERS)
    # With k given, communities that the answers cannot tell apart may differ in their pairs.
    if not found.structured or _pairs_differ(search, found) or found.merge_gains.max() > 0:
        joint = _with_pairs(search, found)
        if _adds_to(joint, found):
            return seen, joint
    return seen, _with_answers(search, found)


def _tied(search: Search, found: Partition, *hints: Partition) -> Partition:
    """The best fit whose blocks between communities are all alike."""
    form = replace(found.form, free=False)
    return replace(found, form=form) if form.allows(found.pairs, found.answers) else search.best(form, hints)


def _is_doubted(search: Search, found: Partition, tied: Partition) -> bool:
    """A wrong model spends its untied blocks on what it lacks, such as items that are like nothing else."""
    return found.score < DOUBT * tied.score and not search.fits(found)


def _with_answers(search: Search, found: Partition) -> Partition:
    """With some vertices less clear than others, if that is likelier or the blocks are in doubt."""
    fewer_possible = search.k is None and found.k > 2
    if not found.structured or (not fewer_possible and search.is_sure(found) and search.fits(found)):
        return found
    tied = _tied(search.given(found.k), found)
    if not tied.structured:
        return found
    refined = with_clarity(search.seen, tied.labels, tied.k, search.tick)
    if not search.k:
        refined = with_fewest(search.seen, refined, search.tick)
    return refined if refined.score > found.score or _is_doubted(search, found, tied) else found


def _with_pairs(search: Search, *hints: Partition) -> Partition:
    """With degree correction, unless the communities account for the degrees."""
    seen, corrected = search.seen, search.best(CORRECTED, hints)
    if corrected.structured and not search.fits(corrected):
        tied = _tied(search, corrected, *hints)
        corrected = tied if _is_doubted(search, corrected, tied) else corrected
    if not corrected.structured and (uneven := uneven_degrees_score(seen)) > 1:
        # Degrees alone may show a community. Enough communities would mimic any degrees, so two are tried.
        plain = search.given(search.k or 2).best(PLAIN)
        if plain.score > uneven and not degrees_vary(seen, plain):
            return plain
    else:
        plain = search.propagated(replace(corrected.form, corrected=False), corrected.labels, corrected.k)
        if not degrees_vary(seen, plain):
            return plain
    return _with_degree_classes(search, corrected)


def _with_degree_classes(search: Search, corrected: Partition) -> Partition:
    """Communities that differ only in their degrees are believed if those leave hardly a vertex in doubt."""
    seen, k = search.seen, corrected.k
    if search.k == 2 or k > FIRST_GUESS or not corrected.form.free:
        return corrected
    if search.k and search.beliefs(corrected.form, corrected.labels, k).partition.merge_gains.max() < 0:
        return corrected  # it has no community to spare
    plain = search.by_degree(corrected, PLAIN)
    likelier = plain.score > corrected.score + uneven_degrees_score(seen)
    return plain if likelier and plain.entropy < seen.n / 50 and not degrees_vary(seen, plain) else corrected


def _corrected_if_needed(search: Search, found: Partition) -> Partition:
    if found.form.pairs and degrees_vary(search.seen, found):
        return search.propagated(CORRECTED, found.labels, found.k)
    return found


def _pairs_differ(search: Search, found: Partition) -> bool:
    """Whether these communities say anything about which pairs were observed, hubs apart."""
    if degrees_vary(search.seen, found):
        found = search.beliefs(CORRECTED, found.labels, found.k).partition
    return found.pairs.ties != "flat"


def _adds_to(joint: Partition, found: Partition) -> bool:
    """The pairs may settle what the answers leave open, but not overrule them."""
    assert joint.answers and found.answers and found.probabilities is not None
    if not joint.structured or joint.pairs.ties == "flat":
        return False
    if not found.structured:
        return True
    open_ = float((1 - found.probabilities.max(axis=1)).sum())
    price = joint.answers.cost(joint.answers.ties, joint.k) - found.answers.cost(found.answers.ties, found.k)
    slack = max(price, 0) + 10 * math.sqrt(1 + open_)
    return joint.score > found.score and joint.answers.score > found.answers.score - slack
