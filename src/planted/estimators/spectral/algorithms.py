"""Algorithms 2 and 3, Spectral-One and Spectral-Two: the one procedure, each with its own constants."""

from collections.abc import Callable
from typing import Any, ClassVar

from planted.errors import InputError
from planted.estimators.cost import Cost
from planted.estimators.spectral.procedure import Spectral
from planted.graphs.eigenvectors import MAX_ITERATIONS
from planted.models import checks
from planted.models.base import Model
from planted.models.block import BlockModel
from planted.models.numbers import exact
from planted.theory.spectral import plans
from planted.theory.spectral.constants import Plan


def _encoding(value: object, name: str) -> float:
    if not 0 <= (y := exact(value, name)) <= 10**6:
        raise InputError(f"{name} must lie between 0 and 1e6, not {float(y):g}")
    return float(y)


def iterations(value: object, name: str) -> int:
    return checks.whole(value, name, 1, 100_000)


class _Planned(Spectral):
    plan: ClassVar[Callable[..., Plan]]

    def __init__(self, model: BlockModel, max_iterations: int = MAX_ITERATIONS, **encodings: float) -> None:
        super().__init__(model, type(self).plan(model, **encodings), max_iterations)

    @classmethod
    def skips(cls, **options: Any) -> str | None:
        same = "y1" in options and options["y1"] == options.get("y2")
        return "needs two different matrices, but y1 equals y2" if same else None


class SpectralOne(_Planned):
    name, plan = "spectral-one", plans.spectral_one
    options = {"y": _encoding, "max_iterations": iterations}
    cost = Cost(cell=1.5e-3, trial=3.5e-5, vertex=8e-8, pair=5e-9, bulk=2e-10)

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        cls.require_parameters(model)
        cls.require_two(model)
        if "y" in options and not model.censored:
            raise InputError(
                f"{cls.name} has no option y on {model.name}: y weighs absent against censored pairs"
            )


class SpectralTwo(_Planned):
    name, plan = "spectral-two", plans.spectral_two
    options = {"y1": _encoding, "y2": _encoding, "max_iterations": iterations}
    cost = Cost(cell=5e-3, trial=1e-4, vertex=1.5e-7, pair=1.2e-8, bulk=1e-10)

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        cls.require_parameters(model)
        cls.require(model.censored, "cpds and csbm", model)


class _Tuned(_Planned):
    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        cls.require_parameters(model)
        cls.require(model.censored and not model.planted, "csbm", model)
        cls.require_two(model)


class TunedOne(_Tuned):
    name, plan, options = "tuned-one", plans.tuned_one, SpectralOne.options
    cost = Cost(cell=2e-3, trial=2e-5, vertex=4e-8, pair=1.8e-9)


class TunedTwo(_Tuned):
    name, plan, options = "tuned-two", plans.tuned_two, SpectralTwo.options
    cost = Cost(cell=3e-3, trial=4e-5, vertex=6e-8, pair=3e-9)
