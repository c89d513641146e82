"""Which vertices are fitted, and in what order."""

import math

import numpy as np
import scipy

from planted.arrays import Array
from planted.errors import InputError
from planted.graphs.graph import Graph


def fitted_vertices(graph: Graph, k: int | None) -> Array:
    """The vertices by name, less those that have no pair or lie in a tiny component.

    Nothing ties those to any community, and together they would pass for one of their own.
    """
    indptr, indices = graph.rows(repeats=True)[:2]
    matrix = scipy.sparse.csr_array(
        (np.broadcast_to(1.0, indices.shape), indices, indptr.astype(np.int32)), (graph.n,) * 2
    )
    # In a symmetric matrix the strong components are the components, and need no transpose.
    components = scipy.sparse.csgraph.connected_components(matrix, connection="strong")[1]
    sizes = np.bincount(components)[components]
    kept = sizes >= max(min(math.log2(graph.n), sizes.max() / 10), 2)
    if not kept.any():
        raise InputError("the graph has no pairs to fit")
    if k is not None and k > (count := np.count_nonzero(kept)):
        raise InputError(f"k cannot be {k}: only {count} vertices have pairs to go by")
    order = _by_name(graph)
    fitted: Array = order[kept[order]]
    return fitted


def _by_name(graph: Graph) -> Array:
    """The vertices in an order that only their names decide. Numbers come in their usual order."""
    if isinstance(graph.names, range):
        return np.arange(graph.n)
    keys = [(len(text), text) for text in map(str, graph.names)]
    return np.array(sorted(range(graph.n), key=keys.__getitem__))
