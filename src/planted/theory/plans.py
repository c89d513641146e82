"""The constants of each spectral algorithm, chosen from the model's parameters alone."""

import math
from functools import lru_cache
from itertools import combinations

import numpy as np

from planted.arrays import Array, Floats
from planted.errors import InputError
from planted.theory.one_matrix import best_one_matrix
from planted.theory.parameters import Blocks
from planted.theory.plan import Encoding, Plan
from planted.theory.prediction import predicted_success
from planted.theory.profiles import block_ys
from planted.theory.scores import Scores, success
from planted.theory.small import first_best
from planted.theory.spectrum import Spectrum, spectrum

SCAN = tuple(2 ** (i / 2) for i in range(-8, 9))
APART = 1.15  # two λ* of one sign, or two y, that are within this ratio are never chosen together
TUNABLE = 0.9  # the greatest radius of an eigenvector that a tuned plan uses
SHORTLIST = 16


def spectral_one(model: Blocks, y: float | None = None) -> Plan:
    """Algorithms 2 and 3 of the dense-subgraph paper, and the member of Spectral-One that attains t_one."""
    _check(model, y=y)
    P = model.P
    if model.censored and model.k > 2:
        raise InputError(f"spectral-one separates two censored communities, not {model.k}")
    if _featureless(model):
        return _random(model)
    if model.planted:
        ys = [y] if y is not None else (block_ys(model) or [0, *SCAN, math.inf]) if model.censored else [0.0]
        return _count_inside(model, ys, ("y",))
    if model.censored:
        best = best_one_matrix(model, y)
        y, z, threshold = best.y, best.z[:, None], np.array([best.threshold * model.alpha * model.n])
    else:
        y, z, threshold = 0, _contrasts(np.log(P)), model.sizes @ _contrasts(P)
    eigen = spectrum(model, np.array([y], dtype=float))
    c = _coefficients(model, eigen, np.arange(model.k)[:, None], z[None, :, :, None])
    return _plan(model, eigen, np.arange(model.k), c[..., 0], threshold, {"y": y})


def spectral_two(model: Blocks, y1: float | None = None, y2: float | None = None) -> Plan:
    """Spectral-Two: A(y1)·z1 + A(y2)·z2 is the log-likelihood ratio. A y not given has the best exponent."""
    _check(model, y1=y1, y2=y2)
    if not model.censored:
        raise InputError("spectral-two needs a censored model: without censoring there is only one matrix")
    if _featureless(model):
        return _random(model)
    if not block_ys(model):
        given = [y for y in (y1, y2) if y is not None]
        return _count_inside(model, given or [0, *SCAN, math.inf], ("y1", "y2"))
    ys, eigen, picks = _candidates(model, (y1, y2))
    first, second = ys[picks]
    present, absent = _contrasts(np.log(model.P))[..., None], _contrasts(np.log1p(-model.P))[..., None]
    z = np.array([present * second + absent, -present * first - absent]) / (second - first)
    chosen = _eigenvectors(picks, model.k)
    c = _coefficients(model, eigen, chosen, z)
    best = _best(model, eigen, chosen, c)
    constants = {"y1": first[best], "y2": second[best]}
    return _plan(model, eigen, chosen[:, best], c[..., best], np.zeros(c.shape[1]), constants)


def tuned_one(model: Blocks, y: float | None = None) -> Plan:
    """The member of Spectral-One whose y, coefficients and threshold are predicted to be best at this n."""
    return _tuned(model, y=y)


def tuned_two(model: Blocks, y1: float | None = None, y2: float | None = None) -> Plan:
    """The member of Spectral-Two whose y1, y2, coefficients and threshold are predicted best at this n."""
    return _tuned(model, y1=y1, y2=y2)


def _tuned(model: Blocks, **given: float | None) -> Plan:
    _check(model, **given)
    if model.planted or not model.censored or model.k != 2:
        raise InputError("the tuned estimators are for csbm with two communities")
    if _featureless(model):
        return _random(model)
    ys, eigen, picks = _candidates(model, tuple(given.values()))
    chosen = _eigenvectors(picks, 2)
    radius = np.where(eigen.expected_values != 0, eigen.radius, 1)[chosen]
    usable = (radius < TUNABLE) | (radius <= radius.min(axis=0) + 1e-9) & (eigen.expected_values != 0)[chosen]
    scores = Scores.between(model, eigen, (0, 1), chosen)
    c, rough = scores.tune(np.zeros(chosen.shape), usable, steps=2)
    kept = np.flatnonzero(rough >= np.sort(rough)[-SHORTLIST:][0] - 1e-6 * abs(rough.max()))
    scores = scores.among(kept)
    c, _ = scores.tune(c[:, kept], usable[:, kept], steps=4)
    tails = scores.tails(c, None, steps=4, log_odds=math.log(model.shares[0] / model.shares[1]))
    best = first_best(_merit(model.shares, tails.exponents))
    constants = dict(zip(given, ys[picks[:, kept[best]]], strict=True))
    return _plan(model, eigen, chosen[:, kept[best]], c[:, None, best], tails.threshold[[best]], constants)


def _count_inside(model: Blocks, ys: list[float], names: tuple[str, ...]) -> Plan:
    """z = ±(1, 0), for the best of the given y."""
    eigen = spectrum(model, np.array(ys, dtype=float))
    chosen = _eigenvectors(np.arange(len(ys))[None], 2)
    z = np.array([math.copysign(1, model.P[0, 0] - model.P[1, 1]), 0])
    c = _coefficients(model, eigen, chosen, z[None, :, None, None])
    best = _best(model, eigen, chosen, c)
    return _plan(model, eigen, chosen[:, best], c[..., best], np.zeros(1), dict.fromkeys(names, ys[best]))


def _candidates(model: Blocks, given: tuple[float | None, ...]) -> tuple[Floats, Spectrum, Array]:
    """Values of y, their spectrum, and the candidates: a row of indices per matrix."""
    fixed = tuple(y for y in given if y is not None)
    ys, eigen, free = _scan(model, fixed, len(fixed) < len(given))
    choices = [free if y is None else [fixed.index(y)] for y in given]
    picks = np.array(np.meshgrid(*choices, indexing="ij")).reshape(len(given), -1)
    if len(given) == 2 and len(fixed) < 2:
        first, second = ys[picks]
        picks = picks[:, (second > APART * first) | (bool(fixed) & (first > APART * second))]
    return ys, eigen, picks


@lru_cache(maxsize=8)
def _scan(model: Blocks, fixed: tuple[float, ...], scanning: bool) -> tuple[Floats, Spectrum, Array]:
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
        free = clear if clear.any() and ys[clear].max() > APART * ys[clear].min() else free
    return ys, eigen, np.flatnonzero(free)


def _eigenvectors(picks: Array, k: int) -> Array:
    """The numbers (matrices·k, B) of the eigenvectors of the picked encodings (matrices, B)."""
    return np.reshape(picks[:, None] * k + np.arange(k)[:, None], (-1, picks.shape[1]))


def _contrasts(columns: Floats) -> Floats:
    """From a column per community to a column per score. Only differences between communities matter."""
    if len(columns) == 2:
        return columns[:, :1] - columns[:, 1:]
    return np.asarray(columns - columns.mean(axis=1, keepdims=True))


def _coefficients(model: Blocks, eigen: Spectrum, chosen: Array, z: Floats) -> Floats:
    """Algorithm 1: λ*·⟨u*, z⟩, from z (matrices, k, scores, B) to (d, scores, B)."""
    scaled = model.sizes[:, None] * eigen.expected_vectors * eigen.expected_values
    c = (scaled.T[chosen].transpose(0, 2, 1)[:, :, None] * np.repeat(z, model.k, axis=0)).sum(axis=1)
    return np.where(np.abs(c) > 1e-9 * np.abs(c).max(axis=(0, 1)), c, 0)


def _best(model: Blocks, eigen: Spectrum, chosen: Array, c: Floats) -> int:
    """The candidate that is predicted to misclassify the fewest vertices."""
    if chosen.shape[1] == 1:
        return 0
    exponents: list[Floats] = []
    shares: list[float] = []
    for i, j in combinations(range(model.k), 2):
        contrast = c[:, 0] if model.k == 2 else c[:, i] - c[:, j]
        scores = Scores.between(model, eigen, (i, j), chosen)
        exponents.extend(scores.tails(contrast, None if model.planted else 0.0, steps=5).exponents)
        shares.extend(model.shares[[i, j]])
    return first_best(_merit(np.array(shares), np.array(exponents)))


def _merit(shares: Floats, exponents: Floats) -> Floats:
    """−log Σ ρ_i e^(−exponent_i)."""
    return np.asarray(-np.logaddexp.reduce(np.log(shares)[:, None] - exponents))


def _plan(
    model: Blocks, eigen: Spectrum, chosen: Array, c: Floats, threshold: Floats, constants: dict[str, float]
) -> Plan:
    encodings = []
    for numbers, weights in zip(chosen.reshape(-1, model.k), c.reshape(-1, model.k, c.shape[1]), strict=True):
        if weights.any():
            exists = eigen.expected_values[numbers] != 0
            present, absent, _ = eigen.values[:, numbers[0]].tolist()
            stars, vectors = eigen.expected_values[numbers[exists]], eigen.expected_vectors.T[numbers[exists]]
            encodings.append(Encoding(present, absent + 0.0, stars, vectors, weights[exists]))
    if not encodings:
        return _random(model)
    if model.k == 2:
        scores = Scores.between(model, eigen, (0, 1), chosen[:, None])
        tails = scores.tails(c, None if model.planted else threshold, steps=8)
        constants = constants | ({} if model.planted else {"T": threshold[0]})
        constants |= {
            "radius": eigen.radius[chosen[c[:, 0] != 0]].max(),
            "exponent": tails.exponents.min(),
            "predicted_spectral": min(success(model, tails), predicted_success(model)),
        }
    return Plan(tuple(encodings), threshold, {name: float(value) for name, value in constants.items()})


def _featureless(model: Blocks) -> bool:
    return model.alpha == 0 or bool((model.P[0, 0] == model.P).all())


def _random(model: Blocks) -> Plan:
    if model.k > 2:
        return Plan((), np.zeros(model.k), {})
    return Plan((), np.zeros(1), {"exponent": 0.0, "predicted_spectral": predicted_success(model)})


def _check(model: Blocks, **given: float | None) -> None:
    for name, y in given.items():
        if y is not None and not model.censored:
            raise InputError(f"{name} weighs absent pairs, which an uncensored model does not observe")
        if y is not None and not 0 <= y <= 1e6:
            raise InputError(f"{name} must lie between 0 and 1e6, not {y}")
    if len(given) == 2 and given["y1"] is not None and given["y1"] == given["y2"]:
        raise InputError(f"y1 and y2 must differ, but both are {given['y1']:g}")
