"""The records of a graph that is already in memory."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import scipy

from planted.arrays import Floats
from planted.errors import InputError
from planted.graphs.reading.columns import BOOKKEEPING, VALUES, choose, plain, values_of
from planted.graphs.reading.options import MAX_RECORDS, MAX_VERTICES, Options, check_size
from planted.graphs.reading.records import Records, counted


def object_records(source: Any, options: Options) -> Records:
    if _is(source, "networkx", "Graph"):
        return networkx_records(source, options)
    if _is(source, "igraph", "Graph"):
        return _igraph_records(source, options)
    if _is(source, "pandas", "DataFrame"):
        square = source.shape[0] == source.shape[1] and set(source.index) == set(source.columns)
        if square and _is_matrix(source.loc[:, source.index].to_numpy(), options):
            return matrix_records(source.loc[:, source.index].to_numpy(), options, source.index.tolist())
        return _table_records(source, options)
    if scipy.sparse.issparse(source):
        return matrix_records(source, options)
    if isinstance(source, tuple) and len(source) == 2 and len(getattr(source[0], "shape", ())) == 2:
        return _two_matrices(*source, options)
    if isinstance(source, dict) or not hasattr(source, "__iter__"):
        raise InputError(
            f"it is of type {type(source).__name__}; give a path, a networkx or igraph graph, a table of "
            "pairs, or a matrix"
        )
    import pandas as pd

    rows = source if isinstance(source, np.ndarray) else list(source)
    if getattr(rows, "ndim", 2) != 2 or not all(isinstance(x, tuple | list | np.ndarray) for x in rows[:1]):
        raise InputError("give a row for each pair, or a square matrix")
    table = pd.DataFrame(rows if len(rows) else np.empty((0, 2), int))
    listed = isinstance(rows, list) and table.shape[1] <= 3 and all(isinstance(x, tuple) for x in rows[:1])
    if not (listed and options.format is None) and _is_matrix(table.to_numpy(), options):
        return matrix_records(table.to_numpy(), options)
    return _table_records(table, options)


def _is(source: Any, library: str, name: str) -> bool:
    """A library that has not been imported cannot have made the source."""
    return library in sys.modules and isinstance(source, getattr(sys.modules[library], name))


def _is_matrix(array: Any, options: Options) -> bool:
    if options.format or options.columns:
        return options.format == "matrix"
    if array.shape[0] != array.shape[1]:
        return False
    if len(array) > 3 or (array.dtype.kind in "biuf" and np.array_equal(array, array.T, equal_nan=True)):
        return True
    if array.dtype.kind in "biuf":
        raise InputError("so small a square could be a matrix or pairs; set format=matrix or format=edges")
    return False


def matrix_records(matrix: Any, options: Options, names: Sequence[Any] | None = None) -> Records:
    """Zeros are not records, unless NaN marks the unobserved pairs or a threshold is to judge them."""
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"a graph's matrix is square, and this is {' by '.join(map(str, matrix.shape))}")
    n, notes = matrix.shape[0], []
    check_size(n, MAX_VERTICES, "vertices")
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"a matrix must hold real numbers, not {matrix.dtype}")
    if scipy.sparse.issparse(matrix):
        check_size(matrix.nnz, MAX_RECORDS, "entries")
        entries = matrix.tocoo()
        first, second, values = entries.row, entries.col, entries.data
        if options.threshold is None and not values.all():
            notes = [f"dropped {counted(int((values == 0).sum()), 'zero')} (threshold=0 makes them absent)"]
            first, second, values = (each[values != 0] for each in (first, second, values))
    else:
        matrix = np.asarray(matrix)
        kept = matrix == matrix
        np.fill_diagonal(kept, True)
        if kept.all():
            kept = matrix != 0
        else:
            np.fill_diagonal(kept, False)
        check_size(int(np.count_nonzero(kept)), MAX_RECORDS, "entries")
        first, second = np.divmod(np.flatnonzero(kept), n)
        values = matrix[first, second]
    names = range(n) if names is None else names
    return Records(names, first, second, values.astype(np.float64), notes, ordered=True, matrix=True)


def _two_matrices(present: Any, absent: Any, options: Options) -> Records:
    """The matrices of present and of absent pairs, as `Graph.to_matrices` returns them."""
    yes = matrix_records(present, options)
    if absent is None:
        return yes
    if present.shape != absent.shape:
        raise InputError(f"present is {present.shape} but absent is {absent.shape}")
    no = matrix_records(absent, options)
    values = np.concatenate([np.asarray(yes.values), -np.asarray(no.values)])
    if (np.abs(values) != 1).any():
        raise InputError("the matrices of present and absent pairs must hold only 0 and 1")
    return replace(yes, first=np.r_[yes.first, no.first], second=np.r_[yes.second, no.second], values=values)


def _table_records(table: Any, options: Options) -> Records:
    import pandas as pd

    check_size(len(table), MAX_RECORDS, "rows")
    header = None if table.columns.dtype.kind == "i" else list(table.columns)
    places, notes = choose(header, table.shape[1], options.chosen_columns)
    ends = pd.concat([table.iloc[:, place] for place in places[:2]])
    values = values_of(table.iloc[:, places[2]], "row {}".format) if places[2:] else None
    codes, distinct = ends.factorize()
    if (codes < 0).any():
        raise InputError(
            f"row {ends.index[codes.argmin()]} lacks a vertex (pandas reads names such as NA as missing, "
            "so pass the file's path instead)"
        )
    if distinct.dtype.kind == "f" and (distinct % 1 == 0).all():
        distinct = distinct.astype(np.int64)  # they shared an array with the values
    if texts := pd.api.types.infer_dtype(distinct.to_numpy()) == "string":
        distinct = distinct.str.strip()
    merged, distinct = pd.Index(distinct.to_numpy()).factorize(sort=not texts)
    first, second = np.split(merged[codes], 2)
    records = Records(distinct.tolist(), first, second, values, notes)
    return records.by_name() if texts else records


def networkx_records(graph: Any, options: Options) -> Records:
    places = {node: place for place, node in enumerate(graph)}
    first, second = np.array([places[node] for edge in graph.edges() for node in edge], int).reshape(-1, 2).T
    edges = [data for _, _, data in graph.edges(data=True)]
    defaults = graph.graph.get("edge_default", {})  # of GraphML
    keys = dict.fromkeys([*defaults, *(key for edge in edges for key in edge)])
    attributes = {key: [edge.get(key, defaults.get(key)) for edge in edges] for key in keys}
    return Records(list(places), first, second, *_edge_values(attributes, options), ordered=True)


def _igraph_records(graph: Any, options: Options) -> Records:
    n = graph.vcount()
    names = graph.vs["name"] if "name" in graph.vs.attributes() else []
    first, second = np.array(graph.get_edgelist(), np.int32).reshape(-1, 2).T
    values, notes = _edge_values({key: graph.es[key] for key in graph.es.attributes()}, options)
    return Records(names if len(set(names)) == n else range(n), first, second, values, notes, ordered=True)


def _edge_values(attributes: dict[Any, list[Any]], options: Options) -> tuple[Floats | None, list[str]]:
    """The attribute of the edges that holds their values, and a note of the others."""
    useful = [key for key in attributes if not BOOKKEEPING.fullmatch(plain(key))]
    if chosen := options.chosen_columns:
        if len(chosen) > 1 or chosen[0] not in attributes:
            known = ", ".join(map(str, attributes)) or "they have none"
            raise InputError(f"columns must name one attribute of the edges ({known})")
    else:
        chosen = [key for key in useful if plain(key) in VALUES]
        if len(chosen) > 1:
            raise InputError(f"the values could be in {' or '.join(map(str, chosen))}; set columns to one")
    ignored = [str(key) for key in useful if key not in chosen]
    notes = [f"ignored the edges' {', '.join(ignored)} (see columns)"] if ignored else []
    if not chosen:
        return None, notes
    import pandas as pd

    return values_of(pd.Series(attributes[chosen[0]]), "edge {}".format), notes
