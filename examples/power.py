"""An estimator of one's own for pds: the truncated power method, started from the degrees."""

import numpy as np


def estimate(graph, model, rng, rounds=10):
    present = graph.operator()
    sign = np.sign(model.a - model.b)  # a sparse planted set has the fewest neighbours in itself
    inside = np.ones(graph.n)
    for _ in range(rounds):
        # The noise breaks ties, so that a vertex's number plays no part.
        score = sign * (present @ inside) + rng.random(graph.n) / 2
        inside = np.zeros(graph.n)
        inside[np.argsort(score)[-model.K :]] = 1
    return np.where(inside, 0, 1)  # 0 is the planted set
