"""The one form that every source takes on its way to a graph."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from planted.arrays import Array, Floats
from planted.errors import InputError


@dataclass(frozen=True)
class Records:
    """Record e is about the vertices `first[e]` and `second[e]`, which are places in `names`."""

    names: Sequence[Any]
    first: Array
    second: Array
    #: NaN where a record has no value.
    values: Floats | None = None
    #: What the reader assumed or left out, for the user.
    notes: list[str] = field(default_factory=list)
    #: The source itself put the vertices in this order.
    ordered: bool = False
    #: These are a matrix's entries, of which two are expected for each pair.
    matrix: bool = False

    def where(self, kept: Array) -> Records:
        values = None if self.values is None else self.values[kept]
        return replace(self, first=self.first[kept], second=self.second[kept], values=values)

    def noting(self, *notes: str) -> Records:
        return replace(self, notes=[*self.notes, *notes])

    def by_name(self) -> Records:
        """With the vertices, whose names are text, sorted: whole numbers by value, and then the rest."""
        import pyarrow as pa
        import pyarrow.compute as pc

        names = pa.array(self.names, pa.large_string())
        whole, digits = pc.ascii_is_decimal(names), pc.ascii_ltrim(names, "0")
        keys = {
            "length": pc.if_else(whole, pc.binary_length(digits), 2**62),
            "digits": pc.if_else(whole, digits, names),
            "name": names,
        }
        order = pc.sort_indices(pa.table(keys), [(key, "ascending") for key in keys]).to_numpy()
        names = names.take(order)
        return self._moved(np.argsort(order), names.to_pylist()).noting(*_doubts(names))

    def numbered(self, n: int) -> Records:
        """With the vertex named i in place i, or else in the source's own order."""
        if isinstance(self.names, range) and len(self.names) == n:
            return replace(self, names=range(n))
        numbers = [int(x) if isinstance(x, str) and x.isdecimal() else x for x in self.names]
        whole = all(isinstance(x, int | np.integer) for x in numbers)
        if self.matrix or len(numbers) > n or (self.ordered and not whole):
            if len(numbers) != n:
                raise InputError(f"the graph has {len(numbers):,} vertices, but n is {n:,}")
            if not whole:
                return replace(self, names=range(n))
        if not whole or min(numbers, default=0) < 0 or max(numbers, default=0) >= n:
            stray = next(x for x in numbers if not isinstance(x, int | np.integer) or not 0 <= x < n)
            raise InputError(f"the graph has a vertex {stray!r}; number its vertices from 0 to {n - 1}")
        return self._moved(np.array(numbers, np.int64), range(n))

    def _moved(self, places: Array, names: Sequence[Any]) -> Records:
        places = places.astype(np.int32)
        return replace(self, names=names, first=places[self.first], second=places[self.second])


def _doubts(names: Any) -> list[str]:
    """Notes of names, in an Arrow array, that a slip or a spreadsheet may have made into further vertices."""
    import pyarrow.compute as pc

    if pc.all(pc.match_substring_regex(names, "^(0|[1-9][0-9]*)$"), min_count=0).as_py():
        return []
    spelled = pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(names, "NFKC")), ".")
    spelled = pc.replace_substring_regex(spelled, r"^0*([0-9]+)(\.0*)?$", r"\1")
    codes, notes = spelled.dictionary_encode().indices.to_numpy(), []
    if (shared := np.flatnonzero(np.bincount(codes) > 1)).size:
        a, b = names.filter(codes == shared[0])[:2].to_pylist()
        notes.append(
            f"kept apart {counted(shared.size, 'set')} of names that look alike, such as {a!r} and {b!r}"
        )
    if reals := names.filter(pc.match_substring_regex(names, r"^[0-9]+(\.0+|(\.[0-9]+)?[eE][+-][0-9]+)$")):
        notes.append(f"took numbers such as {reals[0].as_py()} as names")
    return notes


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
