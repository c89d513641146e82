"""Edge lists: CSV, TSV, and the files of SNAP and KONECT."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from planted.errors import InputError
from planted.graphs.reading.columns import VALUES, choose, named_ends, plain, twin_ends, value_of, values_of
from planted.graphs.reading.options import Options
from planted.graphs.reading.records import Records, counted
from planted.graphs.reading.rows import Uncommented, fields_of, parse
from planted.graphs.reading.text import opened

SEPARATORS = "\t;,| "  # the earlier of two that fit is the likelier: names hold commas more often than tabs
SAMPLE = 200  # lines from which the layout is told


@dataclass(frozen=True)
class Layout:
    separator: str
    #: The lines above the first row, which is the header if there is one.
    skipped: int
    first_row: list[str]
    #: None if only the rest of the file can tell.
    header: bool | None


def edge_records(path: Path, head: str, options: Options) -> Records:
    import pyarrow as pa

    konect = re.match(r"%\s*(sym|asym|bip)\s+(\w+)", head)
    if konect and konect[2] == "dynamic":
        raise InputError("it is a history of edges added and removed; list the edges of one moment instead")
    layout = find_layout(head, options, " " if konect else None)
    header = layout.first_row if layout.header else None
    places, notes = choose(header, len(layout.first_row), options.chosen_columns)
    ends: tuple[list[Any], list[Any]] = [], []
    values = []
    with opened(path, options) as file:
        text = Uncommented(file, options.comment_marks)
        for rows in _chunks(text, layout, places):
            for side, place in zip(ends, places, strict=False):
                side.append(pa.array(rows[place]).cast(pa.string()))
            if places[2:]:
                values.append(values_of(rows[places[2]], "line {}".format))
    if konect and konect[1] == "bip":  # each side numbers its vertices from 1
        for side, prefix in zip(ends, ("left ", "right "), strict=True):
            side[:] = [pa.compute.utf8_replace_slice(chunk, 0, 0, prefix) for chunk in side]
        notes.append("named the two sides' vertices left and right")
    coded = pa.chunked_array(ends[0] + ends[1], pa.string()).dictionary_encode().combine_chunks()
    del ends
    first, second = np.split(coded.indices.to_numpy(), 2)
    records = Records(coded.dictionary, first, second, np.concatenate(values) if values else None, notes)
    records = records.by_name()
    if text.doubtful:
        _check_comments(records, options)
        records = records.noting(f"skipped {counted(text.doubtful, 'line')} as comments (see comments)")
    if layout.header is None:
        _check_first_row(records, layout)
    elif layout.header and options.header is None and not named_ends(layout.first_row):
        records = records.noting(f"took line {layout.skipped + 1} as a header (else set header=no)")
    return records


def find_layout(head: str, options: Options, separator: str | None = None) -> Layout:
    """From the first lines of a file: how its columns are parted, and where its rows start."""
    lines = Uncommented(io.StringIO(head), options.comment_marks).read().split("\n")
    numbered = [(i, line) for i, line in enumerate(lines) if line.strip(SEPARATORS)][:SAMPLE]
    if not numbered:
        raise InputError("it lists no pairs")
    sample = [line for _, line in numbered]
    separator = (options.separator or separator or _separator(sample)).replace("\\t", "\t")
    rows = [fields_of(line, separator) for line in sample]
    titles = next((i for i, row in enumerate(rows[:20]) if named_ends(row)), 0)
    if options.header is False or any(len(row) >= len(rows[titles]) and all(row) for row in rows[:titles]):
        titles = 0
    header = _is_header(rows[titles], rows[titles + 1 :]) if options.header is None else options.header
    if not (header or options.format or options.columns) and 3 <= len(rows) == len(rows[0]):
        matrix = [[value_of(field) for field in row] for row in rows]
        if matrix == [list(column) for column in zip(*matrix, strict=False)] and None not in matrix[0]:
            raise InputError("it could be a matrix or a list of pairs; set format=matrix or format=edges")
    if not header:  # the first row may leave out its value
        rows[0] += [""] * (max(map(len, rows)) == 3 and len(rows[0]) == 2)
    while rows[titles][2:] and not any(row[len(rows[titles]) - 1 :][:1] > [""] for row in rows):
        rows[titles].pop()  # a spreadsheet's empty column
    return Layout(separator, numbered[titles][0], rows[titles], header)


def _separator(lines: list[str]) -> str:
    """The one in a header such as source,target; else the first that parts most lines that any parts."""
    for mark in SEPARATORS:
        if named_ends(fields_of(lines[0], mark)):
            return mark
    if all(re.match(r"\s*\d+ +\d+(\s|$)", line) for line in lines):  # any tabs and commas come later
        return " "
    parted = {mark: sum(len(fields_of(line, mark)) > 1 for line in lines) for mark in SEPARATORS}
    return next(mark for mark in SEPARATORS if parted[mark] >= 0.6 * max(parted.values()))


def _is_header(first: list[str], rest: list[list[str]]) -> bool | None:
    if named_ends(first) or any(plain(name) in VALUES and value_of(name) is None for name in first[2:]):
        return True
    stem = plain(first[twins[0]])[:-1] if (twins := twin_ends(first)) else ""
    if rest and stem.isalpha() and not any(plain(name).startswith(stem) for row in rest for name in row):
        return True
    below = {name for row in rest for name in row[:2]}
    if below & set(first[:2]) or any(re.fullmatch(r"[\d.+-]+|NA|None", name) for name in first):
        return False
    if first[2:] and first[2]:
        if value_of(first[2]) is not None:
            return False
        if rest and all(row[2:] and value_of(row[2]) is not None for row in rest):
            return True
    if not rest:
        return False
    return True if all(name.isdecimal() for name in below) else None


def _check_first_row(records: Records, layout: Layout) -> None:
    """A first row is a pair if one of its names comes again, anywhere in the file."""
    own = [records.first[0], records.second[0]]
    if not any(np.isin(side[1:], own).any() for side in (records.first, records.second)):
        a, b = layout.first_row[:2]
        raise InputError(
            f"line {layout.skipped + 1} could be a header or a pair, since {a!r} and {b!r} come nowhere "
            "else; set header=yes or header=no"
        )


def _check_comments(records: Records, options: Options) -> None:
    if options.comments is None:
        for name in records.names:
            if name[0] in options.comment_marks:
                raise InputError(
                    f"there is a vertex {name!r}, so lines that start with {name[0]} could be pairs or "
                    f"comments; set comments='' or comments='{name[0]}'"
                )


def _chunks(text: Uncommented, layout: Layout, places: list[int]) -> Iterator[Any]:
    """The chosen columns as stripped text, in DataFrames that are indexed by line."""
    width, start = len(layout.first_row), layout.skipped + bool(layout.header)
    for _ in range(start):
        text.read(0)  # one line
    for rows in parse(text, layout.separator, width, start):
        chosen = rows[[*places, width]]
        blank = chosen == ""
        kept = ~blank.all(axis=1)
        if layout.header:  # as it comes again where files were joined
            kept &= (chosen[places[0]] != layout.first_row[places[0]]) | (
                chosen[places[1]] != layout.first_row[places[1]]
            )
        faults = {
            f"has more than {width} fields; put quotes around a name that holds the separator": ~blank[width],
            "lacks a vertex; start a title with #, and pair a lone vertex with itself": blank[places[0]]
            | blank[places[1]],
        }
        for fault, found in faults.items():
            if (found := found & kept).any():
                raise InputError(f"line {found.idxmax()} {fault}")
        yield chosen if kept.all() else chosen[kept]
