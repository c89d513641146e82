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
    token, rows, key = current_trial.set(trial), {}, "sampling"
    try:
        graph, truth = trial.model.draw(trial_stream(*trial))
        sampled = clock.wall()
        streams = {key: estimator_stream(*trial, key) for key in methods}
        # In a random order, since whichever runs first, or after a slow one, finds the caches cold.
        for key in sorted(methods, key=lambda key: streams[key].key):
            start = clock.wall()
            answer = answer_of(methods[key], graph, truth, streams[key])
            # Shared work is charged to all who use it. The bound keeps a compilation within it out.
            seconds = clock.wall() - start + min(graph.take_reused_seconds(), start - sampled)
            if not isinstance(answer, str) and not methods[key].gives_labels:
                # It has labels only where it is sure, so their mean errors would flatter it.
                answer = "failure" if count_errors(trial.model, answer, truth) else "success"
            if isinstance(answer, str):
                rows[key] = (OUTCOMES.index(answer), MISSING, seconds, *[math.nan] * len(metrics))
            else:
                errors, scores = count_errors(trial.model, answer, truth), []
                if metrics:  # the whole table would add a fifth to a small trial
                    confusion = Confusion(trial.model, answer, truth)
                    scores = [score(confusion, answer, truth, streams[key]) for score in metrics]
                rows[key] = (FAILURE if errors else SUCCESS, errors, seconds, *scores)
    except InputError as error:
        raise InputError(f"{error}\n(in {trial})") from error
    except Exception as error:
        error.add_note(f"(in {key}, {trial})")
        raise
    finally:
        current_trial.reset(token)
    return [rows[key] for key in methods]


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
