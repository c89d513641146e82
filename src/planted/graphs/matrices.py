"""Checking the matrices that a user gives as a graph."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from planted.arrays import Array
from planted.errors import InputError

Names = Sequence[Any]


def read_pairs(present: Any, absent: Any) -> tuple[int, list[Array], Names | None]:
    """n, the pairs of each matrix as rows (u, v) with u > v, and the vertices' names if a table gave any."""
    matrix, names = square_matrix(present, "present")
    matrices = [_zeros_and_ones(matrix, "present", names)]
    if absent is not None:
        matrix, names = square_matrix(absent, "absent", names)
        if matrices[0].shape != matrix.shape:
            raise InputError(f"present is {matrices[0].shape} but absent is {matrix.shape}")
        matrices.append(_zeros_and_ones(matrix, "absent", names))
        refuse(matrices[0].multiply(matrices[1]), "the pair {} is both present and absent", names)
    halves = [np.array(sparse.tril(each, format="coo").coords, np.int32) for each in matrices]
    return matrix.shape[0], halves, names


def square_matrix(given: Any, name: str, names: Names | None = None) -> tuple[Any, Names | None]:
    """A float64 matrix, CSR if it was sparse. A DataFrame is put in the order of `names`, or of its rows."""
    pandas = sys.modules.get("pandas")  # without it there can be no DataFrame
    if pandas and isinstance(given, pandas.DataFrame):
        given, names = _by_name(given, name, names)
    if sparse.issparse(given):
        matrix = given
    else:
        try:
            matrix = np.asarray(given)
        except ValueError:
            raise InputError(f"{name} must be a square matrix, but its rows differ in length") from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.shape[0] < 2:
        raise InputError(
            f"{name} must be a square matrix of at least two vertices, not of shape {matrix.shape}"
        )
    if pandas and matrix.dtype == object:
        matrix = np.where(pandas.isna(matrix), np.nan, matrix)
    try:
        kind = np.float64 if matrix.dtype == object else matrix.dtype
        matrix = matrix.astype(kind, copy=False).astype(np.float64, casting="same_kind")
    except TypeError, ValueError:
        raise InputError(f"{name} must hold real numbers only") from None
    if sparse.issparse(matrix):
        matrix = sparse.csr_array(matrix)
    elif np.ma.is_masked(given):
        matrix[given.mask] = np.nan
    refuse(
        matrix != matrix,  # the one test for NaN that sparse and dense matrices share
        name + " has no value for the pair {}. To censor a pair, give two 0/1 matrices, present and absent,"
        " with 0 for it in both",
        names,
    )
    return matrix, names


def _by_name(table: Any, name: str, names: Names | None) -> tuple[Any, Names | None]:
    """Labels are compared as text, since a CSV file gives numbers for the rows but text for the columns."""
    rows, columns = table.index.map(str), table.columns.map(str)
    numbered = [list(axis) == list(range(len(axis))) for axis in (table.index, table.columns)]
    if len(rows) != len(columns):
        return table, names
    if names is not None and set(map(str, names)) != set(rows):  # pandas' own numbers are not names
        if all(numbered):
            return table, names
        if list(names) == list(range(len(names))):
            names = None
    own = list(table.index)
    if set(rows) != set(columns):  # where only one side is named, the other is in the same order
        if numbered[0]:
            rows, own = columns, list(table.columns)
        elif numbered[1]:
            columns = rows
    names = own if names is None else names
    wanted = [str(each) for each in names]
    for side, labels in (("row", rows), ("column", columns)):
        if labels.has_duplicates:
            raise InputError(f"{name} has more than one {side} named {labels[labels.duplicated()][0]!r}")
        if missing := [each for each in wanted if each not in labels]:
            raise InputError(f"{name} has no {side} named {missing[0]!r}: vertices are matched by name")
    if len(wanted) != len(rows):
        raise InputError(f"{name} has {len(rows)} vertices, not {len(wanted)}")
    return table.iloc[rows.get_indexer(wanted), columns.get_indexer(wanted)], names


def _zeros_and_ones(given: Any, name: str, names: Names | None) -> Any:
    matrix = sparse.csr_array(given)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    weighted = sparse.csr_array((matrix.data != 1, matrix.indices, matrix.indptr), shape=matrix.shape)
    refuse(weighted, name + " gives the pair {} a weight other than 0 or 1, or lists it twice", names)
    refuse(sparse.diags_array(matrix.diagonal()), name + " has a loop at {}", names)
    refuse(matrix > matrix.T, name + " is not symmetric: it has the pair {} but not its mirror image", names)
    return matrix


def refuse(offenders: Any, message: str, names: Names | None) -> None:
    """Raise the message about the first entry that is not zero, if there is one."""
    rows, columns = offenders.nonzero()
    if rows.size:
        pair = int(rows[0]), int(columns[0])
        raise InputError(message.format(pair if names is None else (names[pair[0]], names[pair[1]])))
