"""How closely an eigenvector follows its first-order approximation. A diagnostic: it uses the truth."""

import numpy as np

from planted.arrays import Floats
from planted.errors import InputError
from planted.graphs.eigenvectors import Request, eigenvectors
from planted.models.block import BlockModel
from planted.theory.spectral import plans


def entrywise_errors(model: BlockModel, seed: int, trial: int) -> tuple[Floats, Floats]:
    """√n·‖u − Au*/λ*‖∞ and √n·‖u − u*‖∞ for each λ* of spectral-one's matrix, with the better sign of u."""
    encodings = plans.spectral_one(model).encodings
    if not encodings:
        raise InputError(f"{model} has no signal, so no eigenvector to approximate")
    (encoding,) = encodings
    graph, truth = model.sample(seed, trial)
    values, ideal = encoding.eigenvalues, encoding.eigenvectors
    request = Request(encoding.present, encoding.absent, int(np.sum(values > 0)), int(np.sum(values < 0)))
    observed = eigenvectors(graph, [request])
    present, absent = graph.profiles(truth, model.k)
    first_order = ideal @ (encoding.present * present + encoding.absent * absent).T / values[:, None]

    def distance(target: Floats) -> Floats:
        by_sign = [abs(sign * observed - target).max(axis=1) for sign in (1, -1)]
        return np.asarray(np.sqrt(model.n) * np.minimum(*by_sign))

    return distance(first_order), distance(ideal[:, truth])
