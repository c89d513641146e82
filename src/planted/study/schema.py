"""The shape of a study file. One definition validates it and gives editors its JSON Schema."""

import json
import math
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    PlainValidator,
    Tag,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic.json_schema import GenerateJsonSchema

from planted.errors import InputError
from planted.estimators.catalogue import ESTIMATORS
from planted.models.catalogue import MODELS
from planted.models.numbers import exact, nine_digits
from planted.names import suggestion
from planted.study import limits
from planted.study.document import NUMERAL

T = TypeVar("T")
S = TypeVar("S", bound=BaseModel)


def _number(value: object) -> Fraction:
    if isinstance(value, str) and re.fullmatch(r"([\d./]+, +)+[\d./]+", value):
        raise ValueError(f"write a list in brackets: [{value}]")
    return exact(value, "it")


def _ungrouped(value: T) -> T:
    """In much of the world 10.000 is ten thousand, so it is not read as a count of ten."""
    if grouped := re.search(r"\b[1-9]\d{0,2}\.000\b", str(value)):
        raise ValueError(
            f"{grouped[0]} is ambiguous; write {grouped[0][:-4]} or {grouped[0].replace('.', '')}"
        )
    return value


def _whole(low: int, high: int) -> Callable[[object], int]:
    def check(value: object) -> int:
        number = _number(_ungrouped(value))
        if number.denominator != 1 or not low <= number <= high:
            raise ValueError(f"it must be a whole number from {low} to {high:,}, not {value}")
        return int(number)

    return check


def _model(value: object) -> str:
    if str(value).lower() not in MODELS:
        raise ValueError(f"there is no model {value}; {suggestion(value, MODELS)}")
    return str(value).lower()


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _shape(value: object) -> str:
    """Which branch of a union a value is meant for, so that a mistake gets that branch's message alone."""
    if isinstance(value, Mapping):
        return "<mapping>"
    return "<list>" if isinstance(value, list | tuple) else "<one>"


def _rho_shape(value: object) -> str:
    first = value[0] if isinstance(value, list) and value else value
    if isinstance(first, Mapping) and not {"from", "to", "steps"} & first.keys():
        return "<shares>" if first is value else "<list of shares>"
    return "<numbers>"


def _matrix_shape(value: Any) -> str:
    depth = 0
    while isinstance(value, list) and value:
        depth, value = depth + 1, value[0]
    return "<list>" if depth > 2 else "<one>"


def _one_or_list(value: object) -> str:
    return "<list>" if isinstance(value, list | tuple) else "<one>"


def _one_or_mapping(value: object) -> str:
    return "<mapping>" if isinstance(value, Mapping) else "<one>"


_NUMBER_SCHEMA = WithJsonSchema({"type": ["number", "string"], "pattern": f"^{NUMERAL.pattern}$"})
Number = Annotated[Fraction, PlainValidator(_number), _NUMBER_SCHEMA]
Steps = Annotated[int, PlainValidator(_whole(1, limits.MAX_CELLS)), _NUMBER_SCHEMA]
Count = Annotated[int, PlainValidator(_whole(1, limits.MAX_TRIALS)), _NUMBER_SCHEMA]
Seed = Annotated[int, PlainValidator(_whole(0, limits.MAX_SEED)), _NUMBER_SCHEMA]
Model = Annotated[str, PlainValidator(_model), WithJsonSchema({"enum": list(MODELS)})]
Some = Annotated[list[T], Field(min_length=1)]
OneOrSome = Annotated[
    Annotated[T, Tag("<one>")] | Annotated[Some[T], Tag("<list>")], Discriminator(_one_or_list)
]


class Section(BaseModel):
    """A mapping in which an unknown key is an error that names the nearest known one."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        if not isinstance(data, Mapping):
            raise ValueError(f"expected lines of `key: value`, with keys among {', '.join(known)}")
        for key, value in data.items():
            if ":" in str(key):
                raise ValueError(f"put a space after the colon in {key}")
            if key in ESTIMATORS and cls is Entry and not data.keys() & {"name", "use"}:
                raise ValueError(f"write {key} alone, or with options as {{name: {key}, option: value}}")
            if key not in known and cls.model_config["extra"] == "forbid":
                raise ValueError(f"unknown key {key}; {_misplaced(key, cls) or suggestion(key, known)}")
            if value is None:
                raise ValueError(f"{key} has no value")
        return data


class Range(Section):
    """Evenly spaced values, both ends included."""

    start: Number = Field(alias="from")
    to: Number
    steps: Steps
    """How many values there are."""
    scale: Annotated[Literal["linear", "log"], BeforeValidator(_lower)] = "linear"
    """`log` spaces the values geometrically."""

    @model_validator(mode="after")
    def _spans(self) -> Self:
        if self.steps == 1 and self.start != self.to:
            raise ValueError("steps counts both ends, so it must be at least 2")
        if self.scale == "log" and min(self.start, self.to) <= 0:
            raise ValueError("both ends of a log range must be above 0")
        return self

    def values(self) -> list[Fraction]:
        low, high = sorted((self.start, self.to))
        places = [Fraction(i, self.steps - 1) for i in range(1, self.steps - 1)]
        if self.scale == "log":
            return [low, *(nine_digits(low * math.pow(high / low, place)) for place in places), high]
        return [low, *(low + (high - low) * place for place in places), high]


Sweep = Annotated[
    Annotated[T, Tag("<one>")] | Annotated[Some[T], Tag("<list>")] | Annotated[Range, Tag("<mapping>")],
    Discriminator(_shape),
]


class Shares(Section):
    """The communities' expected shares of the vertices, which add up to 1."""

    shares: list[Number]


Rho = Annotated[
    Annotated[Sweep[Number], Tag("<numbers>")]
    | Annotated[Shares, Tag("<shares>")]
    | Annotated[list[Shares], Tag("<list of shares>")],
    Discriminator(_rho_shape),
]
Matrix = Some[Some[Number]]
Matrices = Annotated[
    Annotated[Matrix, Tag("<one>")] | Annotated[Some[Matrix], Tag("<list>")], Discriminator(_matrix_shape)
]


class Solve(Section):
    """What to solve for where `signal` is given."""

    unknown: OneOrSome[str] = Field(alias="for")
    """A parameter, or [p1, p2] or [a1, a2] for both at one value."""
    side: Annotated[Literal["above", "below"], BeforeValidator(_lower)] = "above"
    """Which solution to take: above or below the parameter that it is compared with."""


class Grid(Section):
    """Each parameter is a number, a list or a range. The cells are their product."""

    n: Annotated[Sweep[Number], BeforeValidator(_ungrouped)] | None = None
    """The number of vertices."""
    rho: Rho | None = None
    """The share of community 0, or {shares: [...]} for three communities or more."""
    t: Sweep[Number] | None = None
    """cpds, csbm: a pair is revealed with probability t·log n/n."""
    a: Sweep[Number] | None = None
    """pds: the edge probability inside the planted set is a·log n/n."""
    a1: Sweep[Number] | None = None
    """sbm: the edge probability inside community 0 is a1·log n/n."""
    a2: Sweep[Number] | None = None
    """sbm: the edge probability inside community 1 is a2·log n/n."""
    b: Sweep[Number] | None = None
    """pds, sbm: every other edge probability is b·log n/n."""
    p: Sweep[Number] | None = None
    """cpds: the edge probability inside the planted set."""
    p1: Sweep[Number] | None = None
    """csbm: the edge probability inside community 0."""
    p2: Sweep[Number] | None = None
    """csbm: the edge probability inside community 1."""
    q: Sweep[Number] | None = None
    """cpds, csbm: every other edge probability."""
    P: Matrices | None = None
    """csbm: the symmetric matrix of edge probabilities, or a list of them."""
    Q: Matrices | None = None
    """sbm: the edge probabilities are Q·log n/n. A symmetric matrix, or a list of them."""
    signal: Sweep[Number] | None = None
    """Stands in place of one parameter, which is solved for. The threshold is at 1."""
    solve: Solve | None = None


def _scalar(value: object) -> object:
    if not isinstance(value, str | bool):
        _number(value)
    return value


def _use(value: object) -> object:
    if not isinstance(value, str) and not callable(value):
        raise ValueError(f"it must be written file.py:function, not {value}")
    return value


Scalar = Annotated[Any, PlainValidator(_scalar), WithJsonSchema({"type": ["number", "string", "boolean"]})]
_NAME_SCHEMA = WithJsonSchema({"enum": list(ESTIMATORS)})


class Entry(Section):
    """An estimator. Every other key is one of its options, and a list or a range of values sweeps it."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Sweep[Scalar]] = Field(init=False)

    name: Annotated[str, _NAME_SCHEMA] | None = None
    """One of ours."""
    use: (
        Annotated[str | Callable[..., Any], PlainValidator(_use), WithJsonSchema({"type": "string"})] | None
    ) = None
    """Your own, as file.py:function. The path is relative to the study file."""
    depends: OneOrSome[str] | None = None
    """Other files whose contents your function's results depend on."""
    label: str | None = None
    """Its name in tables and figures."""


class Adaptive(Section):
    """Run each estimator in each cell until its 95% interval is narrow enough."""

    half_width: Number
    """Half the width of the interval at which to stop."""
    max: Count
    """The most trials to run."""

    @model_validator(mode="after")
    def _attainable(self) -> Self:
        if not 0 < self.half_width < 0.5:
            raise ValueError(f"half_width must lie between 0 and 0.5, not {float(self.half_width):g}")
        return self


Estimator = Annotated[
    Annotated[str, _NAME_SCHEMA, Tag("<one>")] | Annotated[Entry, Tag("<mapping>")],
    Discriminator(_one_or_mapping),
]
Trials = Annotated[
    Annotated[Count, Tag("<one>")] | Annotated[Adaptive, Tag("<mapping>")], Discriminator(_one_or_mapping)
]


class Figure(Section):
    """One figure, with a panel or a copy for each value of the sweeps that are not on its axes."""

    kind: Literal["diagram", "curves", "errors", "time", "difference", "scaling", "uncensored"]
    x: str | None = None
    """A swept parameter or option, or signal. The default follows from the sweeps."""
    y: str | None = None
    """The second axis of a diagram."""
    estimators: Some[str] | None = None
    """The labels to show. The default is all of them; a difference takes two, and draws A − B."""
    lines: Literal["n", "estimator"] | None = None
    """Where n is swept, what the lines of one panel differ in. The default is n."""
    title: str | None = None
    caption: str | None = None


class StudyFile(Section):
    """A study of exact recovery: models, the estimators to run on them, and how many trials."""

    title: str | None = None
    """The heading of its figures. The default is the file's name."""
    caption: str = ""
    """Your own words on the study, for the report."""
    model: Model
    parameters: OneOrSome[Grid]
    """One grid, or a list of grids whose cells are joined."""
    solve: Solve | None = None
    estimators: OneOrSome[Estimator]
    trials: Trials
    """A fixed number, or {half_width, max}."""
    seed: Seed = 0
    figures: Some[Figure] | None = None
    """The figures to draw, in place of those that follow from the sweeps."""


class Estimators(Section):
    """The argument of the Python functions that is written as in a study."""

    estimators: OneOrSome[Estimator]


class Run(Section):
    """The other arguments of `simulate`."""

    trials: Trials
    seed: Seed
    jobs: Annotated[int, PlainValidator(_whole(1, 4096))]


def _misplaced(key: str, section: type[Section]) -> str | None:
    if section is StudyFile and key in Grid.model_fields:
        return "indent it under parameters"
    if section is Grid and key in StudyFile.model_fields:
        return "it belongs at the top level, unindented"
    return None


_PLAIN_WORDS = {
    "missing": "this key is required",
    "too_short": "the list is empty",
    "list_type": "expected a list, such as [1, 2]",
    "string_type": "expected text; put it in quotes",
}


def validate(shape: type[S], data: object) -> S:
    """`data` in the given shape, or an `InputError` with the first mistake's key and cause."""
    try:
        return shape.model_validate(data)
    except ValidationError as errors:
        error = errors.errors()[0]
    cause = _PLAIN_WORDS.get(error["type"], error["msg"].removeprefix("Value error, "))
    key = "".join(
        f"[{part + 1}]" if isinstance(part, int) else f".{part}"
        for part in error["loc"]
        if not str(part).startswith("<")
    )
    cause = cause.replace("Input should", "it must")
    raise InputError(f"{key.removeprefix('.')}: {cause.removeprefix('it ')}" if key else cause)


def json_schema() -> str:
    return json.dumps(StudyFile.model_json_schema(schema_generator=_ForEditors), indent=1, ensure_ascii=False)


class _ForEditors(GenerateJsonSchema):
    """A key may be left out, but never left empty; and a title that repeats its key says nothing."""

    def generate(self, schema: Any, mode: Any = "validation") -> dict[str, Any]:
        return {"$schema": self.schema_dialect, **super().generate(schema, mode)}

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return {key: value for key, value in super().default_schema(schema).items() if value is not None}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def listed(value: T | list[T]) -> list[T]:
    return value if isinstance(value, list) else [value]
