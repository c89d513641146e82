"""The records of a file, in whichever format it is."""

import ast
import codecs
import io
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import scipy

from planted.errors import InputError
from planted.graphs.reading.columns import values_of
from planted.graphs.reading.edgelist import edge_records, find_layout
from planted.graphs.reading.objects import matrix_records, networkx_records
from planted.graphs.reading.options import MAX_BYTES, MAX_MARKUP_BYTES, MAX_RECORDS, Options, check_size
from planted.graphs.reading.pajek import pajek_records
from planted.graphs.reading.records import Records
from planted.graphs.reading.rows import Uncommented, parse
from planted.graphs.reading.text import HEAD, opened, text_size

#: How each format starts, after any comments. Suffixes say less: .txt and .net are used for anything.
SIGNATURES = {
    "mtx": r"%%?MatrixMarket",
    "graphml": r"\s*<(\?xml|graphml|!--)",
    "pajek": r"(\s*%.*\n)*+\s*\*(network|vertices)\b",
    "gml": r'(\s*(#.*\n|[a-z]\w*\s+("[^"]*"|[\d.]+)))*+\s*graph\s*\[',
    "networkx": r"(\s*#.*\n)*+\S+ \S+ \{.*\}(\n|$)",
}


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def file_records(source: Any, options: Options) -> Records:
    path = Path(source).expanduser()
    try:
        codecs.lookup(options.encoding or "utf-8")
    except LookupError as error:
        raise InputError(str(error)) from None
    if not path.is_file():
        raise InputError("it is not a regular file" if path.exists() else "there is no such file")
    with opened(path, options) as file:
        head = file.read(HEAD) + file.readline(HEAD)
    found = (name for name, start in SIGNATURES.items() if re.match(start, head, re.IGNORECASE))
    name = options.format or next(found, "edges")
    limit = MAX_MARKUP_BYTES if name in ("gml", "graphml", "networkx") else MAX_BYTES
    check_size(text_size(path), limit, "bytes of text")
    if name == "edges":
        return edge_records(path, head, options)
    with opened(path, options) as file:
        text = file.read(limit + 1)
    check_size(len(text), limit, "bytes of text")
    title, reader = READERS[name]
    import networkx as nx

    try:
        return reader(text, options)
    except InputError:
        raise
    except (nx.NetworkXError, ValueError, SyntaxError, LookupError, TypeError, OverflowError) as error:
        raise InputError(f"it is not valid {title}: {str(error).splitlines()[0]}") from None


def _gml(text: str, options: Options) -> Records:
    import networkx as nx

    start = re.match(SIGNATURES["gml"], text, re.IGNORECASE)
    if start:  # networkx refuses a repeated edge unless it is declared
        text = f"{start[0]} multigraph 1 {text[start.end() :]}"
    graph = nx.parse_gml(text, label=None)
    return _labelled(networkx_records(graph, options), [label for _, label in graph.nodes("label", "")])


def _graphml(text: str, options: Options) -> Records:
    import networkx as nx

    graph = nx.parse_graphml(text, force_multigraph=True)
    # igraph and graph-tool make up ids, and keep the names beside them.
    made_up = all(node == f"n{place}" for place, node in enumerate(graph))
    names = [name for _, name in graph.nodes("name", "")] if made_up else []
    return _labelled(networkx_records(graph, options), names)


def _pajek(text: str, options: Options) -> Records:
    return _labelled(*pajek_records(text))


def _networkx(text: str, options: Options) -> Records:
    """What `networkx.write_edgelist` writes by default: each pair, and then a dict of its attributes."""
    import networkx as nx

    lines = Uncommented(io.StringIO(text), "#").read().splitlines()
    rows = [line.split(maxsplit=2) for line in lines if line.strip()]
    graph = nx.MultiDiGraph([(u, v, ast.literal_eval(attributes)) for u, v, attributes in rows])
    return _labelled(networkx_records(graph, options), [])


def _labelled(records: Records, labels: Sequence[Any]) -> Records:
    """Vertices are named by their labels if each has its own, and otherwise by their ids."""
    names = [str(label).strip() for label in labels]
    if not (all(names) and len(set(names)) == len(records.names)):
        records = records.noting("named vertices by id, as labels are not unique") if any(names) else records
        names = [str(name) for name in records.names]
    return replace(records, names=names, ordered=False).by_name()


def _matrix_market(text: str, options: Options) -> Records:
    content = text.encode()
    n, _, entries, *_ = scipy.io.mminfo(io.BytesIO(content))
    check_size(entries, MAX_RECORDS, "entries")
    return matrix_records(scipy.io.mmread(io.BytesIO(content), spmatrix=False), options, range(1, n + 1))


def _matrix(text: str, options: Options) -> Records:
    """A square table of numbers, with the names above it, and perhaps beside it too."""
    import pandas as pd

    layout = find_layout(text[: text.find("\n", HEAD) + 1 or None], replace(options, header=False))
    rows = Uncommented(io.StringIO(text), options.comment_marks)
    table = pd.concat(parse(rows, layout.separator, len(layout.first_row)))
    if (long := table.pop(len(layout.first_row)) != "").any():
        raise InputError(f"line {long.idxmax()} is longer than the first")
    table = table[(table != "").any(axis=1)]
    names = None
    if len(table) == table.shape[1] + 1:
        names, table = table.iloc[0].tolist(), table.iloc[1:]
    elif table.iloc[0, 1:].tolist() == table.iloc[1:, 0].tolist() and table.iloc[0, 1:].is_unique:
        names, table = table.iloc[0, 1:].tolist(), table.iloc[1:, 1:]
    if names and len(set(names)) < len(names):
        raise InputError("two columns of the matrix have the same name")
    matrix = np.column_stack([values_of(table[column], "line {}".format) for column in table])
    return matrix_records(matrix, options, names or range(1, len(matrix) + 1))


READERS: dict[str, tuple[str, Callable[[str, Options], Records]]] = {
    "gml": ("GML", _gml),
    "graphml": ("GraphML", _graphml),
    "pajek": ("Pajek", _pajek),
    "networkx": ("as an edge list with attributes", _networkx),
    "mtx": ("Matrix Market", _matrix_market),
    "matrix": ("as a matrix", _matrix),
}
