"""Running one estimator on one graph."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from planted.arrays import Counts, Labels
from planted.errors import InputError, NotConverged
from planted.estimators.base import Estimator, Method, Oracle, Outcome, Verdict
from planted.estimators.catalogue import ESTIMATORS
from planted.graphs.graph import Graph
from planted.graphs.weighted import WeightedGraph
from planted.models import checks
from planted.models.base import Model
from planted.models.block import BlockModel
from planted.models.pairwise import PairwiseModel
from planted.seeds import estimator_stream
from planted.study.resolved import Option
from planted.study.schema import listed
from planted.study.specs import check_applicable, python_arguments, resolve_estimators


def recover(
    graph: Graph,
    model: Model,
    estimator: str | Callable[..., Any] = "spectral-one",
    *,
    seed: int = 0,
    trial: int = 0,
    **options: Option,
) -> Counts:
    """Estimate the communities of one graph.

    Parameters
    ----------
    graph : from `model.sample` or `planted.read_graph`.
    model : the parameters that the estimator may assume. They need not be the true ones.
    estimator : a name that a study takes, or a function. "mle" gives the best labelling that it can find,
        which `proved_optimal` can often confirm.
    seed, trial : with those of a study's trial, ties fall as they did there.
    options : the estimator's.

    Returns
    -------
    Each vertex's community; 0 is the planted one. Raises `NotConverged` if a solver stops short.

    Examples
    --------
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


def mle_verdict(graph: Graph, model: BlockModel, truth: ArrayLike, seed: int = 0, trial: int = 0) -> Outcome:
    """Whether the likeliest labelling of a graph is the true one.

    Parameters
    ----------
    graph, model : a graph, and the two-community model that gives each labelling its likelihood.
    truth : each vertex's community, 0 or 1.
    seed, trial : with those of a study's trial, ties fall as they did there.

    Returns
    -------
    "success" or "failure", each by proof, or else "undecided". A study can decide a few more, since it knows
    that its graph was drawn from the model.

    Examples
    --------
    >>> import planted
    >>> model = planted.PDS(n=200, rho=0.25, a=30, b=2)
    >>> graph, truth = model.sample()
    >>> mle_verdict(graph, model, truth)
    'success'
    """
    _check_fits(graph, model)
    key, method = _built(model, "mle")
    assert isinstance(method, Verdict)
    return method.prove(
        _afresh(graph), _feasible(truth, model, "truth"), estimator_stream(model, seed, trial, key)
    )


def proved_optimal(graph: Graph, model: BlockModel, labels: ArrayLike, seed: int = 0) -> bool | None:
    """Whether a labelling is the likeliest one.

    Parameters
    ----------
    graph, model : a graph, and the two-community model that gives each labelling its likelihood.
    labels : each vertex's community, 0 or 1.
    seed : of the proof's random start.

    Returns
    -------
    True if no labelling is likelier, False if one is, and None if neither could be proved.

    Examples
    --------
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
def _built(model: Model, estimator: str | Callable[..., Any], **options: Option) -> tuple[str, Method]:
    given = python_arguments(
        estimators={"name" if isinstance(estimator, str) else "use": estimator, **options}
    )
    (spec,) = resolve_estimators(listed(given.estimators), Path())
    check_applicable([spec], [model])
    return spec.key, spec.build(model)


def _afresh(graph: Graph) -> Graph:
    """The same pairs with no shared work, which would otherwise pile up on a graph that the caller keeps."""
    return graph.copy()


def _check_fits(graph: object, model: object) -> None:
    if not isinstance(graph, Graph):
        raise InputError(
            f"graph must be a planted.Graph, not {type(graph).__name__}; "
            "planted.read_graph makes one, and model.sample returns (graph, truth)"
        )
    if not isinstance(model, Model):
        raise InputError(f"model must be one such as planted.PDS(...), not {model!r}")
    if graph.n != model.n:
        raise InputError(f"the graph has {graph.n} vertices, but the model has n={model.n}")
    if not isinstance(model, PairwiseModel):
        return
    if isinstance(graph, WeightedGraph) == isinstance(model, BlockModel):
        raise InputError(
            f"{model.name} needs {'edges, not ' * isinstance(model, BlockModel)}a weight on every pair"
        )
    if not isinstance(model, BlockModel):
        return
    if model.censored and graph.absent is None:
        raise InputError(f"{model.name} is censored, so its graph needs a matrix of absent pairs too")
    if not model.censored and graph.absent is not None:
        raise InputError(f"the graph is censored (it has a matrix of absent pairs), but {model.name} is not")


def _feasible(labels: object, model: BlockModel, what: str) -> Labels:
    checked = checks.labels(labels, model.n, model.planted, what)
    if not 0 <= checked.min() <= checked.max() < model.k:
        raise InputError(f"{what} must lie between 0 and {model.k - 1}")
    if model.planted and (size := int((checked == 0).sum())) != model.K:
        raise InputError(f"{what} must give label 0 to the K={model.K} planted vertices, not to {size}")
    return checked.astype(np.int8)
