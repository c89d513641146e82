"""What a user can say about a source, and how large a source may be."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

from planted.errors import InputError

KINDS = ("plain", "censored")
FORMATS = ("edges", "matrix", "gml", "graphml", "pajek", "mtx")

MAX_VERTICES = 10**7
MAX_RECORDS = 10**8
MAX_BYTES = 10**9  # of text, after unzipping
MAX_MARKUP_BYTES = 2 * 10**8  # of GML or GraphML, which take twenty times their size in memory


@dataclass(frozen=True)
class Options:
    """The options of `read_graph`. None leaves a choice to the reader."""

    kind: str | None = None
    threshold: float | None = None
    columns: str | Sequence[str | int] | None = None
    header: bool | None = None
    separator: str | None = None
    comments: str | None = None
    mirrored: bool | None = None
    encoding: str | None = None
    format: str | None = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Options:
        names = [field.name for field in fields(cls)]
        for name in given.keys() - names:
            raise InputError(f"there is no option {name} for reading a graph; choose from {', '.join(names)}")
        return cls(**given)

    def __post_init__(self) -> None:
        choices = {"kind": KINDS, "format": FORMATS, "header": (True, False), "mirrored": (True, False)}
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in (None, *allowed):
                raise InputError(f"{name} cannot be {value!r}; choose from {', '.join(map(str, allowed))}")
        if self.threshold is not None and not (
            isinstance(self.threshold, Real) and math.isfinite(self.threshold)
        ):
            raise InputError(f"threshold must be a number, not {self.threshold!r}")
        if self.separator is not None and len(self.separator.replace("\\t", "\t").encode()) != 1:
            raise InputError(f"separator must be one character, or \\t for a tab, not {self.separator!r}")

    @property
    def comment_marks(self) -> str:
        return "#%" if self.comments is None else self.comments

    @property
    def chosen_columns(self) -> list[str | int]:
        if isinstance(self.columns, str):
            return [column.strip() for column in self.columns.split(",")]
        return [] if self.columns is None else list(self.columns)


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{size:,} {what} are past the limit of {limit:,}")
