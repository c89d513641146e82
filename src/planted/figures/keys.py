"""What a study can say about a figure: the keys that every kind takes, and those of its style."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PlainValidator, WithJsonSchema

from planted.errors import InputError
from planted.figures import sweeps
from planted.figures.drawing import styling
from planted.models.numbers import exact
from planted.names import suggestion
from planted.study.resolved import Study
from planted.study.schema import OneOrSome, Section, Some, listed

if TYPE_CHECKING:
    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.scene import Scene

WIDTHS = {"single": 3.3, "double": 6.9}  # inches
Overlay = Literal["threshold", "prediction", "forecast", "noise", "contour", "regions"]


def _width(value: object) -> float:
    if isinstance(value, str) and value[:1].isalpha():
        if value not in WIDTHS:
            raise ValueError(f"it must be single, double or a number of inches, not {value}")
        return WIDTHS[value]
    if not 2 <= (inches := float(exact(value, "it"))) <= 20:
        raise ValueError(f"it must be from 2 to 20 inches, not {value}")
    return inches


def _matplotlib(value: object) -> str | dict[str, Any]:
    if not isinstance(value, str | Mapping):
        raise ValueError("it must be the name of a style, a .mplstyle file, or a mapping of settings")
    return value if isinstance(value, str) else dict(value)


def _file_name(value: object) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", str(value)):
        raise ValueError(f"it names files, so use up to 64 small letters, digits, - and _, not {value}")
    return str(value)


_WIDTH = WithJsonSchema({"anyOf": [{"enum": list(WIDTHS)}, {"type": "number", "minimum": 2, "maximum": 20}]})
_MATPLOTLIB = WithJsonSchema({"type": ["string", "object"]})


class Style(Section):
    """How figures look."""

    width: Annotated[float, PlainValidator(_width), _WIDTH] | None = None
    """single (3.3 inches), double (6.9) or inches. The default is single for one panel, else double."""
    matplotlib: OneOrSome[Annotated[str | dict[str, Any], PlainValidator(_matplotlib), _MATPLOTLIB]] = Field(
        default_factory=list
    )
    """A Matplotlib style's name, a .mplstyle file, a mapping of settings, or a list of these."""
    colours: dict[str, str] = Field(default_factory=dict)
    """A colour for each estimator's label."""
    names: dict[str, str] = Field(default_factory=dict)
    """The name to print for each estimator's label."""
    overlays: list[Overlay] = Field(default=["threshold", "prediction"])
    """What is drawn with the measurement."""
    title: bool = True
    """Whether the title and the fixed parameters are printed above the figure."""

    @property
    def layers(self) -> list[Any]:
        """Matplotlib's styles, as a list."""
        return listed(self.matplotlib)

    def under(self, own: Self | None) -> Self:
        """This style, with a figure's own keys on top."""
        if own is None:
            return self
        merged: dict[str, Any] = {"colours": self.colours | own.colours, "names": self.names | own.names}
        merged["matplotlib"] = [*self.layers, *own.layers]
        return self.model_copy(update={key: getattr(own, key) for key in own.model_fields_set} | merged)


class Figure(Section):
    """A kind of figure is a subclass, in a file of `kinds/`, that sets `name` and writes `sheets`.

    Its fields are its keys, and its docstring describes it to editors. Checking a study imports the file,
    so it takes `drawing` and `reading` by their modules, which load on first use.
    """

    name: ClassVar[str]

    kind: str
    estimators: Some[str] | None = None
    """The labels to show. The default is all that the figure applies to."""
    title: str | None = None
    caption: str = ""
    """Your own words on the figure."""
    stem: Annotated[str, PlainValidator(_file_name), WithJsonSchema({"type": "string"})] | None = Field(
        default=None, alias="name"
    )
    """The name of its files, and of its link in the report. The default is its kind."""
    style: Style | None = None

    def check(self, study: Study) -> None:
        """Raise `InputError` unless this figure can be drawn from the study's results."""

    def labels(self, study: Study) -> list[str]:
        """Those of the estimators that it shows."""
        return list(dict.fromkeys(self.estimators or sweeps.labels(study)))

    def sheets(self, scene: Scene) -> Iterator[Sheet]:
        """The figure: several, if its panels would be too many for one."""
        raise NotImplementedError


def check_style(style: Style) -> None:
    """Matplotlib is the judge of its own colours and settings, and is loaded only if some are given."""
    if style.colours or style.matplotlib:
        styling.check(style.colours, style.layers)


def require_among(name: str | None, allowed: Sequence[str], problem: str = "is not swept") -> None:
    if name is not None and name not in allowed:
        raise InputError(f"{name} {problem}; {suggestion(name, allowed)}" if allowed else f"{name} {problem}")


def require_fixed_trials(kind: str, study: Study) -> None:
    if not study.trials.fixed:
        raise InputError(f"{kind} needs a fixed number of trials, such as trials: {study.trials.max}")


def require_fixed_cells(kind: str, study: Study) -> None:
    if not sweeps.fixed_cells(study):
        raise InputError(f"{kind} needs a sweep, and a search chooses its own cells; draw it as a boundary")


def with_measure(show: str, labels: Sequence[str], study: Study) -> list[str]:
    """Those of the labels that have a column, which may need a labelling."""
    metrics = [metric.label for metric in study.metrics]
    require_among(show, ["success_rate", "mean_errors", *metrics], "is not among the study's metrics")
    verdicts = sweeps.verdicts(study)
    if not (found := [label for label in labels if show == "success_rate" or label not in verdicts]):
        raise InputError(f"{show} is measured on labellings, and the verdict of {labels[0]} has no labelling")
    return found
