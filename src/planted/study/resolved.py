"""A study after it has been read and checked: what every later stage works from."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from planted.models.base import Model
from planted.models.catalogue import MODELS
from planted.models.numbers import Parameter

Option = bool | int | float | str


@dataclass(frozen=True)
class UserFunction:
    """The user's own estimator, with absolute paths."""

    path: Path
    function: str
    depends: tuple[Path, ...] = ()


@dataclass(frozen=True)
class EstimatorSpec:
    """One estimator with one value for each option. A sweep gives several that share a label."""

    name: str  # a name in the catalogue, or "file.py:function"
    label: str
    options: tuple[tuple[str, Option], ...] = ()  # sorted by name
    use: UserFunction | None = None
    function: Callable[..., Any] | None = None  # passed from Python, so never stored

    @property
    def key(self) -> str:
        """What names its stream and its stored rows: never the label."""
        return f"{self.name}({','.join(f'{name}={value!r}' for name, value in self.options)})"

    def to_json(self) -> dict[str, Any]:
        use = self.use and {
            "path": str(self.use.path),
            "function": self.use.function,
            "depends": list(map(str, self.use.depends)),
        }
        return {"name": self.name, "label": self.label, "options": dict(self.options), "use": use}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        use = data["use"]
        function = use and UserFunction(Path(use["path"]), use["function"], tuple(map(Path, use["depends"])))
        return cls(data["name"], data["label"], tuple(sorted(data["options"].items())), function)


@dataclass(frozen=True)
class Budget:
    """Exactly `max` trials or, with a `half_width`, as many as the 95% interval needs, up to `max`."""

    max: int
    half_width: float | None = None


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    model: str
    cells: tuple[Model, ...]  # distinct, in an order that the file's layout does not affect
    estimators: tuple[EstimatorSpec, ...]
    trials: Budget
    seed: int = 0
    #: The typed parameters that vary; "signal" stands in place of what it solves for.
    swept: tuple[str, ...] = ()
    caption: str = ""  # the author's own words on the study
    figures: tuple[Mapping[str, Any], ...] = ()  # empty: they follow from the sweeps
    #: Where signal is swept, each cell's as it was asked for. Its own differs from the ninth digit on.
    signals: tuple[float, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Plain data, with the parameters as exact text, from which `from_json` gives an equal study."""
        return vars(self) | {
            "cells": [{name: _text(x) for name, x in cell.parameters.items()} for cell in self.cells],
            "estimators": [spec.to_json() for spec in self.estimators],
            "trials": asdict(self.trials),
            "swept": list(self.swept),
            "figures": [dict(figure) for figure in self.figures],
            "signals": list(self.signals),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        rebuilt = {
            "cells": tuple(MODELS[data["model"]](**cell) for cell in data["cells"]),
            "estimators": tuple(map(EstimatorSpec.from_json, data["estimators"])),
            "trials": Budget(**data["trials"]),
        } | {name: tuple(data[name]) for name in ("swept", "figures", "signals")}
        return cls(**{**data, **rebuilt})


def _text(value: Parameter) -> Any:
    return [_text(each) for each in value] if isinstance(value, tuple) else str(value)
