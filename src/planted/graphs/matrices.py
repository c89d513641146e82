"""Between sets of pairs and SciPy's sparse matrices."""

from typing import Any

import numpy as np
from scipy import sparse

from planted.errors import InputError
from planted.graphs.pairs import Pairs, tile_side
from planted.kernels.spectra import layout


def as_matrix(pairs: Pairs) -> Any:
    indptr, indices = pairs.rows()
    index = np.int32 if indices.size < 2**31 else np.int64  # many SciPy routines want 32-bit indices
    arrays = np.ones(indices.size), indices.astype(index), indptr.astype(index)
    return sparse.csr_array(arrays, shape=(pairs.n, pairs.n))


def read_pairs(present: Any, absent: Any) -> tuple[Pairs, Pairs | None]:
    matrices = [_checked(present, "present")]
    if absent is not None:
        matrices.append(_checked(absent, "absent"))
        if matrices[0].shape != matrices[1].shape:
            raise InputError(f"present is {matrices[0].shape} but absent is {matrices[1].shape}")
        _refuse(matrices[0].multiply(matrices[1]), "the pair {} is both present and absent")
    n = matrices[0].shape[0]
    side = tile_side(sum(matrix.nnz for matrix in matrices) / n**2 / len(matrices))
    halves = [sparse.tril(matrix, format="coo") for matrix in matrices]
    sets = [
        Pairs(n, layout.pack(n, half.row.astype(np.int32), half.col.astype(np.int32), side))
        for half in halves
    ]
    return sets[0], sets[1] if absent is not None else None


def _checked(given: Any, name: str) -> Any:
    shape = np.shape(given)
    if len(shape) != 2 or shape[0] != shape[1] or shape[0] < 2:
        raise InputError(f"{name} must be a square matrix of at least two vertices, not of shape {shape}")
    matrix = sparse.csr_array(
        given if sparse.issparse(given) else np.asarray(given), dtype=np.float64, copy=True
    )
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    weighted = sparse.csr_array((matrix.data != 1, matrix.indices, matrix.indptr), shape=shape)
    _refuse(weighted, name + " gives the pair {} a weight other than 0 or 1, or lists it twice")
    _refuse(sparse.diags_array(matrix.diagonal()), name + " has a loop at {}")
    _refuse(matrix > matrix.T, name + " is not symmetric: it has the pair {} but not its mirror image")
    return matrix


def _refuse(offenders: Any, message: str) -> None:
    rows, columns = offenders.nonzero()
    if rows.size:
        raise InputError(message.format((int(rows[0]), int(columns[0]))))
