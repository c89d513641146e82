"""Two other libraries' methods as estimators. They need igraph and scikit-learn."""

import igraph
from sklearn.cluster import SpectralClustering


def leiden(graph, model, rng):
    """It chooses the number of clusters itself."""
    rows, columns = graph.to_matrices()[0].nonzero()
    edges = zip(rows[rows < columns].tolist(), columns[rows < columns].tolist(), strict=True)
    return igraph.Graph(graph.n, list(edges)).community_leiden("modularity").membership


def scikit_learn(graph, model, rng):
    return SpectralClustering(model.k, affinity="precomputed").fit_predict(graph.to_matrices()[0])
