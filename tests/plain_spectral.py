"""The spectral algorithms written plainly: dense, float64, LAPACK, and none of the package's code."""

from itertools import product

import numpy as np
from scipy import linalg


def dense(graph):
    present, absent = graph.to_matrices()
    present = present.toarray()
    return present, 1 - np.eye(graph.n) - present if absent is None else absent.toarray()


def log_posterior(present, absent, model, labels):
    member = np.eye(model.k)[labels]
    pairs = (member.T @ present @ member) * np.log(model.P) + (member.T @ absent @ member) * np.log(
        1 - model.P
    )
    return pairs.sum() / 2 + (0 if model.planted else np.log(model.shares)[labels].sum())


def likeliest(graph, model, plan, threshold=0.0):
    """The candidates of highest likelihood: the papers leave a tie open.

    `plan` lists (y, z): the score should approximate the sum of A(y)·z.
    """
    present, absent = dense(graph)
    n, root, terms = model.n, np.sqrt(model.sizes), []
    for y, z in plan:
        mean = model.alpha * (model.P - y * (1 - model.P))
        values, ideal = np.linalg.eigh(root[:, None] * mean * root)
        matrix = present - y * absent
        for i, value in enumerate(values):
            rank = i if value < 0 else n - len(values) + i
            vector = linalg.eigh(matrix, subset_by_index=[rank, rank])[1][:, 0]
            terms.append(value * (ideal[:, i] * root) @ z * vector)
    candidates = []
    for signs in product((1, -1), repeat=len(terms)):
        score = np.dot(signs, terms)
        cut = np.sort(score)[-model.K - 1] if model.planted else threshold
        candidates.append((score <= cut).astype(int))
    values = np.array([log_posterior(present, absent, model, labels) for labels in candidates])
    return np.array(candidates)[values >= values.max() - 1e-6]


def planted_plan(model):
    p, q = model.P[0]
    return [(np.log((1 - q) / (1 - p)) / np.log(p / q) if model.censored else 0, np.array([1, 0]))]


def two_matrix_plan(model, y1, y2):
    P = model.P
    ratios = [np.log(P[:, 0] / P[:, 1]), np.log((1 - P[:, 0]) / (1 - P[:, 1]))]
    return list(zip((y1, y2), np.linalg.solve([[1, 1], [-y1, -y2]], ratios), strict=True))


def exact(model, labels, truth):
    return bool((labels == truth).all() or (not model.planted and (labels != truth).all()))


def uncensored_plan(model):
    Q = model.Q
    return [(0, np.log(Q[:, 0] / Q[:, 1]))], np.log(model.n) * model.shares @ (Q[:, 0] - Q[:, 1])
