"""The communities of a real graph, and how far to trust them."""

from __future__ import annotations

import hashlib
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from tqdm import tqdm

from planted.arrays import Array
from planted.errors import InputError
from planted.fitting import limits, simulation, words
from planted.fitting.dispersion import degrees_vary
from planted.fitting.observations import Observations
from planted.fitting.order import fitted_vertices
from planted.fitting.parameters import Parameters
from planted.fitting.selection import select
from planted.graphs.graph import Graph
from planted.graphs.reading import read
from planted.seeds import Stream

if TYPE_CHECKING:
    import pandas as pd


def fit(source: Any, k: int | None = None, seed: int = 0, *, quiet: bool = False, **options: Any) -> Fit:
    """Find the communities of a graph whose parameters are not known.

    Parameters
    ----------
    source
        A `Graph`, or anything that `read_graph` takes: a path, a networkx or igraph graph, a DataFrame of
        pairs, or a matrix.
    k
        The number of communities, from 1 to 100. By default, as many as the graph bears out.
    seed
        The same seed gives the same answer, whatever the order of the vertices and pairs.
    quiet
        Say neither what was read nor how long work is going.
    **options
        Those of `read_graph`.

    Returns
    -------
    Fit
        Print it for an account in words.

    Examples
    --------
    >>> import networkx as nx
    >>> found = fit(nx.barbell_graph(6, 0), quiet=True)
    >>> found.k, found.labels.tolist()
    (2, [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1])
    """
    for name, value in {"k": 1 if k is None else k, "seed": seed}.items():
        if not isinstance(value, Integral) or isinstance(value, bool):
            raise InputError(f"{name} must be a whole number, not {value!r}")
    limits.check_communities(k)
    graph, reading = read(source, **options)
    if not quiet and graph is not source:
        print(reading, file=sys.stderr)
    return Fit(graph, None if k is None else int(k), int(seed), quiet, reading)


class Fit:
    """What `fit` found. Arrays follow `graph.names`, and communities are numbered from the largest.

    Attributes
    ----------
    k, labels, probabilities
        The number of communities, each vertex's likeliest one, and an n×k array of its chance to be in each.
    table
        A DataFrame of `vertex`, `community` and that community's `probability`.
    structured
        False if the graph gives no evidence of communities.
    degree_corrected
        Whether each vertex's number of pairs was taken as given.
    model
        The fitted `shares`, `P` and `alpha`, and the `signal` that they would have with even degrees.
    signal, expected_errors
        Exact recovery is possible above a signal of 1, as n grows. The errors assume that the model is right.
    check
        The graph against others that are simulated from the fit, when first asked for. If not `check.fits`,
        the probabilities are too confident.
    """

    def __init__(self, graph: Graph, k: int | None, seed: int, quiet: bool, reading: str) -> None:
        self.graph, self.seed = graph, seed
        self._quiet, self._reading, self._told = quiet, reading, k is not None
        limits.check_size(graph.n, graph.present.count + (graph.absent.count if graph.absent else 0), k)
        self._stream = Stream(hashlib.blake2s(f"fit|{seed}".encode()).digest())
        with self._progress("Fitting") as tick:
            own = graph.copy()  # so that the rows, which a graph keeps, are let go of
            vertices = fitted_vertices(own, k)
            shuffle = self._stream.child("order").generator().permutation(vertices.size)
            order = vertices[shuffle]
            seen = Observations.of(own, order)
            del own
            self._seen, found = select(seen, k, self._stream, tick)
        assert found.probabilities is not None
        self._found, self.structured, self.degree_corrected = found, found.structured, found.form.corrected
        self.k = k or np.unique(found.labels).size
        ranks = _by_size(found.labels, found.k, shuffle)[: self.k]
        self.model = Parameters.of(self._seen, found).among(ranks)
        self.probabilities = np.tile(self.model.shares, (graph.n, 1))
        self.probabilities[order] = found.probabilities[:, ranks]
        self.probabilities /= self.probabilities.sum(axis=1, keepdims=True)
        self.labels = self.probabilities.argmax(axis=1)
        self.expected_errors = float((1 - self.probabilities.max(axis=1)).sum())

    @cached_property
    def signal(self) -> float:
        uneven = self.degree_corrected or degrees_vary(self._seen, self._found)
        return self.model.signal_with(self._seen.degrees) if uneven else self.model.signal

    @cached_property
    def table(self) -> pd.DataFrame:
        import pandas as pd

        columns = {"community": self.labels, "probability": self.probabilities.max(axis=1)}
        return pd.DataFrame({"vertex": pd.Series(self.graph.names), **columns})

    @cached_property
    def check(self) -> simulation.Check:
        with self._progress("Checking") as tick:
            return simulation.check(self._seen, self._found, self._stream.child("check"), tick)

    def summary(self) -> dict[str, Any]:
        """Everything but the vertices' own results, as fit.json has it."""
        found, check, model = self._found, self.check, self.model
        facts: dict[str, Any] = {
            "read": self._reading,
            "seed": self.seed,
            "n": self.graph.n,
            "left_out": self.graph.n - self._seen.n,
            "pairs": self._seen.pairs,
            "k": self.k,
            "k_given": self._told,
            "structured": self.structured,
            "score": found.score,
            "degree_corrected": self.degree_corrected,
            "ties": {
                "pairs": found.pairs.ties if found.form.pairs else None,
                "answers": found.answers and found.answers.ties,
            },
            "unclear_vertices": not (found.form.pairs or found.form.free),
            "consistency": self._seen.consistency if self._seen.has_repeats else None,
            "sizes": np.bincount(self.labels, minlength=self.k).tolist(),
            "shares": model.shares.tolist(),
            "P": model.P.tolist(),
            "alpha": None if model.alpha is None else model.alpha.tolist(),
            "signal": None if math.isnan(self.signal) else self.signal,
            "even_signal": None if math.isnan(model.signal) else model.signal,
            "expected_errors": self.expected_errors,
            "check": {"fits": check.fits, "excess": check.excess, **vars(check)},
        }
        return facts | {"words": words.describe(facts)}

    def save(self, folder: str | Path) -> list[Path]:
        """Write communities.csv, fit.json, report.html and, given two communities, study.yaml.

        Returns their paths. A file that no fit wrote, or that was edited since, is never replaced.
        """
        from planted.figures.fit.page import report
        from planted.results.fitted import check_folder, write_fit

        check_folder(Path(folder))
        summary = self.summary()
        page = report(summary, self.graph, self.probabilities)
        return write_fit(Path(folder), summary, self.table, page, self.model.study())

    def __str__(self) -> str:
        return "\n".join(self.summary()["words"].values())

    def __repr__(self) -> str:
        found = f"signal={self.signal:.3g}" if self.structured else "no structure"
        return f"Fit(n={self.graph.n}, k={self.k}, {found}, expected_errors={self.expected_errors:.3g})"

    @contextmanager
    def _progress(self, doing: str) -> Iterator[Callable[[], object]]:
        shape = "{desc}: {n} passes over the graph in {elapsed}"
        with tqdm(
            desc=doing, bar_format=shape, delay=2, mininterval=1, miniters=1, disable=self._quiet
        ) as bar:
            yield bar.update


def _by_size(labels: Array, k: int, places: Array) -> Array:
    """The communities from the largest. Of two equal ones, that with the first name comes first."""
    sizes, first = np.bincount(labels, minlength=k), np.full(k, labels.size)
    np.minimum.at(first, labels, places)
    return np.lexsort((first, -sizes))
