"""A whole spectral trial without our kernels: as fast as we can write it in SciPy, and with igraph.

Both are given the plan's constants and the likelihood's weights free of charge. They also keep communities
contiguous, which saves them a shuffle and is kind to the cache.
"""

from itertools import product

import igraph
import numpy as np
from scipy import sparse
from scipy.linalg import blas
from scipy.sparse.linalg import LinearOperator, eigsh

from planted.estimators.likelihood import Likelihood
from planted.estimators.spectral.procedure import request_for


class Listed:
    """Pairs (u, v), each present or absent, from which sparse matrices are made."""

    def __init__(self, n, u, v, present, compress, dtype=np.float32):
        self.shape, self.dtype = (n, n), dtype
        self.ends = np.concatenate([u, v]), np.concatenate([v, u])
        self.present = np.ones(2 * u.size, dtype) if present is None else np.tile(present, 2).astype(dtype)
        self.rows = None
        if compress:
            matrix = sparse.coo_array((self.present, self.ends), self.shape)
            matrix.has_canonical_format = True  # no pair comes twice, so the sort can go
            matrix = matrix.tocsr()
            self.present, self.rows = matrix.data, (matrix.indices, matrix.indptr)

    @classmethod
    def of(cls, graph):
        """One of our graphs, to check the answers on."""
        halves = [sparse.tril(matrix, format="coo") for matrix in graph.to_matrices() if matrix is not None]
        u, v = np.concatenate([half.coords for half in halves], axis=1)
        return cls(graph.n, u, v, np.arange(u.size) < halves[0].nnz, compress=False)

    def multiplier(self, present, absent):
        data = self.present
        if (present, absent) != (1, 0):
            data = data * self.dtype(present - absent) + self.dtype(absent)
        if self.rows:
            return sparse.csr_array((data, *self.rows), self.shape).__matmul__
        return sparse.coo_array((data, self.ends), self.shape).__matmul__


class Dense:
    """Float32 matrices of which BLAS reads one triangle, so that nothing needs mirroring."""

    def __init__(self, model, sizes, rng):
        uniform = rng.random((model.n, model.n), np.float32)
        np.fill_diagonal(uniform, 1)
        self.present = np.empty(uniform.shape, bool)
        for rows, chances in zip(np.split(np.arange(model.n), np.cumsum(sizes)[:-1]), model.P, strict=True):
            block = slice(rows[0], rows[-1] + 1) if rows.size else slice(0)
            np.less(
                uniform[block], np.repeat(model.alpha * chances, sizes).astype("f"), out=self.present[block]
            )
        self.absent = (uniform < model.alpha) ^ self.present if model.censored else None

    def multiplier(self, present, absent):
        matrix = np.multiply(self.present, np.float32(present))
        if absent and self.absent is not None:
            matrix += np.multiply(self.absent, np.float32(absent))
        return lambda x: blas.ssymv(1, matrix.T, x) if x.ndim == 1 else blas.ssymm(1, matrix.T, x)


def community_sizes(model, rng):
    return model.sizes.astype(int) if model.planted else rng.multinomial(model.n, model.shares)


def geometric_gaps(model, sizes, rng):
    """Ends u and v, and which pairs are present, by geometric gaps along each block's wrapped diagonals."""
    starts, parts = np.cumsum(sizes) - sizes, []
    for r, s in zip(*np.tril_indices(model.k), strict=True):
        r, s = (r, s) if sizes[r] >= sizes[s] else (s, r)
        height, width = int(sizes[r]), int(sizes[s])
        total = width * (width - 1) // 2 if r == s else height * width
        chance = model.alpha if model.censored else model.P[r, s]
        if not total * chance:
            continue
        gaps = rng.standard_exponential(int(total * chance + 6 * (total * chance) ** 0.5 + 9))
        gaps *= -1 / np.log1p(-chance)
        gaps += 1
        places = np.cumsum(gaps.astype(np.int64))
        places = places[: np.searchsorted(places, total, "right")] + (width - 1 if r == s else -1)
        diagonal = places // width
        v = (places - diagonal * width).astype(np.int32)
        u = v + diagonal.astype(np.int32)
        u -= (u >= height) * np.int32(height)
        present = rng.random(u.size, np.float32) < model.P[r, s] if model.censored else u[:0]
        parts.append((u + np.int32(starts[r]), v + np.int32(starts[s]), present))
    u, v, present = (np.concatenate(column) for column in zip(*parts, strict=True))
    return u, v, present if model.censored else None


class Baseline:
    """The two-community spectral procedure on `eigsh`. `storage` is "coo", "csr", "dense" or "igraph"."""

    def __init__(self, model, plan, storage, ncv=None, tolerance=1e-3):
        self.model, self.storage, self.ncv, self.tolerance = model, storage, ncv, tolerance
        self.threshold, self.likelihood = np.float32(plan.threshold[0]), Likelihood(model)
        self.requests, coefficients = [], []
        for encoding in filter(lambda e: e.coefficients.any(), plan.encodings):
            (present, absent, top, bottom, _), rows = request_for(encoding)
            which = "BE" if top and bottom else "LA" if top else "SA"
            self.requests.append((present, absent, top + bottom, which))
            coefficients.extend(encoding.coefficients[rows[::-1], 0])  # eigsh sorts upwards
        self.patterns = np.array(list(product(*({c, -c} for c in coefficients))), np.float32)

    def trial(self, rng):
        """The number of misclassified vertices on a fresh graph."""
        sizes = community_sizes(self.model, rng)
        truth = np.arange(self.model.n) < sizes[0]
        differ = np.count_nonzero(self.recover(self.sample(sizes, rng), rng) != truth)
        return differ if self.model.planted else min(differ, self.model.n - differ)

    def sample(self, sizes, rng):
        model = self.model
        if self.storage == "dense":
            return Dense(model, sizes, rng)
        if self.storage != "igraph":
            return Listed(model.n, *geometric_gaps(model, sizes, rng), compress=self.storage == "csr")
        u, v = np.array(igraph_sample(model, sizes).get_edgelist(), np.int32).T
        chance = model.P[(u >= sizes[0]).astype(int), (v >= sizes[0]).astype(int)] if model.censored else None
        return Listed(
            model.n, u, v, rng.random(u.size) < chance if model.censored else None, True, np.float64
        )

    def recover(self, graph, rng):
        """Which vertices are in community 0."""
        model, n = self.model, self.model.n
        scores = self.patterns @ np.vstack(
            [self.eigenvectors(graph, request, rng) for request in self.requests]
        )
        cuts = (
            np.partition(scores, n - model.K - 1)[:, n - model.K - 1, None]
            if model.planted
            else self.threshold
        )
        inside = (scores > cuts).T.astype(np.float32, order="C")
        # L = ½ xᵀWx + hᵀx, for each kind of pair.
        weights = np.array([self.likelihood.present, self.likelihood.absent, self.likelihood.pair])
        quadratic = weights[:, 0, 0] + weights[:, 1, 1] - 2 * weights[:, 0, 1]
        linear = weights[:, 0, 1] - weights[:, 1, 1]
        values = np.einsum("vc,vc->c", inside, graph.multiplier(*quadratic[:2])(inside), dtype=float) / 2
        if not model.planted:
            size, prior = inside.sum(axis=0, dtype=float), self.likelihood.prior
            values += graph.multiplier(*linear[:2])(np.ones(n, np.float32)) @ inside
            values += size * (quadratic[2] * (size - 1) / 2 + linear[2] * (n - 1) + prior[0] - prior[1])
        return inside[:, values.argmax()] > 0

    def eigenvectors(self, graph, request, rng):
        (*weights, count, which), n = request, self.model.n
        multiply = graph.multiplier(*weights)
        if self.storage == "igraph":
            return eigsh(multiply.__self__, count, which=which)[1].T
        sums = multiply(np.ones(n, np.float32))  # the same head start as ours
        start = (sums - sums.mean()) / (sums.std() + 1e-3) + rng.random(n, np.float32) - np.float32(0.25)
        operator = LinearOperator((n, n), multiply, dtype=np.float32)
        operator.matvec = multiply  # without the checks of shape
        return eigsh(operator, count, which=which, tol=self.tolerance, v0=start, ncv=self.ncv)[1].T


def revealed_chances(model):
    return np.full((model.k, model.k), model.alpha) if model.censored else model.P


def igraph_sample(model, sizes):
    return igraph.Graph.SBM(revealed_chances(model).tolist(), sizes.tolist())
