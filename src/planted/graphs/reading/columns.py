"""Which columns of a table hold the vertices and the values, and what a value written as text means."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from planted.arrays import Floats
from planted.errors import InputError

ENDS = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("source", "destination"),
    ("left", "right"),
    ("first", "second"),
    ("head", "tail"),
]
ENDINGS = [("1", "2"), ("a", "b"), ("i", "j"), ("u", "v"), ("x", "y")]  # as in node1 and node2
VALUES = {"weight", "value", "sign", "answer", "rating", "score", "same", "present", "match", "response"}
#: Columns that say who answered or when, or that number the rows.
BOOKKEEPING = re.compile(r"|unnamed\d+|id|key|index|type|(worker|user)(id)?|time(stamp|set)?|date|year")

YES, NO = "true t yes y same present positive +", "false f no n different absent negative -"
WORDS = {
    **dict.fromkeys(YES.split(), 1.0),
    **dict.fromkeys(NO.split(), -1.0),
    **dict.fromkeys(["", "na", "n/a", "#n/a", "none", "null"], math.nan),
}


def plain(name: Any) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(name)).casefold()


def named_ends(header: Sequence[Any]) -> tuple[int, int] | None:
    """The two columns that have names such as source and target."""
    names = [re.sub(r"(node|vertex)?(id)?$", "", plain(name)) for name in header]
    return next(((names.index(a), names.index(b)) for a, b in ENDS if a in names and b in names), None)


def twin_ends(header: Sequence[Any]) -> tuple[int, int] | None:
    """The two columns that have names such as item_a and item_b."""
    for (i, a), (j, b) in permutations(enumerate(map(plain, header)), 2):
        if a[:-1] == b[:-1] and (a[-1:], b[-1:]) in ENDINGS:
            return i, j
    return None


def choose(header: Sequence[Any] | None, width: int, chosen: list[str | int]) -> tuple[list[int], list[str]]:
    """The places of the two columns of vertices and of any column of values, and a note of the others."""
    names = [str(name).strip() for name in (range(1, width + 1) if header is None else header)]
    advice = "set columns to the two columns of vertices, then that of the values if there is one"
    matrix = "(for a matrix, set format=matrix)"
    if width < 2:
        raise InputError("a pair needs two columns, and there is only one (in a file, set separator)")
    if chosen:
        places = [_place(column, names) for column in chosen]
        if len(places) not in (2, 3) or len(set(places)) < len(places):
            raise InputError(advice)
        return places, []
    if header is None:
        if width > 4:  # a fourth is a time, in SNAP and KONECT
            raise InputError(f"there are {width} columns; {advice} {matrix}")
        places = list(range(min(width, 3)))
    else:
        useful = [i for i, name in enumerate(names) if not BOOKKEEPING.fullmatch(plain(name))]
        ends = named_ends(names) or twin_ends(names)
        values = [i for i in useful if plain(names[i]) in VALUES]
        if ends is None:
            others = [i for i in (range(width) if width <= 3 else useful) if i not in values]
            others = [i for i in others if i in useful] if len(set(others) & set(useful)) > 1 else others
            if len(others) < 2 or len(others) + len(values) > 3:
                raise InputError(f"the columns are {', '.join(names)}; {advice} {matrix}")
            ends = others[0], others[1]
        values = values or [i for i in useful if i not in ends]
        if len(values) > 1:
            raise InputError(f"the values could be in {' or '.join(names[i] for i in values)}; {advice}")
        places = [*ends, *values]
    ignored = [name for i, name in enumerate(names) if i not in places and name]
    return places, [f"ignored column {', '.join(ignored)} (see columns)"] if ignored else []


def _place(column: str | int, names: list[str]) -> int:
    if isinstance(column, str) and column in names:
        return names.index(column)
    if str(column).isdecimal() and 1 <= int(column) <= len(names):
        return int(column) - 1
    raise InputError(f"there is no column {column}; choose from {', '.join(names)}, or count from 1")


def value_of(given: Any) -> float | None:
    """A number, ±1 for a word such as yes or no, NaN for a blank, and None for anything else.

    >>> [value_of(text) for text in ("−2", "0,5", "False", "1,000", "friend")]
    [-2.0, 0.5, -1.0, None, None]
    """
    text = str(given).strip().casefold().replace("−", "-")
    if text in WORDS:
        return WORDS[text]
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):  # thousands, or a decimal comma?
        return None
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def values_of(column: Any, locate: Callable[[int], str]) -> Floats:
    """The values in a pandas Series. `locate` names the row with a given label in its index."""
    if column.dtype.kind in "iuf":
        return np.asarray(column.to_numpy(np.float64, na_value=np.nan))
    codes, distinct = column.factorize()
    values = [value_of(each) for each in distinct.tolist()]
    if None in values:
        bad = values.index(None)
        raise InputError(
            f"{locate(column.index[np.argmax(codes == bad)])} has the value {distinct[bad]!r}, which is "
            "neither a plain number nor yes or no; correct it, or set columns to leave that column out"
        )
    return np.asarray(np.array([*values, np.nan])[codes])
