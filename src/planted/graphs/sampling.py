"""Drawing the graph of a block model."""

import numpy as np

from planted.arrays import Floats, Labels
from planted.graphs.graph import Graph
from planted.graphs.pairs import Pairs, tile_side
from planted.kernels.sampling import dense, sparse
from planted.seeds import Stream

GAPS_BELOW = 0.02  # the share of all pairs up to which skipping to the next one beats drawing each


class BlockSampler:
    """Plants K vertices or, if K is 0, draws labels from the shares. `pairs` is how many a graph keeps.

    `alpha` is the chance that a pair is revealed, or that chance for a present and for an absent pair.
    """

    def __init__(
        self, n: int, K: int, shares: Floats, P: Floats, alpha: float | tuple[float, float], censored: bool,
        pairs: float,
    ) -> None:  # fmt: skip
        self.n, self.K, self.shares, self.P, self.censored = n, K, shares, P, censored
        self.alpha, self.alpha_absent = map(float, alpha if isinstance(alpha, tuple) else (alpha, alpha))
        self.kept = self.present = self.alpha * P
        if censored:  # written so that equal chances give exactly that chance
            self.kept = np.maximum(self.alpha_absent + (self.alpha - self.alpha_absent) * P, self.present)
        density = pairs / (n**2 / 2) / (2 if censored else 1)
        self.side = tile_side(density) if density < GAPS_BELOW else 0

    def draw(self, stream: Stream) -> tuple[Graph, Labels]:
        """A graph and its true labels, in time and memory proportional to the pairs that it keeps."""
        state = stream.state()
        truth = sparse.sample_labels(state, self.n, self.K, self.shares)
        if self.side:
            first, second = sparse.sample_sparse(state, truth, self.kept, self.present, self.side)
        else:
            first, second = dense.sample_dense(
                state, truth, self.P, self.alpha, self.censored, self.alpha_absent
            )
        return Graph(Pairs(self.n, first), Pairs(self.n, second) if self.censored else None), truth
