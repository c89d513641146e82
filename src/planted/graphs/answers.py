"""Answers about pairs, each "present" or "absent", of which a pair may have several."""

from typing import Any, NamedTuple

import numpy as np

from planted.arrays import Array
from planted.errors import InputError
from planted.kernels.spectra import answers


class Answers(NamedTuple):
    """Distinct pairs (u, v), in sorted order, with their numbers of answers of each kind. All are int32."""

    u: Array
    v: Array
    present: Array
    absent: Array


class Rows(NamedTuple):
    """The observed pairs in both directions, in CSR order, with their numbers of answers of each kind."""

    indptr: Array
    indices: Array
    present: Array
    absent: Array


def count_answers(n: int, u: Any, v: Any, present: Any) -> Answers:
    """From a row for each answer, in either direction. Loops are dropped, and pairs come out with u > v."""
    u, v = as_vertices(u, n), as_vertices(v, n)
    present = np.ones(u.shape, bool) if present is None else np.asarray(present)
    if not u.shape == v.shape == present.shape:
        raise InputError(f"u, v and present must be of one length, not {u.size}, {v.size} and {present.size}")
    if present.dtype != bool and present.size:
        raise InputError(f"present must hold True or False for each pair, not values of type {present.dtype}")
    codes = _codes(np.maximum(u, v), np.minimum(u, v), present == 0)
    loops = u == v
    codes[loops] = -1
    codes.sort()
    return Answers(*answers.tally(codes[np.count_nonzero(loops) :]))


def as_rows(n: int, present: Array, absent: Array) -> Rows:
    """From a row (u, v) for each present answer, and one for each absent answer."""
    kinds = (present, False), (absent, True)
    codes = np.concatenate([_codes(ends[:, i], ends[:, 1 - i], tag) for ends, tag in kinds for i in (0, 1)])
    codes.sort()
    u, *entries = answers.tally(codes)
    return Rows(np.concatenate([[0], np.bincount(u, minlength=n).cumsum()]), *entries)


def _codes(u: Array, v: Array, absent: Array | bool) -> Array:
    codes = u.astype(np.int64)
    codes <<= 31
    codes |= v
    codes <<= 1
    codes |= absent
    return codes


def as_vertices(given: Any, n: int) -> Array:
    vertices = np.asarray(given)
    if vertices.ndim != 1 or (vertices.size and vertices.dtype.kind not in "iu"):
        raise InputError("vertices must be given as a list of whole numbers")
    if vertices.size and not 0 <= vertices.min() <= vertices.max() < n:
        stray = vertices.min() if vertices.min() < 0 else vertices.max()
        raise InputError(f"vertices are numbered from 0 to {n - 1}, so there is no vertex {stray}")
    return vertices.astype(np.int32, copy=False)
