"""Belief propagation with the model's parameters, and approximate message passing where the graph is dense.

A pair of one kind (present, absent or censored) between communities r and s has a chance L[r, s], the kind's
factor. A vertex with beliefs ψ sends log(L·ψ) over it, and a vertex's fields are the sum of what it is sent.
Most pairs are of the kind that a graph does not list, the background. So a round first sums what would be
sent if all were, and then corrects that for the listed pairs.

No vertex may hear its own beliefs back. Sparse pairs see to that by keeping a message in each direction. For
the background and for dense pairs the expected echo is subtracted instead, which is the Onsager term.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from planted.arrays import Array, Floats, Labels
from planted.estimators.base import Estimator
from planted.estimators.bethe_hessian import clusters
from planted.estimators.cost import Cost
from planted.estimators.likelihood import Informed, classify
from planted.graphs.graph import Graph
from planted.kernels.messages import beliefs, pairs, planes
from planted.models import checks
from planted.models.base import Model
from planted.models.block import BlockModel
from planted.models.submatrix import Submatrix
from planted.seeds import Stream

ITERATIONS = 300
TOLERANCE = 1e-3  # on a round's squared change of all beliefs, relative to the noise that they start with
LEAST = 1e-6  # in place of a factor of 0, relative to the greatest of its kind
DENSE = 48  # the degree from which many weak messages add up to nearly a Gaussian
PATIENCE = 8  # rounds between two looks for an empty community
RESTLESS = 32  # rounds after which noise has probably led astray
GUESS = 3  # the field that a spectral guess starts with


class State(NamedTuple):
    """The arrays that `kernels.messages.beliefs.update` keeps."""

    fields: Array
    odds: Array
    marginals: Array
    #: Each vertex's earlier beliefs, as far as the others' fields hold them.
    heard: Array


#: Writes the next fields.
Round = Callable[[Array], None]


class BP(Informed, Estimator):
    """Each vertex's likeliest community; with K fixed, the K vertices that are likeliest to be in the set.

    All vertices are updated at once, starting from the prior and a little noise, so order plays no part.
    The answer is that of the last round, whether or not the beliefs have settled by then.
    """

    name = "bp"
    options = {"iterations": partial(checks.whole, low=1, high=10**6)}
    cost = Cost(cell=2e-4, trial=1e-4, vertex=2.5e-7, pair=1.2e-8)

    @classmethod
    def seconds(cls, model: Model) -> float:
        return super().seconds(model) * (model.k - 1)

    @classmethod
    def memory(cls, model: Model) -> float:
        kept = 0.0
        if isinstance(model, BlockModel):
            kept = sum(
                n for n, dense in zip(model.expected_pairs, Blocks(model).dense, strict=False) if not dense
            )
        return model.k * (8 * kept + 48 * model.n)

    def __init__(self, model: BlockModel | Submatrix, iterations: int = ITERATIONS) -> None:
        self.model, self.iterations = model, iterations
        self.rule = Blocks(model) if isinstance(model, BlockModel) else Gaussians(model)
        self.tolerance = TOLERANCE * min(1 / model.k, model.sizes.min() ** 2 / model.n)

    def estimate(self, graph: Graph, stream: Stream) -> Labels:
        return classify(self.model, _with_last(self.propagate(graph, stream).fields).T, stream)

    def marginals(self, graph: Graph, stream: Stream) -> Floats:
        """Each vertex's probability of each community, as an n×k array."""
        return self.propagate(graph, stream).marginals.T.astype(np.float64)

    def propagate(self, graph: Graph, stream: Stream) -> State:
        """Iterate to a fixed point. In the first half of the rounds, start again if it is stuck."""
        model, starts = self.model, Starts(self.rule, graph, stream)
        K = model.K if model.planted else 0
        start: Array | None = starts.first()
        rounds = 0
        while start is not None:
            new = start[:-1] - start[-1]
            state = State(*np.zeros((2, *new.shape), np.float32), *np.zeros((2, *start.shape), np.float32))
            beliefs.update(new, False, K, *state)
            # A planted set's beliefs overshoot, so those are averaged with the last round's.
            renew, start, settled = self.rule.rounds(graph, state, model.planted), None, False
            while start is None and not settled and rounds < self.iterations:
                renew(new)
                settled = beliefs.update(new, model.planted, K, *state) < self.tolerance
                rounds += 1
                if (settled or rounds % PATIENCE == 0) and 2 * rounds < self.iterations:
                    start = starts.after(state, settled, rounds)
        return state


class Starts:
    """The fields to start from, with a row for every community: at first, and where a partition is stuck."""

    def __init__(self, rule: Blocks | Gaussians, graph: Graph, stream: Stream) -> None:
        self.rule, self.model, self.graph, self.stream = rule, rule.model, graph, stream
        self.rng = stream.child("noise").generator()
        self.prior: Array = np.log(rule.model.shares, dtype=np.float32)[:, None]
        self.guessed = self.shaken = False

    def first(self) -> Array:
        return self.prior + self._noise(self.model.k)

    def after(self, state: State, settled: bool, rounds: int) -> Array | None:
        """None if there is no reason to leave this state."""
        if self.model.planted or not isinstance(self.rule, Blocks):
            return None
        start = self._refilled(state)
        if not (self.rule.alike or self.guessed) and (
            start is not None or (rounds >= RESTLESS and not settled)
        ):
            return self._guess(self.rule)
        if start is not None or not settled:
            return start
        if not self.shaken and state.marginals.max(axis=1).min() < 0.6 and state.marginals.max() > 0.99:
            self.shaken = True  # two labels may share two communities evenly, with no noise left to part them
            return _with_last(state.fields) + self._noise(self.model.k)
        return None if self.rule.alike else self.rule.renamed(self.graph, _with_last(state.fields))

    def _noise(self, rows: int) -> Array:
        """So small that the communities outgrow it before any belief is strong."""
        return self.rng.random((rows, self.graph.n), np.float32) * np.float32(3 / math.sqrt(self.graph.n))

    def _refilled(self, state: State) -> Array | None:
        """Where one label has taken two communities and another none, fields that share them out afresh."""
        expected = self.model.sizes
        excess = state.marginals.sum(axis=1) - expected
        starved = np.flatnonzero(-excess > np.maximum(expected / 2, 3 * np.sqrt(expected)))
        if not starved.size:
            return None
        fields = _with_last(state.fields)
        fields -= fields.max(axis=0)
        for empty, full in zip(starved, np.argsort(-excess), strict=False):
            fields[[empty, full]] = np.logaddexp(fields[empty], fields[full]) + self._noise(2)
        return fields

    def _guess(self, rule: Blocks) -> Array:
        """Noise can send unlike communities to each other's labels, so name spectral clusters first."""
        k, self.guessed = self.model.k, True
        labels = clusters(self.graph, k, self.stream.child("guess"), strict=False)
        fields = GUESS * (labels == np.arange(k)[:, None]).astype(np.float32)
        renamed = rule.renamed(self.graph, fields)
        return self.prior + (fields if renamed is None else renamed)


class Blocks:
    """A round on a block model."""

    def __init__(self, model: BlockModel) -> None:
        self.model, self.prior = model, np.log(model.shares[:-1] / model.shares[-1])
        laws = model.chances if model.chances[2].any() else model.chances[:2]
        peaks = np.maximum(laws.max(axis=(1, 2)), 1e-300)
        factors = np.maximum(laws / peaks[:, None, None], LEAST)
        *self.listed, self.background = factors.astype(np.float32)
        means = factors @ model.shares @ model.shares
        degrees, strengths = model.n * peaks * means, abs(factors / means[:, None, None] - 1).max(axis=(1, 2))
        # Strong messages add up in the same way only if every community is sent many of them.
        many = (degrees >= DENSE * strengths**2) | (degrees * model.shares.min() >= DENSE / 6)
        self.dense = ((degrees >= DENSE) & many)[:-1].tolist()
        echoing = np.array([*self.dense, True]) & (degrees * strengths**2 > 1e-4)
        self.echoes = (factors * np.sqrt(peaks / means)[:, None, None])[echoing]
        self.logs = np.log(factors)
        self.alike = np.ptp(model.shares) == 0 and all(
            np.ptp(law.diagonal()) == np.ptp(law[~np.eye(model.k, dtype=bool)]) == 0 for law in laws
        )

    def rounds(self, graph: Graph, state: State, damped: bool) -> Round:
        k, n, odds = self.model.k, graph.n, state.odds
        quiet, sent = np.zeros((2, k + 1, n + -n % planes.LANES), np.float32)
        steps: list[Round] = [partial(beliefs.background, self.prior, self.background, odds, quiet)]
        if self.echoes.size:
            steps.append(partial(beliefs.remove_echo, self.echoes, state.marginals, state.heard))
        for listed, factor, dense in zip(
            (graph.present, graph.absent), self.listed, self.dense, strict=False
        ):
            assert listed is not None
            if dense:
                arrays = listed.layout, graph.max_degree, factor, odds, sent, quiet
                steps.append(partial(pairs.add_neighbours, *arrays))
            else:
                ends = listed.ends().view(np.uint32)
                messages = np.ones((math.ceil(len(ends) / pairs.BATCH), k - 1, 2 * pairs.BATCH), np.float32)
                most = -2 * math.log(LEAST) * max(graph.max_degree, 1)
                steps.append(partial(pairs.pass_messages, ends, factor, messages, most, damped, odds, quiet))

        def renew(fields: Array) -> None:
            for step in steps:
                step(fields)

        return renew

    def renamed(self, graph: Graph, fields: Array) -> Array | None:
        """Where the communities that were found fit the model better under other labels, those fields.

        Labels are swapped two at a time, for as long as that raises the likelihood.
        """
        k, labels = self.model.k, fields.argmax(axis=0)
        members = (labels == np.arange(k)[:, None]).astype(np.float64)
        sizes = members.sum(axis=1)
        listed = [members @ counts for counts in graph.profiles(labels, k)[: len(self.listed)]]
        counts = np.array([*listed, np.outer(sizes, sizes) - np.diag(sizes) - sum(listed)])
        order, log_shares = np.arange(k), np.log(self.model.shares)
        while True:  # label r goes to the community that has the label order[r] now
            held = counts[:, order][:, :, order]
            moved = (held @ self.logs).sum(axis=0) + np.outer(sizes[order], log_shares)
            gains = (_contrast(held) * _contrast(self.logs)).sum(axis=0) / 2 - _contrast(moved)
            r, s = np.unravel_index(gains.argmax(), gains.shape)
            if gains[r, s] < 1:
                return None if (order == np.arange(k)).all() else fields[order]
            order[[r, s]] = order[[s, r]]


class Gaussians:
    """A round on a matrix of N(μ, 1) entries inside the set, and N(0, 1) elsewhere."""

    def __init__(self, model: Submatrix) -> None:
        self.model = model

    def rounds(self, graph: Graph, state: State, damped: bool) -> Round:
        W, mu, heard = graph.operator(), self.model.mu, state.heard[0]
        inside, outside = state.marginals

        def renew(fields: Array) -> None:  # up to a constant, which K settles
            fields[0] = mu * (W @ inside) + mu**2 * (inside**2 / 2 - (inside @ outside) * heard)

        return renew


def _with_last(fields: Array) -> Array:
    """With the row of the last community, to which the others are relative."""
    return np.concatenate([fields, np.zeros_like(fields[:1])])


def _contrast(x: Floats) -> Floats:
    """x[r, r] + x[s, s] − x[r, s] − x[s, r], over the last two axes."""
    own = x.diagonal(axis1=-2, axis2=-1)
    return own[..., :, None] + own[..., None, :] - x - x.swapaxes(-2, -1)
