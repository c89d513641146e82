"""The shape of a study file. One definition validates it and gives editors its JSON Schema."""

import json
import math
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, reduce
from operator import or_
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
    create_model,
    model_validator,
)
from pydantic.json_schema import GenerateJsonSchema

from planted.errors import InputError
from planted.estimators.catalogue import ESTIMATORS
from planted.metrics.catalogue import METRICS
from planted.models import checks
from planted.models.base import Model
from planted.models.catalogue import MODELS
from planted.models.declared import Declared
from planted.models.numbers import exact, nine_digits
from planted.names import suggestion
from planted.study import limits
from planted.study.document import NUMERAL
from planted.study.formulas import Formula, number_or_formula
from planted.study.grids import WHOLE


def _unbracketed[T](value: T) -> T:
    if isinstance(value, str) and re.fullmatch(r"([\d./]+, +)+[\d./]+", value):
        raise ValueError(f"write a list in brackets: [{value}]")
    return value


def _number(value: object) -> Fraction:
    return exact(_unbracketed(value), "it")


def _ungrouped[T](value: T) -> T:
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
        own = ".py" in str(value) or callable(value)
        hint = f"for your own, write {{use: {value}, k: 2}}" if own else suggestion(value, MODELS)
        raise ValueError(f"there is no model {value}; {hint}")
    return str(value).lower()


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _shape(value: object) -> str:
    """Which branch of a union a value is meant for, so that a mistake gets that branch's message alone."""
    if isinstance(value, Mapping):
        return "<mapping>"
    return "<list>" if isinstance(value, list | tuple) else "<one>"


def _axis_shape(value: object) -> str:
    return "<search>" if isinstance(value, Mapping) and value.keys() & {"find", "within"} else _shape(value)


def _rho_shape(value: object) -> str:
    first = value[0] if isinstance(value, list) and value else value
    if isinstance(first, Mapping) and not {"from", "to", "steps", "find"} & first.keys():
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
Value = Annotated[
    Fraction | Formula,
    PlainValidator(lambda value: number_or_formula(_unbracketed(value))),
    WithJsonSchema({"type": ["number", "string"], "not": {"type": "string", "pattern": r"^[\d.]+,"}}),
]
Steps = Annotated[int, PlainValidator(_whole(1, limits.MAX_CELLS)), _NUMBER_SCHEMA]
Count = Annotated[int, PlainValidator(_whole(1, limits.MAX_TRIALS)), _NUMBER_SCHEMA]
Seed = Annotated[int, PlainValidator(_whole(0, limits.MAX_SEED)), _NUMBER_SCHEMA]
ModelName = Annotated[str, PlainValidator(_model), WithJsonSchema({"enum": list(MODELS)})]
T = TypeVar("T")  # pydantic would give a `type` statement its own entry in the schema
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
        known.sort(key=("signal", "solve").__contains__)  # they come after a model's own
        if not isinstance(data, Mapping):
            raise ValueError(f"expected lines of `key: value`, with keys among {', '.join(known)}")
        for key, value in data.items():
            if ":" in str(key):
                raise ValueError(f"put a space after the colon in {key}")
            if str(key).count(")") > str(key).count("("):
                raise ValueError(f"a comma split the formula that ends in {key}; put it in quotes")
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


class Find(Section):
    """Search for the value at which each estimator's success rate crosses a level."""

    find: Number
    """The level, such as 1/2."""
    start: Value = Field(alias="from")
    to: Value
    within: Value
    """Half the width of the 95% interval at which to stop."""

    @model_validator(mode="after")
    def _attainable(self) -> Self:
        if not 0 < self.find < 1:
            raise ValueError(f"find is a success rate between 0 and 1, not {float(self.find):g}")
        return self


class Shares(Section):
    """The communities' expected shares of the vertices, which add up to 1."""

    shares: Some[Value]


Axis = Annotated[
    Annotated[Value, Tag("<one>")]
    | Annotated[Some[Value], Tag("<list>")]
    | Annotated[Range, Tag("<mapping>")]
    | Annotated[Find, Tag("<search>")],
    Discriminator(_axis_shape),
]
Matrix = Some[Some[Value]]
_KINDS: dict[str, Any] = {
    "number": Axis,
    "shares": Annotated[
        Annotated[Axis, Tag("<numbers>")]
        | Annotated[Shares, Tag("<shares>")]
        | Annotated[list[Shares], Tag("<list of shares>")],
        Discriminator(_rho_shape),
    ],
    "matrix": Annotated[
        Annotated[Matrix, Tag("<one>")] | Annotated[Some[Matrix], Tag("<list>")], Discriminator(_matrix_shape)
    ],
}


class Solve(Section):
    """What to solve for where `signal` is given."""

    unknown: OneOrSome[str] = Field(alias="for")
    """A parameter, or [p1, p2] or [a1, a2] for both at one value."""
    side: Annotated[Literal["above", "below"], BeforeValidator(_lower)] = "above"
    """Which solution to take: above or below the parameter that it is compared with."""


class AnyGrid(Section):
    """Each parameter is a number, a formula, a list, a range or a search. The cells are their product."""

    signal: Axis | None = None
    """Stands in place of one parameter, which is solved for. The threshold is at 1."""
    solve: Solve | None = None


class OwnGrid(AnyGrid):
    """The parameters of your own model: n, and those that its function takes."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Axis] = Field(init=False)

    n: Annotated[Axis, BeforeValidator(_ungrouped)] | None = None


@cache
def _grid_shape(family: type[Model] | None) -> type[AnyGrid]:
    if family is None:
        return OwnGrid

    def field(name: str, each: Declared) -> Any:
        shape = Annotated[Axis, BeforeValidator(_ungrouped)] if name in WHOLE else _KINDS[each.kind]
        return shape | None, Field(None, description=each.meaning)

    fields = {name: field(name, each) for name, each in family.declared.items()}
    return create_model(f"{family.name}-grid", __base__=AnyGrid, __doc__=AnyGrid.__doc__, **fields)


@cache
def _grids_shape(family: type[Model] | None) -> Any:
    grids: Any = OneOrSome
    return create_model("Grids", parameters=(grids[_grid_shape(family)], ...))


def validate_grids(grids: object, family: type[Model] | None) -> list[dict[str, Any]]:
    """What each grid gives, for one of our models or else for the user's."""
    checked = listed(validate(_grids_shape(family), {"parameters": grids}).parameters)
    return [{name: value for name, value in grid if value is not None} for grid in checked]


def _scalar(value: object) -> object:
    if not isinstance(value, str | bool):
        _number(value)
    return value


def _use(value: object) -> object:
    if not isinstance(value, str) and not callable(value):
        raise ValueError(f"it must be written file.py:function, not {value}")
    return value


Scalar = Annotated[Any, PlainValidator(_scalar), WithJsonSchema({"type": ["number", "string", "boolean"]})]
Use = Annotated[str | Callable[..., Any], PlainValidator(_use), WithJsonSchema({"type": "string"})]
_NAME_SCHEMA = WithJsonSchema({"enum": list(ESTIMATORS)})


class Entry(Section):
    """An estimator. Every other key is one of its options, and a list or a range of values sweeps it."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Sweep[Scalar]] = Field(init=False)

    name: Annotated[str, _NAME_SCHEMA] | None = None
    """One of ours."""
    use: Use | None = None
    """Your own, as file.py:function. The path is relative to the study file."""
    depends: OneOrSome[str] | None = None
    """Files that it reads without Python's help, as through another program."""
    label: str | None = None
    """Its name in tables and figures."""


class OwnModel(Section):
    """A model of your own."""

    use: Use
    """file.py:function, where function(rng, n, **parameters) returns a graph and its labels."""
    k: Annotated[int, PlainValidator(_whole(2, checks.MAX_COMMUNITIES)), _NUMBER_SCHEMA]
    """The number of communities."""
    planted: bool = False
    """Whether label 0 names a set that must be found itself, with no relabelling."""
    signal: Use | None = None
    """file.py:function, where function(n, **parameters) is 1 at the threshold."""
    depends: OneOrSome[str] | None = None


class OwnMetric(Section):
    """A metric of your own."""

    use: Use
    """file.py:function, where function(labels, truth) returns a number."""
    label: str | None = None
    """Its column in the tables."""
    depends: OneOrSome[str] | None = None


class Success(Section):
    """What counts as a success."""

    errors: Value = Fraction(0)
    """The most misclassified vertices, as a number or a formula such as 0.01*n."""


class Adaptive(Section):
    """Stop each estimator in each cell once its 95% interval is narrow, or it has failed often enough."""

    half_width: Number | None = None
    """Half the width of the interval at which to stop."""
    failures: Count | None = None
    """The number of failures at which to stop."""
    max: Count
    """The most trials to run."""

    @model_validator(mode="after")
    def _attainable(self) -> Self:
        if (self.half_width is None) == (self.failures is None):
            raise ValueError("give either half_width or failures beside max")
        if self.half_width is not None and not 0 < self.half_width < 0.5:
            raise ValueError(f"half_width must lie between 0 and 0.5, not {float(self.half_width):g}")
        return self


Metric = Annotated[
    Annotated[str, WithJsonSchema({"enum": list(METRICS)}), Tag("<one>")]
    | Annotated[OwnMetric, Tag("<mapping>")],
    Discriminator(_one_or_mapping),
]
Metrics = Annotated[
    Annotated[Metric, Tag("<one>")] | Annotated[list[Metric], Tag("<list>")], Discriminator(_one_or_list)
]
Estimator = Annotated[
    Annotated[str, _NAME_SCHEMA, Tag("<one>")] | Annotated[Entry, Tag("<mapping>")],
    Discriminator(_one_or_mapping),
]
Trials = Annotated[
    Annotated[Count, Tag("<one>")] | Annotated[Adaptive, Tag("<mapping>")], Discriminator(_one_or_mapping)
]


class StudyFile(Section):
    """A study of recovery: models, the estimators to run on them, and how many trials."""

    title: str | None = None
    """The heading of its figures. The default is the file's name."""
    caption: str = ""
    """Your own words on the study, for the report."""
    model: Annotated[
        Annotated[ModelName, Tag("<one>")] | Annotated[OwnModel, Tag("<mapping>")],
        Discriminator(_one_or_mapping),
    ]
    variables: dict[str, Axis] = {}
    """Names for formulas to use. They are swept like parameters, and are columns of the tables."""
    parameters: Any
    """One grid, or a list of grids whose cells are joined."""
    solve: Solve | None = None
    estimators: OneOrSome[Estimator]
    metrics: Metrics = []
    """What to measure of each labelling, beside its errors."""
    success: Success = Field(default_factory=lambda: Success.model_construct())
    trials: Trials
    """A fixed number, {half_width, max} or {failures, max}. With a search, the most for each search."""
    seed: Seed = 0
    figures: Some[Any] | None = None
    """The figures to draw, in place of those that follow from the sweeps."""
    style: dict[str, Any] | None = None
    """How every figure looks."""


class Simulation(Section):
    """The arguments of the Python functions that are written as in a study."""

    estimators: OneOrSome[Estimator]
    metrics: Metrics = []
    trials: Trials = 1
    seed: Seed = 0
    jobs: Annotated[int, PlainValidator(_whole(1, 4096))] = 1


def _misplaced(key: str, section: type[Section]) -> str | None:
    if section is StudyFile and any(key in (*family.declared, "signal") for family in MODELS.values()):
        return "indent it under parameters"
    if section is Range and key == "shares":
        return "this is one number, and takes no list of shares"
    if issubclass(section, AnyGrid) and key in StudyFile.model_fields:
        return "it belongs at the top level, unindented"
    return None


_PLAIN_WORDS = {
    "missing": "this key is required",
    "too_short": "the list is empty",
    "list_type": "expected a list, such as [1, 2]",
    "dict_type": "expected lines of `key: value`",
    "string_type": "expected text; put it in quotes",
}


def validate[S: BaseModel](shape: type[S], data: object) -> S:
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


def json_schema(figure: dict[str, Any], style: dict[str, Any]) -> str:
    """For editors, given the schemas of a figure and of a style."""
    grids: Any = reduce(or_, map(_grid_shape, [*MODELS.values(), None]))
    shape = create_model(
        "Study",
        __base__=StudyFile,
        __doc__=StudyFile.__doc__,
        parameters=(grids | list[grids], StudyFile.model_fields["parameters"]),
    )
    found = shape.model_json_schema(schema_generator=ForEditors)
    found["properties"]["figures"]["items"] = figure
    found["properties"]["style"] |= style
    return json.dumps(found, indent=1, ensure_ascii=False)


class ForEditors(GenerateJsonSchema):
    """A key may be left out, but never left empty; and a title that repeats its key says nothing."""

    def generate(self, schema: Any, mode: Any = "validation") -> dict[str, Any]:
        return {"$schema": self.schema_dialect, **super().generate(schema, mode)}

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return {key: value for key, value in super().default_schema(schema).items() if value is not None}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def listed[T](value: T | list[T]) -> list[T]:
    return value if isinstance(value, list) else [value]
