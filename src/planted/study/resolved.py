"""A study after it has been read and checked: what every later stage works from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from planted.models import BlockModel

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

    @property
    def key(self) -> str:
        """What names its stream and its stored rows: never the label."""
        return f"{self.name}({','.join(f'{name}={value!r}' for name, value in self.options)})"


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
    cells: tuple[BlockModel, ...]  # distinct, in an order that the file's layout does not affect
    estimators: tuple[EstimatorSpec, ...]
    trials: Budget
    seed: int = 0
    swept: tuple[
        str, ...
    ] = ()  # the typed parameters that vary; "signal" stands in place of what it solves for
    caption: str = ""  # the author's own words on the study
    figures: tuple[Mapping[str, Any], ...] = field(default=())  # empty: they follow from the sweeps
