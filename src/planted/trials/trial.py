"""One trial: sample a graph, run each method on it, and score the answers. All stored rows start here."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from planted.arrays import Array, Labels
from planted.errors import InputError, NotConverged
from planted.estimators.base import Estimator, Method, Oracle, Outcome, Verdict
from planted.graphs.graph import Graph
from planted.metrics.confusion import Confusion
from planted.metrics.matching import count_errors
from planted.models.base import Model
from planted.seeds import Stream, estimator_stream, trial_stream
from planted.trials import clock
from planted.trials.series import FAILURE, MISSING, OUTCOMES, SUCCESS
from planted.usercode.calling import current_trial

#: A metric, from the confusion of the labels with the truth, or from those two themselves.
Scorer = Callable[[Confusion, Array, Labels, Stream], float]


class Trial(NamedTuple):
    model: Model
    seed: int
    number: int

    def __str__(self) -> str:
        return f"trial {self.number} of {self.model}, seed {self.seed}"


def run_trial(
    trial: Trial, methods: Mapping[str, Method], metrics: Sequence[Scorer]
) -> list[tuple[float, ...]]:
    """A row for each method. `methods` are named by the keys of their specs."""
    model, seed, number = trial
    rows: dict[str, tuple[float, ...]] = dict.fromkeys(methods, ())
    key, token = "sampling", current_trial.set(trial)
    try:
        graph, truth = model.draw(trial_stream(model, seed, number))
        sampled = clock.wall()
        # In a random order, since whichever runs first, or after a slow one, finds the caches cold.
        for stream, key in sorted([(estimator_stream(model, seed, number, key), key) for key in methods]):
            method, start = methods[key], clock.wall()
            answer = answer_of(method, graph, truth, stream)
            # Shared work is charged to all who use it. The bound keeps a compilation within it out.
            seconds = clock.wall() - start + min(graph.take_reused_seconds(), start - sampled)
            if isinstance(answer, str):
                rows[key] = (OUTCOMES.index(answer), MISSING, seconds, *[math.nan] * len(metrics))
                continue
            outcome = FAILURE if (errors := count_errors(model, answer, truth)) else SUCCESS
            if not method.gives_labels:  # it has labels only where it is sure, so their mean would flatter it
                rows[key] = (outcome, MISSING, seconds, *[math.nan] * len(metrics))
            elif metrics:
                confusion = Confusion(model, answer, truth)
                rows[key] = (
                    outcome,
                    errors,
                    seconds,
                    *[f(confusion, answer, truth, stream) for f in metrics],
                )
            else:  # the table of confusion would add a fifth to a small trial
                rows[key] = outcome, errors, seconds
    except InputError as error:
        raise InputError(f"{error}\n(in {trial})") from error
    except Exception as error:
        error.add_note(f"(in {key}, {trial})")
        raise
    finally:
        current_trial.reset(token)
    return [*rows.values()]


def answer_of(method: Method, graph: Graph, truth: Labels, stream: Stream) -> Outcome | Array:
    """A method's labelling of a graph that we drew or, if it has none, its outcome."""
    try:
        if isinstance(method, Estimator):
            labels = method.estimate(graph, stream)
            return "failure" if labels is None else labels
        if isinstance(method, Verdict):
            return method.decide(graph, truth, stream)
        assert isinstance(method, Oracle)
        return method.estimate(graph, truth, stream)
    except NotConverged:
        return "undecided"
