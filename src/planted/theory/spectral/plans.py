"""The constants of each spectral algorithm, chosen from the model's parameters alone."""

import math

import numpy as np

from planted.arrays import Floats
from planted.errors import InputError
from planted.theory.genie.prediction import block_failure
from planted.theory.one_matrix import best_one_matrix
from planted.theory.parameters import Blocks
from planted.theory.profiles import block_ys
from planted.theory.small import first_best
from planted.theory.spectral import forecast, many
from planted.theory.spectral.constants import Encoding, Plan
from planted.theory.spectral.encodings import SCAN, Candidates, listed, scanned
from planted.theory.spectral.scores import Scores

AT_AN_EDGE = [0, *SCAN, math.inf]  # the y to choose among where p or q is 0 or 1
FORECAST_UP_TO = 6  # communities: the forecast's time grows as k⁵
TUNABLE = 0.9  # the greatest radius of an eigenvector that a tuned plan uses
SHORTLIST = 16  # the candidates that are tuned to convergence


def spectral_one(model: Blocks, y: float | None = None) -> Plan:
    """Algorithms 2 and 3 of the dense-subgraph paper, and the member of Spectral-One that attains t_one."""
    _check(model, y=y)
    if model.censored and model.k > 2:
        raise InputError(f"spectral-one separates two censored communities, not {model.k}; use spectral-two")
    if _featureless(model):
        return _random(model)
    if model.planted:
        ys = (block_ys(model) or AT_AN_EDGE) if model.censored else [0.0]
        return _count_inside(model, ys if y is None else [y], ("y",))
    if model.censored:
        best = best_one_matrix(model, y)
        y, z, threshold = best.y, best.z[:, None], np.array([best.threshold * max(model.revealed) * model.n])
    else:
        y, z, threshold = 0, _contrasts(np.log(model.P)), model.sizes @ _contrasts(model.P)
    if model.k > FORECAST_UP_TO:
        return many.plan(model, {"y": y}, z[None], threshold)
    candidate = listed(model, [y])
    return _plan(model, candidate, _coefficients(model, candidate, z[None, :, :, None]), threshold, ("y",))


def spectral_two(model: Blocks, y1: float | None = None, y2: float | None = None) -> Plan:
    """Spectral-Two: A(y1)·z1 + A(y2)·z2 is the log-likelihood ratio. A y not given is the best predicted."""
    _check(model, y1=y1, y2=y2)
    if not model.censored:
        raise InputError("spectral-two needs a censored model: without censoring there is only one matrix")
    if _featureless(model):
        return _random(model)
    if not block_ys(model):
        return _count_inside(model, [y for y in (y1, y2) if y is not None] or AT_AN_EDGE, ("y1", "y2"))
    present, absent = _contrasts(np.log(model.P))[..., None], _contrasts(np.log1p(-model.P))[..., None]
    # Unless pairs are censored at random, the communities differ in how many pairs a vertex has revealed.
    surplus = 0 if model.planted else model.revealed[0] - model.revealed[1]
    threshold = model.sizes @ _contrasts(surplus * model.P)

    def blocks(ys: Floats) -> Floats:
        first, second = ys
        return np.asarray(np.array([present * second + absent, -present * first - absent]) / (second - first))

    if model.k > FORECAST_UP_TO:
        ys = many.quietest(model, y1, y2, blocks)
        z = blocks(ys[:, None])[..., 0]
        return many.plan(model, {"y1": ys[0], "y2": ys[1]}, z, threshold)
    candidates = scanned(model, y1, y2)
    return _best_plan(model, candidates, blocks(candidates.ys), threshold, ("y1", "y2"))


def tuned_one(model: Blocks, y: float | None = None) -> Plan:
    """The member of Spectral-One whose y, coefficients and threshold are predicted best at this n."""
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
    candidates = scanned(model, *given.values())
    _, eigen, chosen = candidates
    radius = np.where(eigen.expected_values != 0, eigen.radius, np.inf)[chosen]
    usable = radius < np.maximum(TUNABLE, radius.min(axis=0) + 1e-9)
    scores = Scores.between(model, eigen, (0, 1), chosen)
    c, rough = scores.tune(np.zeros(chosen.shape), usable, steps=2)
    kept = np.flatnonzero(rough >= np.sort(rough)[-SHORTLIST:][0] - 1e-6 * abs(rough.max()))
    scores = scores.among(kept)
    c, _ = scores.tune(c[:, kept], usable[:, kept], steps=4)
    tails = scores.tails(c, None, steps=4, log_odds=math.log(model.shares[0] / model.shares[1]))
    best = first_best(-tails.log_errors())
    return _plan(
        model, candidates.only(kept[best]), c[:, None, [best]], tails.threshold[[best]], tuple(given)
    )


def _count_inside(model: Blocks, ys: list[float], names: tuple[str, ...]) -> Plan:
    """z = ±(1, 0), for the best of the given y."""
    z = np.array([math.copysign(1, model.P[0, 0] - model.P[1, 1]), 0])
    return _best_plan(model, listed(model, ys), z[None, :, None, None], np.zeros(1), names)


def _best_plan(
    model: Blocks, candidates: Candidates, z: Floats, threshold: Floats, names: tuple[str, ...]
) -> Plan:
    c = _coefficients(model, candidates, z)
    best = forecast.best(model, candidates, c, threshold)
    return _plan(model, candidates.only(best), c[..., [best]], threshold, names)


def _contrasts(columns: Floats) -> Floats:
    """From a column per community to a column per score. Only differences between communities matter."""
    if len(columns) == 2:
        return columns[:, :1] - columns[:, 1:]
    return np.asarray(columns - columns.mean(axis=1, keepdims=True))


def _coefficients(model: Blocks, candidates: Candidates, z: Floats) -> Floats:
    """Algorithm 1: λ*·⟨u*, z⟩, from z (matrices, k, scores, B) to (d, scores, B)."""
    _, eigen, chosen = candidates
    scaled = model.sizes[:, None] * eigen.expected_vectors * eigen.expected_values
    c = (scaled.T[chosen].transpose(0, 2, 1)[:, :, None] * np.repeat(z, model.k, axis=0)).sum(axis=1)
    return np.where(np.abs(c) > 1e-9 * np.abs(c).max(axis=(0, 1)), c, 0)


def _plan(model: Blocks, candidate: Candidates, c: Floats, threshold: Floats, names: tuple[str, ...]) -> Plan:
    ys, eigen, chosen = candidate
    encodings = []
    for numbers, weights in zip(chosen.reshape(-1, model.k), c.reshape(-1, model.k, c.shape[1]), strict=True):
        if weights.any():
            exists = eigen.expected_values[numbers] != 0
            present, absent, _ = eigen.values[:, numbers[0]].tolist()
            stars, vectors = eigen.expected_values[numbers[exists]], eigen.expected_vectors.T[numbers[exists]]
            encodings.append(Encoding(present, absent + 0.0, stars, vectors, weights[exists]))
    if not encodings:
        return _random(model)
    constants: dict[str, float] = dict(zip(names, np.resize(ys, len(names)), strict=True))
    if model.k == 2 and not model.planted:
        constants["T"] = threshold[0]
    constants |= forecast.forecast(model, candidate, c, threshold)
    return Plan(tuple(encodings), threshold, {name: float(value) for name, value in constants.items()})


def _featureless(model: Blocks) -> bool:
    return max(model.revealed) == 0 or model.P.min() == model.P.max()


def _random(model: Blocks) -> Plan:
    threshold = np.zeros(1 if model.k == 2 else model.k)
    if model.k > FORECAST_UP_TO:
        return Plan((), threshold, {})
    return Plan((), threshold, {"exponent": 0.0, "predicted_spectral": round(1 - block_failure(model), 6)})


def _check(model: Blocks, **given: float | None) -> None:
    for name, y in given.items():
        if y is not None and not model.censored:
            raise InputError(f"{name} weighs absent pairs, which an uncensored model does not observe")
        if y is not None and not 0 <= y <= 1e6:
            raise InputError(f"{name} must lie between 0 and 1e6, not {y}")
    if len(given) == 2 and given["y1"] is not None and given["y1"] == given["y2"]:
        raise InputError(f"y1 and y2 must differ, but both are {given['y1']:g}")
