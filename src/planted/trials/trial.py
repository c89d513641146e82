"""One trial: sample a graph, run each method on it, and score the answers. All stored rows start here."""

from collections.abc import Mapping

import numpy as np

from planted.arrays import Array, Labels
from planted.errors import InputError, NotConverged
from planted.estimators.base import Estimator, Method, Oracle, Outcome, Verdict
from planted.graphs.graph import Graph
from planted.metrics.matching import count_errors
from planted.models.base import Model
from planted.seeds import Stream, estimator_stream, trial_stream
from planted.trials import clock
from planted.trials.series import MISSING, OUTCOMES, ROW


def judge(
    method: Method, model: Model, graph: Graph, truth: Labels, stream: Stream
) -> tuple[Outcome, Labels | None]:
    """A method's outcome on one graph, and its labelling if it has one."""
    return _score(_answer(method, graph, truth, stream), model, truth)[:2]


def run_trials(model: Model, seed: int, methods: Mapping[str, Method], trials: range) -> Array:
    """A `ROW` for each trial and method. `methods` are named by the keys of their specs."""
    rows = []
    for trial in trials:
        graph, truth = model.draw(trial_stream(model, seed, trial))
        sampled = clock.wall()
        for key, method in methods.items():
            stream = estimator_stream(model, seed, trial, key)
            start = clock.wall()
            try:
                answer = _answer(method, graph, truth, stream)
            except InputError as error:
                raise InputError(f"{error}\n(in trial {trial} of {model}, seed {seed})") from error
            except Exception as error:
                error.add_note(f"(in {key}, trial {trial} of {model}, seed {seed})")
                raise
            # Shared work is charged to all who use it. The bound keeps a compilation within it out.
            seconds = clock.wall() - start + min(graph.take_reused_seconds(), start - sampled)
            outcome, _, errors = _score(answer, model, truth)
            rows.append((OUTCOMES.index(outcome), errors, seconds))
        del graph  # or two graphs would be in memory while the next is sampled
    return np.array(rows, ROW).reshape(len(trials), len(methods))


def _answer(method: Method, graph: Graph, truth: Labels, stream: Stream) -> Outcome | Labels:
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


def _score(answer: Outcome | Labels, model: Model, truth: Labels) -> tuple[Outcome, Labels | None, int]:
    if isinstance(answer, str):
        return answer, None, MISSING
    errors = count_errors(model, answer, truth)
    return "failure" if errors else "success", answer, errors
