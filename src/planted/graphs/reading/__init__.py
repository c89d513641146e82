"""Reading a graph from a file, or from another library's object.

Every source becomes `Records`, a list of pairs with their values, and `meaning` turns those into a graph.
"""

import sys
from typing import Any

import numpy as np

from planted.errors import InputError
from planted.graphs.graph import Graph
from planted.graphs.reading.files import file_records, is_path
from planted.graphs.reading.meaning import interpret, summary
from planted.graphs.reading.objects import object_records
from planted.graphs.reading.options import Options

__all__ = ["Options", "numbered_graph", "read", "read_graph"]


def read_graph(source: Any, *, quiet: bool = False, **options: Any) -> Graph:
    """Read a graph, and say in one line on standard error what was read and what was dropped.

    Parameters
    ----------
    source
        The path of an edge list or of a GML, GraphML, Pajek or Matrix Market file, gzipped or not; a
        networkx or igraph graph; a DataFrame, array or list of pairs, each perhaps with a value; or a matrix.
    quiet
        Print nothing.
    kind : "plain" or "censored"
        Whether a pair that is not listed is a non-edge, or was not observed. By default a graph is censored
        if its values have both signs, or are 1 and 0, or true and false.
    threshold : float
        Pairs with a value above this are present, and the others absent.
    columns : sequence or comma-separated text
        The two columns of vertices, then the column of values if there is one, by name or by number from 1.
        Where edges have attributes instead, the name of the one that holds the values.
    header : bool
        Whether the first row of an edge list names its columns.
    separator, comments, encoding : str
        What parts an edge list's columns (" " for any spaces), the characters that start its comment lines
        ("#%"), and a file's encoding (UTF-8).
    mirrored : bool
        Whether an answer listed in both directions is one answer. By default it is, if all of them are.
    format : "edges", "matrix", "gml", "graphml", "pajek" or "mtx"

    Returns
    -------
    Graph
        `graph.names` has the vertices' names. Those of a file or a table are sorted, so the order of its
        lines does not matter. A matrix or another library's graph keeps its own order.

    Examples
    --------
    >>> graph = read_graph([("bo", "cy", -1), ("al", "bo", 1)], quiet=True)
    >>> graph, list(graph.names)
    (Graph(n=3, present=1, absent=1), ['al', 'bo', 'cy'])
    """
    graph, line = read(source, **options)
    if not quiet:
        print(line, file=sys.stderr)
    return graph


def read(source: Any, **options: Any) -> tuple[Graph, str]:
    """The graph that `read_graph` returns, and the line that it prints."""
    chosen = Options.of(options)
    if isinstance(source, Graph):
        return source, f"Read {source!r}."
    try:
        records = file_records(source, chosen) if is_path(source) else object_records(source, chosen)
        if not records.first.size:
            raise InputError("it lists no pairs")
        graph, notes = interpret(records, chosen)
    except InputError as error:
        raise InputError(f"cannot read {source if is_path(source) else 'the graph'}: {error}") from None
    return graph, summary(str(source) if is_path(source) else "the graph", graph, notes)


def numbered_graph(source: Any, n: int, kind: str | None = None) -> Graph:
    """The graph on vertices 0 to n − 1 that a user's model drew, in any form that `read_graph` takes.

    >>> numbered_graph([(3, 1)], n=5).present.degrees.tolist()
    [0, 1, 0, 1, 0]
    """
    if isinstance(source, Graph):
        if source.n != n:
            raise InputError(f"the graph has {source.n:,} vertices, but n is {n:,}")
        return source
    shape = getattr(source, "shape", ())
    format = "matrix" if shape == (n, n) else "edges" if shape[1:] in ((2,), (3,)) else None
    options = Options(kind=kind, format=format)
    records = file_records(source, options) if is_path(source) else object_records(source, options)
    values = np.empty(0) if records.values is None else records.values
    if (weights := values[(np.abs(values) != 1) & (values != 0) & ~np.isnan(values)]).size:
        raise InputError(
            f"a pair has the value {weights[0]:g}, where only 1, 0 and −1 say present or absent; "
            "to keep weights, return planted.WeightedGraph.from_matrix(weights)"
        )
    return interpret(records.numbered(n), options)[0]
