"""Choosing the form of the model.

The likeliest model is often not the one that was asked for. In a network with hubs it parts hubs from leaves,
and in crowd data it finds who was shown together. So the search begins with the form that takes the least as
evidence, and admits more only where that agrees with what it has.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from planted.fitting.blocks import Ties
from planted.fitting.dispersion import degrees_vary, uneven_degrees_score
from planted.fitting.observations import Observations
from planted.fitting.partition import Form, Partition
from planted.fitting.search import Search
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
    found = _best(search, ANSWERS)
    # With k given, communities that the answers cannot tell apart may differ in their pairs.
    if found.structured and not _pairs_differ(search, found) and found.merge_gains.max() < 0:
        return seen, found
    joint = _with_pairs(search, found)
    return seen, joint if _adds_to(joint, found) else found


def _best(search: Search, form: Form, *hints: Partition) -> Partition:
    """With whatever ties fit best, unless the model is wrong even so, and more ties do nearly as well.

    Loose blocks then spend communities on what the model lacks, such as items that are like nothing else.
    """
    found = search.best(form, hints)
    loosest: Ties = "inside" if form.pairs else "tied"
    if all(part.ties in ("flat", "tied", loosest) for part in found.parts) or search.fits(found):
        return found
    tied = search.best(replace(form, loosest=loosest), hints)
    if not tied.structured or found.score > DOUBT * tied.score:
        return found
    # Communities that are in place can be told apart better by their own rates of answers.
    return tied if form.pairs else search.propagated(form, tied.labels, tied.k)


def _with_pairs(search: Search, *hints: Partition) -> Partition:
    """With degree correction, unless the communities account for the degrees."""
    seen, corrected = search.seen, _best(search, CORRECTED, *hints)
    if not corrected.structured and (uneven := uneven_degrees_score(seen)) > 1:
        # Degrees alone may show a community. Enough communities would mimic any degrees, so two are tried.
        plain = search.given(search.k or 2).best(PLAIN)
        return plain if plain.score > uneven and not degrees_vary(seen, plain) else corrected
    plain = search.propagated(replace(corrected.form, corrected=False), corrected.labels, corrected.k)
    return corrected if degrees_vary(seen, plain) else plain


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
