"""Plans for more communities than the forecast can handle. They rest on the expected matrix alone."""

from collections.abc import Callable
from itertools import product

import numpy as np

from planted.arrays import Floats
from planted.theory.parameters import Blocks
from planted.theory.profiles import chances, optimal_y
from planted.theory.small import first_best
from planted.theory.spectral.constants import Encoding, Plan
from planted.theory.spectral.encodings import APART, SCAN


def plan(model: Blocks, ys: dict[str, float], z: Floats, threshold: Floats) -> Plan:
    """Σ A(y)·z, for z (matrices, k, scores), from the eigenvectors outside the bulk."""
    encodings, largest = [], np.abs(z).max()
    for y, blocks in zip(ys.values(), z, strict=True):
        values, vectors, radii = _expected(model, y)
        seen = radii < 1
        c = (values[:, None] * vectors * model.sizes @ blocks)[seen]
        if np.abs(blocks).max() > 1e-9 * largest and c.any():
            encodings.append(Encoding(1.0, 0.0 - y, values[seen], vectors[seen], c))
    return Plan(tuple(encodings), threshold, {name: float(y) for name, y in ys.items()})


def quietest(model: Blocks, y1: float | None, y2: float | None, blocks: Callable[[Floats], Floats]) -> Floats:
    """The (y1, y2), each as given or else from a scan, whose eigenvectors add the least noise to the scores.

    `blocks` gives the z of each pair. Beyond its first-order term, an eigenvector's noise is about its radius
    in size, and all of it is lost in the bulk. The two matrices share their pairs, so their noises add up.
    """
    inside = np.eye(model.k, dtype=bool)
    scan = [optimal_y(model.P[inside].mean(), model.P[~inside].mean()), *SCAN]
    pairs = list(product(*(scan if y is None else [y] for y in (y1, y2))))
    pairs = [pair for pair in pairs if max(pair) > APART * min(pair) or len(pairs) == 1]
    noises = {}
    for y in {y for pair in pairs for y in pair}:
        values, vectors, radii = _expected(model, y)
        noises[y] = (values * np.minimum(radii, 1))[:, None] * vectors * model.sizes
    z = blocks(np.transpose(pairs))
    sizes = [
        sum(np.linalg.norm(noises[y] @ z[m, ..., i]) for m, y in enumerate(pair))
        for i, pair in enumerate(pairs)
    ]
    return np.array(pairs[first_best(-np.array(sizes))])


def _expected(model: Blocks, y: float) -> tuple[Floats, Floats, Floats]:
    """A(y)'s decreasing λ*, each unit u* by community, and its radius: a row's variance over λ*²."""
    present, absent, _ = chances(model)
    mean, root = present - y * absent, np.sqrt(model.sizes)
    values, vectors = np.linalg.eigh(mean * np.outer(root, root))
    variance = model.shares @ (present + y * y * absent - mean * mean) @ model.sizes
    return values[::-1], vectors.T[::-1] / root, (variance + 1e-9) / np.maximum(values[::-1] ** 2, 1e-18)
