"""Drawing a graph from a model."""

from functools import lru_cache

import numpy as np

from planted.arrays import Floats, Labels
from planted.graphs.graph import Graph
from planted.graphs.pairs import Pairs, tile_side
from planted.kernels.sampling import dense, sparse
from planted.models import BlockModel
from planted.seeds import Stream

GAPS_BELOW = 0.02  # the share of all pairs up to which skipping to the next one beats drawing each


def sample(model: BlockModel, stream: Stream) -> tuple[Graph, Labels]:
    """A graph and its true labels, in time and memory proportional to the pairs that it keeps."""
    side, kept, present = _chances(model)
    state = stream.state()
    truth = sparse.sample_labels(state, model.n, model.K if model.planted else 0, model.shares)
    if side:
        first, second = sparse.sample_sparse(state, truth, kept, present, side)
    else:
        first, second = dense.sample_dense(state, truth, model.P, model.alpha, model.censored)
    return Graph(Pairs(model.n, first), Pairs(model.n, second) if model.censored else None), truth


@lru_cache(maxsize=16)
def _chances(model: BlockModel) -> tuple[int, Floats, Floats]:
    model.check_samplable()
    present = model.alpha * model.P
    kept = np.full_like(present, model.alpha) if model.censored else present
    density = sum(model.expected_pairs) / (model.n**2 / 2) / (2 if model.censored else 1)
    return tile_side(density) if density < GAPS_BELOW else 0, kept, present
