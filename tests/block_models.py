"""Models with equal communities, and an estimator's errors on their trials."""

import math
from fractions import Fraction

import numpy as np

import planted
from planted.estimators.base import Oracle
from planted.metrics.matching import count_errors
from planted.seeds import estimator_stream


def equal_blocks(n, k, inside, between):
    """The edge probabilities are inside/n and between/n."""
    rates = np.where(np.eye(k), inside, between) / math.log(n)
    return planted.SBM(n=n, rho=[Fraction(1, k)] * k, Q=rates.tolist())


def errors_of(kind, model, trials):
    method, errors = kind(model), []
    for trial in range(trials):
        graph, truth = model.sample(0, trial)
        seen = (graph, truth) if isinstance(method, Oracle) else (graph,)
        labels = method.estimate(*seen, estimator_stream(model, 0, trial, kind.name))
        errors.append(count_errors(model, labels, truth))
    return errors


def overlap(kind, model, trials):
    """For equal communities."""
    return 1 - np.mean(errors_of(kind, model, trials)) / (model.n * (1 - 1 / model.k))
