"""How far a labelling is from the truth."""

from functools import cache
from itertools import permutations

import numpy as np

from planted.arrays import Array, Counts
from planted.models.base import Model


def count_errors(model: Model, labels: Array, truth: Array) -> int:
    """The number of misclassified vertices: exact recovery is 0."""
    if model.k > 2:
        return misclassified(model, labels, truth).size
    differ = int(np.count_nonzero(labels != truth))
    return differ if model.planted else min(differ, truth.size - differ)


def misclassified(model: Model, labels: Array, truth: Array) -> Counts:
    """The wrong vertices: of the planted set itself, or under the best renaming of i.i.d. communities."""
    return np.flatnonzero(aligned(model, labels, truth) != truth)


def aligned(model: Model, labels: Array, truth: Array) -> Array:
    """The labels under the names that agree best with the truth. A planted set keeps its name."""
    if model.planted:
        return labels
    k, names = model.k, namings(model.k)
    confusion = np.bincount(k * labels.astype(np.int64) + truth, minlength=k * k).reshape(k, k)
    renamed: Array = names[confusion[np.arange(k), names].sum(axis=1).argmax()][labels]
    return renamed


@cache
def namings(k: int) -> Array:
    """Every permutation of k communities, one to a row."""
    return np.array(list(permutations(range(k))), dtype=np.int8)
