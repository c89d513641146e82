"""The values of y among which a plan chooses."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from planted.arrays import Array, Floats
from planted.theory.one_matrix import best_one_matrix
from planted.theory.parameters import Blocks
from planted.theory.profiles import block_ys
from planted.theory.spectral.spectrum import Spectrum, spectrum

SCAN = tuple(2 ** (i / 2) for i in range(-8, 9))
APART = 1.15  # two λ* of one sign, or two y, that are within this ratio are never chosen together


class Candidates(NamedTuple):
    """B choices of one or two encodings."""

    ys: Floats  # (matrices, B)
    spectrum: Spectrum
    chosen: Array  # (matrices·k, B) the numbers of their eigenvectors in the spectrum

    def only(self, index: int) -> Candidates:
        return Candidates(self.ys[:, [index]], self.spectrum, self.chosen[:, [index]])


def listed(model: Blocks, ys: list[float]) -> Candidates:
    """One matrix, with each of these y."""
    values = np.array(ys, dtype=float)
    return _picked(model, values, spectrum(model, values), np.arange(len(ys))[None])


def scanned(model: Blocks, *given: float | None) -> Candidates:
    """A matrix for each of the given y, where None ranges over the scan."""
    fixed = tuple(y for y in given if y is not None)
    ys, eigen, free = _scan(model, fixed, len(fixed) < len(given))
    choices = [free if y is None else [fixed.index(y)] for y in given]
    picks = np.array(np.meshgrid(*choices, indexing="ij")).reshape(len(given), -1)
    if len(given) == 2 and len(fixed) < 2:
        first, second = ys[picks]
        picks = picks[:, (second > APART * first) | (bool(fixed) & (first > APART * second))]
    return _picked(model, ys, eigen, picks)


def _picked(model: Blocks, ys: Floats, eigen: Spectrum, picks: Array) -> Candidates:
    numbers = picks[:, None] * model.k + np.arange(model.k)[:, None]
    return Candidates(ys[picks], eigen, numbers.reshape(-1, picks.shape[1]))


@lru_cache(maxsize=8)
def _scan(model: Blocks, fixed: tuple[float, ...], scanning: bool) -> tuple[Floats, Spectrum, Array]:
    """The fixed y and then the scan, their spectrum, and the indices that may be chosen freely."""
    scan = [*SCAN, *block_ys(model)[: 2 * model.k]] if scanning else []
    if scanning and model.k == 2 and not model.planted:
        scan.append(best_one_matrix(model).y)
    distinct = {f"{y:.6g}": y for y in reversed(scan)}
    ys = np.array([*fixed, *sorted(distinct.values())], dtype=float)
    eigen = spectrum(model, ys)
    free = np.arange(len(ys)) >= len(fixed)
    if model.k == 2:
        top, bottom = eigen.expected_values.reshape(-1, 2).T
        clear = free & ~((top < APART * bottom) | (APART * top < bottom))
        free = clear if clear.any() and ys[clear].max() > APART**2 * ys[clear].min() else free
    return ys, eigen, np.flatnonzero(free)
