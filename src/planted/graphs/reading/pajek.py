"""Pajek's .net files, whose sections are tables.

networkx's own reader would merge vertices that share a label, and reads only one section of edges.
"""

import io
import re
from typing import Any

import numpy as np

from planted.errors import InputError
from planted.graphs.reading.columns import values_of
from planted.graphs.reading.options import MAX_VERTICES, check_size
from planted.graphs.reading.records import Records
from planted.graphs.reading.rows import Uncommented, parse


def pajek_records(text: str) -> tuple[Records, list[str]]:
    """The records, with vertices named by their numbers, and the vertices' labels."""
    import networkx as nx

    parts = re.split(r"(?m)^[ \t]*\*(\w+)(.*)\n?", Uncommented(io.StringIO(text), "%").read())
    labels: list[str] = []
    line, tables = parts[0].count("\n"), [np.empty((0, 3))]
    for title, rest, body in zip(map(str.lower, parts[1::3]), parts[2::3], parts[3::3], strict=True):
        line += 1
        if title == "vertices" and not labels and (size := re.match(r"\s*(\d+)", rest)):
            check_size(int(size[1]), MAX_VERTICES, "vertices")
            labels = [""] * int(size[1])
            for rows in _rows(body, line):
                for number, label in zip(_numbers(rows[0], len(labels)), rows[1], strict=True):
                    labels[number] = label
        elif title in ("edges", "arcs"):
            for rows in _rows(body, line):
                given = rows[2].where(~rows[2].str.fullmatch("[a-zA-Z]*"), "1")  # else it starts a style
                pair = [_numbers(rows[end], len(labels)) for end in (0, 1)]
                tables.append(np.column_stack([*pair, values_of(given, "line {}".format)]))
        elif title in ("edgeslist", "arcslist"):
            rows = [row for row in body.split("\n") if row.strip()]
            edges = nx.parse_adjlist(rows, create_using=nx.MultiDiGraph, nodetype=int).edges()
            tables.append(np.array([(u - 1, v - 1, 1) for u, v in edges]).reshape(-1, 3))
        elif title == "matrix":
            matrix = np.array(body.split(), float).reshape(len(labels), len(labels))
            tables.append(np.column_stack([*matrix.nonzero(), matrix[matrix != 0]]))
        elif title != "network":
            raise InputError(f"line {line}: *{title}{rest} is not a section of one network")
        line += body.count("\n")
    table = np.concatenate(tables)
    ends = table[:, :2].T.astype(np.int32)
    if ends.size and not 0 <= ends.min() <= ends.max() < len(labels):
        raise InputError(f"a list has a vertex that is not a number from 1 to {len(labels):,}")
    return Records([str(i + 1) for i in range(len(labels))], ends[0], ends[1], table[:, 2]), labels


def _rows(body: str, line: int) -> list[Any]:
    """The first three fields of each row. Those after them are for drawing."""
    return [rows[rows[0] != ""] for rows in parse(Uncommented(io.StringIO(body), ""), " ", 3, line)]


def _numbers(column: Any, n: int) -> Any:
    numbers = column.where(column.str.fullmatch("[0-9]{1,9}"), "0").astype(np.int64)
    if (wrong := (numbers < 1) | (numbers > n)).any():
        line = wrong.idxmax()
        raise InputError(f"line {line} has the vertex {column[line]!r}, not a number from 1 to {n:,}")
    return numbers.to_numpy() - 1
