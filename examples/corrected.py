"""A model of one's own: two communities whose vertices have very unequal degrees."""

import numpy as np


def sample(rng, n, inside, between, spread):
    labels = rng.integers(2, size=n)
    weights = rng.lognormal(-(spread**2) / 2, spread, size=n)  # their mean is 1
    chances = np.outer(weights, weights) * np.where(labels[:, None] == labels, inside, between) / n
    upper = np.triu(rng.random((n, n)) < chances, 1)
    return upper | upper.T, labels
