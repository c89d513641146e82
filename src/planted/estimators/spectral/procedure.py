"""The one spectral procedure. Algorithms 2 and 3, Spectral-One and Spectral-Two are its plans."""

from collections.abc import Callable
from itertools import product

import numpy as np

from planted.arrays import Array, Labels
from planted.estimators.base import Estimator
from planted.estimators.likelihood import Likelihood
from planted.estimators.spectral.orientation import Alignment, groups
from planted.graphs.eigenvectors import MAX_ITERATIONS, Request, eigenvectors
from planted.graphs.graph import Graph
from planted.kernels.labels import rounding
from planted.kernels.sampling import sparse
from planted.models import BlockModel
from planted.seeds import Stream
from planted.theory.spectral import plans
from planted.theory.spectral.constants import Encoding, Plan

MAX_SIGNS = 8  # beyond 2^8 patterns, aligning the eigenvectors is cheaper than trying them all


def spectral(model: BlockModel, plan: Plan, max_iterations: int = MAX_ITERATIONS) -> Estimator:
    """Combine the eigenvectors in each orientation, round each score, and keep the likeliest labelling."""
    planted = model.K if model.planted else 0
    encodings = [encoding for encoding in plan.encodings if encoding.coefficients.any()]
    if not encodings:
        return Estimator(
            lambda _, stream: sparse.sample_labels(stream.state(), model.n, planted, model.shares),
            plan.constants,
        )

    requests, rows = zip(*(request_for(encoding, max_iterations) for encoding in encodings), strict=True)
    coefficients = np.concatenate([e.coefficients[taken] for e, taken in zip(encodings, rows, strict=True)])
    threshold, likelihood = np.array(plan.threshold, dtype=np.float64), Likelihood(model)
    mixed = any(len(group) > 1 for encoding in encodings for group in groups(encoding.eigenvalues))
    alignment = Alignment(encodings) if model.k > 2 and (mixed or len(coefficients) > MAX_SIGNS) else None
    patterns = np.empty(0) if alignment else _sign_patterns(coefficients)

    def estimate(graph: Graph, stream: Stream) -> Labels:
        vectors = eigenvectors(graph, requests)
        oriented = alignment.coefficients(vectors, stream.child("k-means")) if alignment else patterns
        return likelihood.best(
            graph, rounding.round_combinations(vectors, oriented, threshold, planted, stream.state())
        )

    return Estimator(estimate, plan.constants)


def request_for(encoding: Encoding, max_iterations: int = MAX_ITERATIONS) -> tuple[Request, list[int]]:
    """Each λ* is matched at the end of the spectrum that has its sign. Also, which λ* that takes."""
    values = encoding.eigenvalues
    # With k ≥ 3 an eigenvector that has no weight may still be mixed with one that has.
    used = np.flatnonzero(encoding.coefficients.any(axis=1) | (encoding.coefficients.shape[1] > 1))
    top = max((int(m) + 1 for m in used if values[m] > 0), default=0)
    bottom = max((len(values) - int(m) for m in used if values[m] < 0), default=0)
    rows = [*range(top), *range(len(values) - bottom, len(values))]
    return Request(float(encoding.present), float(encoding.absent), top, bottom, max_iterations), rows


def _sign_patterns(coefficients: Array) -> Array:
    signs = np.array(list(product(*[(1.0, -1.0) if row.any() else (1.0,) for row in coefficients])))
    patterns: Array = signs[:, :, None] * coefficients
    return patterns


def _following(planner: Callable[..., Plan]) -> Callable[..., Estimator]:
    def build(model: BlockModel, max_iterations: int = MAX_ITERATIONS, **encodings: float) -> Estimator:
        return spectral(model, planner(model, **encodings), max_iterations)

    return build


spectral_one = _following(plans.spectral_one)
spectral_two = _following(plans.spectral_two)
tuned_one = _following(plans.tuned_one)
tuned_two = _following(plans.tuned_two)
