"""Checking that each figure that a study asks for can be drawn from its sweeps."""

from collections import defaultdict

from planted.errors import InputError
from planted.names import suggestion
from planted.study.resolved import Study
from planted.study.schema import Figure


def check_figure(figure: Figure, study: Study) -> None:
    labels = list(dict.fromkeys(spec.label for spec in study.estimators))
    for label in figure.estimators or ():
        if label not in labels:
            raise InputError(f"no estimator is labelled {label}; {suggestion(label, labels)}")
    _check_axes(figure, [*study.swept, *_swept_options(study, figure.estimators or labels)])
    kind = figure.kind
    if figure.lines and kind not in ("curves", "errors"):
        raise InputError(f"lines is for curves and errors, not for {kind}")
    shown = {spec.name for spec in study.estimators if spec.label in (figure.estimators or labels)}
    if kind == "errors" and shown == {"mle"}:
        raise InputError("errors counts misclassified vertices, and the verdict of mle has no labelling")
    if kind in ("difference", "scaling") and study.trials.half_width is not None:
        raise InputError(f"{kind} needs a fixed number of trials, such as trials: {study.trials.max}")
    if kind == "difference" and not len(set(figure.estimators or ())) == len(figure.estimators or ()) == 2:
        raise InputError("difference needs two estimators: estimators: [A, B] draws A − B")
    if kind == "scaling" and not {"n", "signal"} <= set(study.swept):
        raise InputError("scaling needs sweeps of both n and signal")
    if kind == "uncensored" and not _approaches_uncensored(study):
        raise InputError("uncensored needs cpds cells that differ in t and share n, rho, t·p and t·q")


def _swept_options(study: Study, labels: list[str]) -> list[str]:
    values = defaultdict(set)
    for spec in study.estimators:
        for option, value in spec.options if spec.label in labels else ():
            values[spec.label, option].add(value)
    return sorted({option for (_, option), taken in values.items() if len(taken) > 1})


def _check_axes(figure: Figure, swept: list[str]) -> None:
    kind, x, y = figure.kind, figure.x, figure.y
    if kind in ("scaling", "uncensored") and (x or y):
        raise InputError(f"{kind} has fixed axes, so it takes neither x nor y")
    if kind != "diagram" and y:
        raise InputError(f"y is for a diagram, not for {kind}")
    if kind == "diagram" and len(swept) < 2:
        raise InputError("a diagram needs two swept parameters or options")
    if kind == "diagram" and (x or y) and (not (x and y) or x == y):
        raise InputError("give a diagram both x and y, different from each other, or neither")
    allowed = swept if kind == "diagram" else [*swept, "signal"]
    for axis in (x, y):
        if axis and axis not in allowed:
            raise InputError(f"{axis} is not swept; {suggestion(axis, allowed)}")


def _approaches_uncensored(study: Study) -> bool:
    if study.model != "cpds" or "t" not in study.swept:
        return False
    cells = (map(cell.exact, ("n", "rho", "t", "p", "q")) for cell in study.cells)
    return len({(n, rho, t * p, t * q) for n, rho, t, p, q in cells}) == 1
