"""Cutting text into rows of fields, a few megabytes at a time."""

import csv
import re
from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np

from planted.errors import InputError
from planted.graphs.reading.options import MAX_BYTES, check_size

BLOCK = 1 << 21  # characters


class Uncommented:
    """A file with its comment lines left blank, so that the others keep their numbers."""

    def __init__(self, file: TextIO, marks: str) -> None:
        self.file, self.marks, self.size = file, marks, 0
        #: Comment lines whose mark could be the start of a name.
        self.doubtful = 0

    def read(self, size: int = -1) -> str:
        """Whole lines, of at least this many characters."""
        text = self.file.read(size) + self.file.readline()
        self.size += len(text)
        check_size(self.size, MAX_BYTES, "bytes of text")
        if "\0" in text:
            raise InputError("it is not plain text; if it is in UTF-16, set encoding=utf-16")
        if not any(mark in text for mark in self.marks):
            return text
        start = rf"(?m)^[ \t]*[{re.escape(self.marks)}]"
        self.doubtful += len(re.findall(start + r"\w", text))
        return re.sub(start + ".*", "", text)


def parse(text: Uncommented, separator: str, width: int, start: int = 0) -> Iterator[Any]:
    """DataFrames of stripped fields, indexed by line, where `start` lines came before the text.

    Short rows are filled with blanks. A last column, numbered `width`, is blank unless the row has more.
    """
    import pandas as pd
    import pyarrow as pa
    import pyarrow.compute as pc

    while block := text.read(BLOCK):
        rows = _split(block.removesuffix("\n"), separator, start)
        bounds = rows.offsets.to_numpy()
        fields = pa.concat_arrays([pc.utf8_trim_whitespace(rows.values), pa.array([""], pa.large_string())])
        places = bounds[:-1] + np.arange(width + 1)[:, None]
        if (places[width] < bounds[1:]).any():
            filled = np.r_[np.flatnonzero(pc.binary_length(fields)), bounds[-1]]
            places[width] = filled[np.searchsorted(filled[:-1], places[width])]
        places = np.where(places < bounds[1:], places, bounds[-1])
        columns = {j: pd.array(fields.take(column), dtype="str") for j, column in enumerate(places)}
        yield pd.DataFrame(columns, index=range(start + 1, start + 1 + len(rows)))
        start += len(rows)


def fields_of(line: str, separator: str) -> list[str]:
    return [field.strip() for field in next(_unquoted([line[: csv.field_size_limit()]], separator))]


def _split(block: str, separator: str, start: int) -> Any:
    """A list of fields for each line. Arrow is far faster than `csv`, but knows nothing of quotes."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if '"' not in block:
        lines = pc.split_pattern(pa.array([block], pa.large_string()), "\n").values
        if separator == " ":
            return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
        return pc.split_pattern(lines, separator)
    rows: list[list[str]] = []
    reader = _unquoted([*block.split("\n"), ""], separator)
    try:
        for row in reader:
            if reader.line_num > len(rows) + 1:
                break
            rows.append(row)
        else:
            return pa.array(rows[:-1], pa.list_(pa.large_string()))
    except csv.Error:  # the open field has outgrown csv's limit
        pass
    raise InputError(f"line {start + len(rows) + 1} has a quotation mark that is not closed")


def _unquoted(lines: list[str], separator: str) -> Any:
    spaced = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(spaced if separator == " " else lines, delimiter=separator, skipinitialspace=True)
