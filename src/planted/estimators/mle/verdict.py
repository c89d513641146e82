"""Whether the MLE is a given labelling, and the best labelling that can be found where none is given."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from planted.arrays import Floats, Labels
from planted.estimators.base import Outcome, Verdict
from planted.estimators.cost import Cost
from planted.estimators.mle.ceilings import CHANCE
from planted.estimators.mle.objective import Flips, Objective, Problem
from planted.estimators.mle.proof import proved_rival
from planted.estimators.mle.search import Exhausted, exact_rival, nearby_rival, smallest_move
from planted.estimators.polished import Polished
from planted.graphs.graph import Graph
from planted.models.base import Model
from planted.models.block import BlockModel
from planted.models.pairwise import PairwiseModel
from planted.seeds import Stream, estimator_stream
from planted.theory.rivals import rival_margins

EXACT_UP_TO = 24  # vertices
MOVES = 300  # from a local optimum to better labellings; each costs a pass over the graph


class MLE(Verdict):
    """The MLE succeeds if no labelling of another partition beats the truth. Ties are broken at random."""

    name = "mle"
    cost = Cost(cell=1e-4, trial=2e-4, vertex=2e-8, pair=3e-9)

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        cls.require_parameters(model, PairwiseModel)
        cls.require(isinstance(model, BlockModel), "block models", model)
        cls.require_two(model)

    def __init__(self, model: BlockModel) -> None:
        self.model, self.objective = model, Objective(model)
        laws, weights = model.chances[:, 0].T, self.objective.by_status
        self._ceilings = rival_margins(model.n, model.K, laws, weights, CHANCE) if model.planted else None

    def prove(self, graph: Graph, truth: Labels, stream: Stream) -> Outcome:
        return _outcome(Problem(self.objective, graph, stream), truth, stream, None)

    def decide(self, graph: Graph, truth: Labels, stream: Stream) -> Outcome:
        return _outcome(Problem(self.objective, graph, stream), truth, stream, self._ceilings)

    def estimate(self, graph: Graph, stream: Stream) -> Labels:
        problem, labels = Problem(self.objective, graph, stream), self._start.estimate(graph, stream)
        with suppress(Exhausted):
            for _ in range(MOVES):
                if (rival := find_rival(problem, labels, stream)) is None:
                    break
                labels = rival
        return Flips(problem, labels).with_mirror()[0].labels

    @cached_property
    def _start(self) -> Polished:
        """Its constants are costly, and a verdict needs none."""
        return Polished(self.model)


def _outcome(problem: Problem, truth: Labels, stream: Stream, ceilings: Floats | None) -> Outcome:
    try:
        return "success" if find_rival(problem, truth, stream, ceilings) is None else "failure"
    except Exhausted:
        return "undecided"


def is_optimal(graph: Graph, model: BlockModel, labels: Labels, seed: int = 0) -> bool | None:
    """True if no other labelling is more likely, its mirror image included; False if one is; else None."""
    problem = Problem(Objective(model), graph, None)
    if (Flips(problem, labels).with_mirror()[0].labels != labels).any():
        return False
    try:
        return find_rival(problem, labels, estimator_stream(model, seed, 0, "mle")) is None
    except Exhausted:
        return None


def find_rival(
    problem: Problem, labels: Labels, stream: Stream, ceilings: Floats | None = None
) -> Labels | None:
    """A labelling that beats these labels and their mirror image, or None if there is proved to be none."""
    objective, images = problem.objective, Flips(problem, labels).with_mirror()
    best = images[0]
    move, margin = smallest_move(best)
    if margin < -objective.tie - objective.strongest * objective.balanced:
        return best.flipped(move)
    if margin <= objective.tie + objective.strongest and (rival := nearby_rival(best, 8, 1e4)) is not None:
        return rival
    try:
        return proved_rival(images, stream, ceilings)
    except Exhausted:
        if labels.size <= EXACT_UP_TO:
            return exact_rival(best)
        if (rival := nearby_rival(best, 32, 1e6)) is None:
            raise
        return rival
