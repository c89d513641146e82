"""Algorithms 2 and 3, Spectral-One and Spectral-Two: the one procedure, each with its own constants."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

from planted.errors import InputError
from planted.estimators.cost import Cost
from planted.estimators.spectral.procedure import Spectral
from planted.graphs.eigenvectors import MAX_ITERATIONS
from planted.models import checks
from planted.models.base import Model
from planted.models.block import BlockModel
from planted.models.numbers import exact
from planted.models.pairwise import PairwiseModel
from planted.theory.spectral import plans, weighted
from planted.theory.spectral.constants import Plan

FORECAST = "radius", "exponent", "predicted_spectral"


def _encoding(value: object, name: str) -> float:
    if not 0 <= (y := exact(value, name)) <= 10**6:
        raise InputError(f"{name} must lie between 0 and 1e6, not {float(y):g}")
    return float(y)


def iterations(value: object, name: str) -> int:
    return checks.whole(value, name, 1, 100_000)


def _censoring(value: object, name: str) -> str:
    if value not in ("known", "ignored"):
        raise InputError(f"{name} must be known or ignored, not {value}")
    return str(value)


class _Planned(Spectral):
    """With `censoring="ignored"` it takes the constants of a model that is censored at random."""

    plan: ClassVar[Callable[..., Plan]]

    def __init__(
        self,
        model: PairwiseModel,
        max_iterations: int = MAX_ITERATIONS,
        censoring: str = "known",
        **ys: float,
    ) -> None:
        believed = model.at_random() if censoring == "ignored" and isinstance(model, BlockModel) else model
        super().__init__(believed, type(self).plan(believed, **ys), max_iterations)
        if believed is not model:  # its forecast is for graphs that it will not see
            self.constants = {name: x for name, x in self.constants.items() if name not in FORECAST}

    @classmethod
    def skips(cls, **options: Any) -> str | None:
        same = "y1" in options and options["y1"] == options.get("y2")
        return "needs two different matrices, but y1 equals y2" if same else None


class SpectralOne(_Planned):
    name = "spectral-one"
    options = {"y": _encoding, "max_iterations": iterations, "censoring": _censoring}
    cost = Cost(cell=1.5e-3, trial=3.5e-5, vertex=8e-8, pair=2.5e-9, bulk=2e-10)

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        super().check(model)
        if model.censored and model.k > 2:
            raise InputError(
                f"{cls.name} separates two censored communities only, not {model.k}; use spectral-two"
            )
        if not model.censored and (given := sorted(options.keys() & {"y", "censoring"})):
            raise InputError(
                f"{cls.name} has no option {given[0]} on {model.name}, where no pair is censored"
            )

    @staticmethod
    def plan(model: PairwiseModel, **ys: float) -> Plan:
        if isinstance(model, BlockModel):
            return plans.spectral_one(model, **ys)
        return weighted.plan(model.n, model.K, model.pair_laws.signal_to_noise**0.5)


class SpectralTwo(_Planned):
    name, plan = "spectral-two", plans.spectral_two
    options = {"y1": _encoding, "y2": _encoding, "max_iterations": iterations, "censoring": _censoring}
    cost = Cost(cell=5e-3, trial=1e-4, vertex=1.5e-7, pair=1.2e-8, bulk=1e-10)

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        super().check(model)
        cls.require(model.censored, "cpds and csbm", model)


class _Tuned(_Planned):
    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        super().check(model)
        cls.require(model.censored and not model.planted, "csbm", model)
        cls.require_two(model)


class TunedOne(_Tuned):
    name, plan, options = "tuned-one", plans.tuned_one, SpectralOne.options
    cost = Cost(cell=2e-3, trial=2e-5, vertex=4e-8, pair=1.8e-9)


class TunedTwo(_Tuned):
    name, plan, options = "tuned-two", plans.tuned_two, SpectralTwo.options
    cost = Cost(cell=3e-3, trial=4e-5, vertex=6e-8, pair=3e-9)


def strongest(model: PairwiseModel) -> Spectral:
    """The best of these that applies to the model."""
    for kind in (TunedTwo, SpectralOne):
        with suppress(InputError):
            kind.check(model)
            return kind(model)
    return SpectralTwo(model)
