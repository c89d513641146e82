"""A study as plain data, for provenance.json, with every number as exact text."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from planted.models.catalogue import MODELS
from planted.models.users import UsersFamily
from planted.study.formulas import number_or_formula
from planted.study.grids import Family, Find, Grid
from planted.study.resolved import Cell, EstimatorSpec, MetricSpec, Search, Stopping, Study
from planted.usercode.finding import UserFunction

_AS_THEY_ARE = ("name", "title", "seed", "caption", "style", "text")


def to_json(study: Study) -> dict[str, Any]:
    """`from_json` gives an equal study, but for functions that were passed from Python."""
    return {name: getattr(study, name) for name in _AS_THEY_ARE} | {
        "model": _family(study.family),
        "cells": [
            [_text(cell.model.parameters), _text(cell.given), cell.allowed_errors, cell.grid]
            for cell in study.cells
        ],
        "estimators": [
            {"name": spec.name, "label": spec.label, "options": dict(spec.options), "use": _use(spec.use)}
            for spec in study.estimators
        ],
        "metrics": [
            {"name": spec.name, "label": spec.label, "use": _use(spec.use)} for spec in study.metrics
        ],
        "trials": asdict(study.trials),
        "success": str(study.success),
        "swept": list(study.swept),
        "figures": list(study.figures),
        "grids": [
            {"axes": _text(grid.axes), "fixed": _text(grid.fixed), "variables": grid.variables}
            | {"solve": grid.solve, "side": grid.side, "search": grid.search and _text(vars(grid.search))}
            for grid in study.grids
        ],
        "searches": [_text(vars(search)) for search in study.searches],
    }


def from_json(data: Mapping[str, Any]) -> Study:
    model = data["model"]
    family: Family = (
        MODELS[model]
        if isinstance(model, str)
        else UsersFamily(_function(model["use"]), model["k"], model["planted"], _function(model["signal"]))
    )
    return Study(
        **{name: data[name] for name in _AS_THEY_ARE},
        family=family,
        cells=tuple(
            Cell(family(**_exact(parameters)), _exact(given), allowed, grid)
            for parameters, given, allowed, grid in data["cells"]
        ),
        estimators=tuple(
            EstimatorSpec(
                each["name"], each["label"], tuple(sorted(each["options"].items())), _function(each["use"])
            )
            for each in data["estimators"]
        ),
        metrics=tuple(
            MetricSpec(each["name"], each["label"], _function(each["use"])) for each in data["metrics"]
        ),
        trials=Stopping(**data["trials"]),
        success=_exact(data["success"]),
        swept=tuple(data["swept"]),
        figures=tuple(data["figures"]),
        grids=tuple(_grid(family, each) for each in data["grids"]),
        searches=tuple(Search(**_exact(each)) for each in data["searches"]),
    )


def _family(family: Family) -> Any:
    if not isinstance(family, UsersFamily):
        return family.name
    return {"use": _use(family.use), "k": family.k, "planted": family.planted, "signal": _use(family.signal)}


def _grid(family: Family, data: Mapping[str, Any]) -> Grid:
    search = data["search"] and Find(
        **_exact(data["search"] | {"name": 0}) | {"name": data["search"]["name"]}
    )
    solve = data["solve"] and tuple(data["solve"])
    axes, fixed = _exact(data["axes"]), _exact(data["fixed"])
    return Grid(family, axes, fixed, tuple(data["variables"]), solve, data["side"], search)


def _use(use: UserFunction | None) -> Any:
    return use and {"name": use.name, "path": use.path and str(use.path), "depends": [*map(str, use.depends)]}


def _function(data: Any) -> Any:
    return data and UserFunction(
        data["name"], data["path"] and Path(data["path"]), (*map(Path, data["depends"]),)
    )


def _text(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _text(each) for name, each in value.items()}
    return (
        [*map(_text, value)] if isinstance(value, tuple) else value if isinstance(value, int) else str(value)
    )


def _exact(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _exact(each) for name, each in value.items()}
    if isinstance(value, list):
        return tuple(map(_exact, value))
    return value if isinstance(value, int) else number_or_formula(value)
