"""The one spectral procedure. Algorithms 2 and 3, Spectral-One and Spectral-Two are its plans."""

from itertools import product
from typing import cast

import numpy as np

from planted.arrays import Array, Labels
from planted.estimators.base import Estimator
from planted.estimators.likelihood import Informed, Likelihood
from planted.estimators.spectral.orientation import Alignment, groups
from planted.graphs.eigenvectors import MAX_ITERATIONS, Request, eigenvectors
from planted.graphs.graph import Graph
from planted.kernels.labels import rounding
from planted.kernels.sampling import sparse
from planted.models.block import BlockModel
from planted.models.pairwise import PairwiseModel
from planted.seeds import Stream
from planted.theory.spectral.constants import Encoding, Plan

MAX_SIGNS = 8  # beyond 2^8 patterns, aligning the eigenvectors is cheaper than trying them all


class Spectral(Informed, Estimator):
    """Combine the eigenvectors in each orientation, round each score, and keep the likeliest labelling."""

    def __init__(self, model: PairwiseModel, plan: Plan, max_iterations: int = MAX_ITERATIONS) -> None:
        self.model, self.constants, self.planted = model, plan.constants, model.K if model.planted else 0
        encodings = [encoding for encoding in plan.encodings if encoding.coefficients.any()]
        self.requests: tuple[Request, ...] = ()
        if not encodings:
            return
        self.requests, rows = zip(*(request_for(each, max_iterations) for each in encodings), strict=True)
        coefficients = np.concatenate(
            [e.coefficients[taken] for e, taken in zip(encodings, rows, strict=True)]
        )
        self.threshold, self.likelihood = np.array(plan.threshold, dtype=np.float64), Likelihood(model)
        mixed = any(len(group) > 1 for encoding in encodings for group in groups(encoding.eigenvalues))
        aligns = isinstance(model, BlockModel) and model.k > 2 and (mixed or len(coefficients) > MAX_SIGNS)
        self.alignment = Alignment(cast(BlockModel, model), encodings) if aligns else None
        self.patterns = np.empty(0) if aligns else _sign_patterns(coefficients)

    def estimate(self, graph: Graph, stream: Stream) -> Labels:
        if not self.requests:  # there is no signal
            return sparse.sample_labels(stream.state(), self.model.n, self.planted, self.model.shares)
        vectors, oriented = eigenvectors(graph, self.requests), self.patterns
        if self.alignment:
            oriented = self.alignment.coefficients(graph, vectors, stream.child("k-means"))
        candidates = rounding.round_combinations(
            vectors, oriented, self.threshold, self.planted, stream.state()
        )
        return self.likelihood.best(graph, candidates)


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
