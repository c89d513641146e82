"""Drawing a graph from a model."""

from functools import lru_cache

import numpy as np

from planted.arrays import Floats, Labels
from planted.graphs.graph import Graph
from planted.graphs.pairs import Pairs, tile_side
from planted.kernels.sampling import sample_dense, sample_labels, sample_sparse
from planted.models import BlockModel
from planted.study.seeds import Stream


def sample(model: BlockModel, stream: Stream) -> tuple[Graph, Labels]:
    """A graph and its true labels, in time and memory proportional to the pairs that it keeps."""
    side, kept, present = _chances(model)
    state = stream.state()
    truth = sample_labels(state, model.n, model.K if model.planted else 0, model.shares)
    if side:
        first, second = sample_sparse(state, truth, kept, present, side)
    else:
        first, second = sample_dense(state, truth, model.P, model.alpha, model.censored)
    return Graph(Pairs(model.n, first), Pairs(model.n, second) if model.censored else None), truth


@lru_cache(maxsize=16)
def _chances(model: BlockModel) -> tuple[int, Floats, Floats]:
    model.check_samplable()
    present = model.alpha * model.P
    kept = np.full_like(present, model.alpha) if model.censored else present
    return tile_side(model.n, sum(model.expected_pairs) / (2 if model.censored else 1)), kept, present
