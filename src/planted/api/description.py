"""All that the theory says of one model, as `planted threshold` prints it."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from planted.errors import InputError
from planted.estimators.spectral import SpectralOne, SpectralTwo, TunedOne, TunedTwo
from planted.models.base import Model, Threshold
from planted.models.catalogue import MODELS
from planted.models.checks import MAX_N
from planted.models.numbers import as_floats
from planted.models.solving import WhichRoot
from planted.names import suggestion
from planted.study.document import parse

Row = tuple[str, str]
_IN_T = {
    "threshold": ("t_c", "where the signal is 1"),
    "one-matrix": ("t_one", "the threshold of one matrix"),
}


def one_model(name: str, typed: Mapping[str, str], solve: str | None, side: str | None) -> Model:
    """The model that NAME=VALUE words describe."""
    if name.lower() not in MODELS:
        raise InputError(f"there is no model {name}; {suggestion(name, MODELS)}")
    given = {key: parse(text) if text.startswith("[") else text for key, text in typed.items()}
    family = MODELS[name.lower()]
    if any(
        isinstance(given.get(key), list) for key, each in family.declared.items() if each.kind == "number"
    ):
        raise InputError("give one value for each parameter; a study can sweep them")
    try:
        models = [
            family(**{"n": n} | given, solve=solve and solve.split(","), side=side)
            for n in (MAX_N, MAX_N // 10)
        ]
    except WhichRoot as error:
        names = ",".join(error.unknown.names)
        raise InputError(
            f"to solve for {error.unknown}, say which root: --solve {names} --side above or below"
        ) from None
    first, second = (
        as_floats(model.parameters) | {"n": 0, "signal": round(model.signal, 7)} for model in models
    )
    if first != second:
        raise InputError("n is missing, and this model's signal depends on it")
    return models[0]


def describe(model: Model, finite: bool) -> str:
    excess = round(model.signal - 1, 7)
    verdict = "at the threshold"
    if excess:
        verdict = "above 1: exact recovery is " if excess > 0 else "below 1: exact recovery is im"
        verdict += "possible as n grows"
    limits = [line for line in model.thresholds() if line.recovery != "weak" and line.limits == "all"]
    others = [line for line in limits if line.name != "threshold"]
    if len(others) == len(limits) or any(not line.margin(model) > 1 for line in others if excess > 0):
        verdict = "it does not decide exact recovery here: the set is too small"
    rows = [
        ("model", repr(model) if finite else repr(model).replace(f"n={model.n}, ", "")),
        ("signal", f"{model.signal:.6g} ({verdict})"),
        *_thresholds(model),
    ]
    if finite:
        rows += [(line.name, _margin(line, model)) for line in model.thresholds() if line.name not in _IN_T]
        if math.isnan(chance := model.prediction()):
            rows.append(("predicted success", "none is claimed for this model"))
        else:
            rows += [("predicted success", f"{chance:.3f} for the genie at this n"), *_spectral(model)]
    return "\n".join(f"{name:<18} {text}" for name, text in rows)


def _margin(line: Threshold, model: Model) -> str:
    margin = line.margin(model)
    return f"margin {margin:.4g}: on the {'easy' if margin > 1 else 'hard'} side of this line"


def _thresholds(model: Model) -> Iterator[Row]:
    if "t" in model.parameters:
        for line in model.thresholds():
            if line.name in _IN_T:
                margin, (name, meaning) = line.margin(model.replace(t=1)), _IN_T[line.name]
                yield name, f"{1 / margin:.7g} ({meaning})" if margin else "none: two communities are alike"
    for unknown in model.solvable:
        name, *others = unknown.names
        if name in model.parameters and name != "t" and not others and (found := _crossings(model, name)):
            yield f"signal 1 at {name}", " and ".join(found)


def _crossings(model: Model, unknown: str) -> list[str]:
    """The values of one parameter at which the signal is 1, with the others as they are."""
    found = []
    for side in ("below", "above"):
        with suppress(InputError):  # the signal does not reach 1 on this side
            found.append(f"{float(model.replace(**{unknown: None}, signal=1, side=side).exact(unknown)):.6g}")
    return list(dict.fromkeys(found))


def _spectral(model: Any) -> Iterator[Row]:
    for method in (SpectralOne, SpectralTwo, TunedOne, TunedTwo) if model.k == 2 else ():
        with suppress(InputError):  # it does not apply
            method.check(model)
            constants = method(model).constants
            ys = [f"{y}={constants[y]:.4g}" for y in method.options if y in constants and model.censored]
            chosen = f", with {' and '.join(ys)}" if ys else ""
            if not math.isnan(forecast := constants.get("predicted_spectral", math.nan)):
                yield f"  {method.name}", f"roughly {forecast:.1f}{chosen}"
