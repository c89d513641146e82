"""Running one estimator on one graph."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from planted.arrays import Counts, Labels
from planted.errors import InputError, NotConverged
from planted.estimators.base import Estimator, Method, Oracle, Outcome, Verdict
from planted.estimators.catalogue import ESTIMATORS
from planted.graphs.graph import Graph
from planted.models.block import BlockModel
from planted.seeds import estimator_stream
from planted.study.resolved import Option
from planted.study.specs import python_estimators
from planted.trials.user import checked_labels, method_for


def recover(
    graph: Graph,
    model: BlockModel,
    estimator: str | Callable[..., Any] = "spectral-one",
    *,
    seed: int = 0,
    trial: int = 0,
    **options: Option,
) -> Counts:
    """Each vertex's estimated community; 0 is the planted one. Raises `NotConverged` if a solver stops short.

    Given the graph, `seed` and `trial` of a trial, the labels are the ones that a study scored.
    For "mle" they are the best labelling found, which `proved_optimal` can often confirm.

    >>> import planted
    >>> model = planted.PDS(n=200, rho=0.25, a=30, b=2)
    >>> graph, truth = model.sample()
    >>> bool((recover(graph, model, "spectral-one") == truth).all())
    True
    """
    _check_fits(graph, model)
    for name, value in options.items():
        if hasattr(value, "__len__") and not isinstance(value, str):
            raise InputError(f"recover takes one value of {name}; simulate can sweep it")
    if not isinstance(estimator, str) and not callable(estimator):
        raise InputError(f"the estimator must be a name or a function, not {estimator!r}")
    key, method = _built(model, estimator, **options)
    if isinstance(method, Oracle):
        raise InputError(f"{estimator} is an oracle: it needs the truth, so only simulate and studies run it")
    assert isinstance(method, Estimator | Verdict)
    labels = method.estimate(_afresh(graph), estimator_stream(model, seed, trial, key))
    if labels is None:
        raise NotConverged(f"{estimator} gives no labelling of this graph")
    return labels.astype(np.int64)


def mle_verdict(graph: Graph, model: BlockModel, truth: Labels, seed: int = 0, trial: int = 0) -> Outcome:
    """Whether the likeliest labelling is `truth`: "success" or "failure" by proof, else "undecided"."""
    _check_fits(graph, model)
    key, method = _built(model, "mle")
    assert isinstance(method, Verdict)
    truth = _feasible(truth, model, "truth")
    return method.prove(_afresh(graph), truth, estimator_stream(model, seed, trial, key))


def proved_optimal(graph: Graph, model: BlockModel, labels: Labels, seed: int = 0) -> bool | None:
    """True if no labelling is likelier than `labels`, False if one is, and None if neither could be proved.

    >>> import planted
    >>> model = planted.PDS(n=200, rho=0.25, a=30, b=2)
    >>> graph, _ = model.sample()
    >>> proved_optimal(graph, model, recover(graph, model, "mle"))
    True
    """
    from planted.estimators.mle import is_optimal

    _check_fits(graph, model)
    ESTIMATORS["mle"].check(model)
    return is_optimal(_afresh(graph), model, _feasible(labels, model, "labels"), seed)


@lru_cache(maxsize=256, typed=True)
def _built(model: BlockModel, estimator: str | Callable[..., Any], **options: Option) -> tuple[str, Method]:
    (spec,) = python_estimators(
        [{"name" if isinstance(estimator, str) else "use": estimator, **options}], model
    )
    return spec.key, method_for(spec, model)


def _afresh(graph: Graph) -> Graph:
    """The same pairs with no shared work, which would otherwise pile up on a graph that the caller keeps."""
    return Graph(graph.present, graph.absent)


def _check_fits(graph: object, model: object) -> None:
    if not isinstance(graph, Graph):
        raise InputError(
            f"graph must be a planted.Graph, not {type(graph).__name__}; "
            "Graph.from_matrices makes one, and model.sample returns (graph, truth)"
        )
    if not isinstance(model, BlockModel):
        raise InputError(f"model must be a PDS, CPDS, CSBM or SBM, not {model!r}")
    if graph.n != model.n:
        raise InputError(f"the graph has {graph.n} vertices, but the model has n={model.n}")
    if model.censored and graph.absent is None:
        raise InputError(f"{model.name} is censored, so its graph needs a matrix of absent pairs too")
    if not model.censored and graph.absent is not None:
        raise InputError(f"the graph is censored (it has a matrix of absent pairs), but {model.name} is not")


def _feasible(labels: object, model: BlockModel, what: str) -> Labels:
    checked = checked_labels(labels, model, what)
    if model.planted and (size := int((checked == 0).sum())) != model.K:
        raise InputError(f"{what} must give label 0 to the K={model.K} planted vertices, not to {size}")
    return checked
