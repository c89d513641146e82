"""What `planted threshold` prints: all that the theory says of one model."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

from planted import theory
from planted.errors import InputError
from planted.models import BlockModel
from planted.models.checks import MAX_N
from planted.study.catalogue import CATALOGUE
from planted.study.cells import resolve_cells
from planted.study.document import parse
from planted.study.schema import Point, validate
from planted.study.solving import COMPARED_WITH, solver
from planted.theory.spectral import plans


def one_model(name: str, typed: Mapping[str, str], solve: str | None, side: str) -> BlockModel:
    """The model that NAME=VALUE words describe, read as a study's grid is."""
    grid = {key: parse(text) if text.startswith(("[", "{")) else text for key, text in typed.items()}
    grid.setdefault("n", MAX_N)  # no threshold depends on it
    if isinstance(grid.get("rho"), list):
        grid["rho"] = {"shares": grid["rho"]}
    if solve:
        grid["solve"] = {"for": solve.split(","), "side": side}
    elif side == "below":
        raise InputError("--side goes with --solve NAME")
    point = validate(Point, {"model": name, "parameters": grid})
    try:
        model, *others = resolve_cells(point.model, [point.parameters]).models
    except InputError as error:
        raise InputError(re.sub(r"solve: {for: \[?(.*?)]?, side: above}", _as_options, str(error))) from None
    if others:
        raise InputError("give one value for each parameter; a study can sweep them")
    return model


def _as_options(solve: re.Match[str]) -> str:
    return f"--solve {solve[1].replace(' ', '')} --side above"


def describe(model: BlockModel, finite: bool) -> str:
    excess = round(model.signal - 1, 7)
    verdict = "at the threshold"
    if excess:
        verdict = "above 1: exact recovery is " if excess > 0 else "below 1: exact recovery is im"
        verdict += "possible as n grows"
    rows = [
        ("model", repr(model) if finite else repr(model).replace(f"n={model.n}, ", "")),
        ("signal", f"{model.signal:.6g} ({verdict})"),
        *_thresholds(model),
    ]
    if finite:
        rows += [("predicted success", f"{theory.predicted_success(model):.3f} for the genie at this n")]
        rows += _spectral(model)
    return "\n".join(f"{name:<19}{text}" for name, text in rows)


def _thresholds(model: BlockModel) -> list[tuple[str, str]]:
    rows = []
    if model.censored:
        rows.append(("t_c", _t(theory.critical_t(model), "where the signal is 1")))
    if model.name == "csbm" and model.k == 2:
        rows.append(("t_one", _t(theory.one_matrix_threshold(model), "the threshold of one matrix")))
    for unknown in COMPARED_WITH[model.name] if model.k == 2 else ():
        if len(unknown) == 1 and unknown != ("t",) and (found := _crossings(model, unknown[0])):
            rows.append((f"signal 1 at {unknown[0]}", found))
    return rows


def _t(value: float, meaning: str) -> str:
    return f"{value:.7g} ({meaning})" if math.isfinite(value) else "none: two communities are alike"


def _crossings(model: BlockModel, unknown: str) -> str:
    """The values of one parameter at which the signal is 1, with the others as they are."""
    known = {key: value for key, value in model.parameters.items() if key != unknown}
    found = []
    for side in ("below", "above"):
        with suppress(InputError):  # the signal does not reach 1 on this side
            value = solver(model.name, known, (unknown,), side)(Fraction(1)).exact(unknown)
            found.append(f"{float(value):.6g}")
    return " and ".join(found)


def _spectral(model: BlockModel) -> list[tuple[str, str]]:
    rows = []
    for name in ("spectral-one", "spectral-two", "tuned-one", "tuned-two"):
        listing = CATALOGUE[name]
        if model.k == 2 and model.name in listing.models:
            constants = getattr(plans, listing.function)(model).constants
            ys = [f"{y}={constants[y]:.4g}" for y in listing.options if y in constants and model.censored]
            chosen = f", with {' and '.join(ys)}" if ys else ""
            rows.append((f"  {name}", f"roughly {constants['predicted_spectral']:.1f}{chosen}"))
    return rows
