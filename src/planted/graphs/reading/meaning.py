"""What a list of pairs and values says: which pairs are present, which absent, and how often."""

import numpy as np

from planted.arrays import Array
from planted.errors import InputError
from planted.graphs.graph import Graph
from planted.graphs.reading.options import MAX_VERTICES, Options, check_size
from planted.graphs.reading.records import Records, counted

NEARLY_ALL = 0.9  # of all pairs


def interpret(records: Records, options: Options) -> tuple[Graph, list[str]]:
    """The graph, and notes of all that was assumed or dropped."""
    n = len(records.names)
    check_size(n, MAX_VERTICES, "vertices")
    if n < 2:
        raise InputError("a graph needs at least two vertices")
    records = _without(records, records.first == records.second, "loop")
    records, present = _answers(records, options)
    if present is None:
        graph = Graph.from_pairs(n, records.first, records.second, names=records.names)
        repeats = records.first.size - graph.present.count
        if repeats and not (records.matrix and repeats == graph.present.count):
            records = records.noting(f"dropped {counted(repeats, 'repeated or reversed edge')}")
        return graph, records.notes
    records, present = _one_direction(records, present, options.mirrored)
    answers, pairs = records.first.size, _count_pairs(records)
    graph = Graph.from_pairs(
        n, records.first, records.second, present, names=records.names, repeats=answers > pairs
    )
    if answers > pairs:
        records = records.noting(f"kept all {answers:,} answers about {counted(pairs, 'pair')}")
    return graph, records.notes


def summary(origin: str, graph: Graph, notes: list[str]) -> str:
    """The line that tells the user what was read."""
    if graph.absent is None:
        content = f"a plain graph of {graph.n:,} vertices and {counted(graph.present.count, 'edge')}"
    else:
        pairs = f"{graph.present.count:,} present and {graph.absent.count:,} absent pairs"
        content = f"a censored graph of {graph.n:,} vertices, with {pairs}"
    if alone := int(np.count_nonzero(sum(graph.degrees(repeats=True)) == 0)):
        notes = [f"{counted(alone, 'vertex has', 'vertices have')} no pair", *notes]
    return "; ".join([f"Read {origin}: {content}", *notes]) + "."


def _answers(records: Records, options: Options) -> tuple[Records, Array | None]:
    """The records that count, and whether each says "present". None in its place makes the graph plain."""
    values, kind, threshold = records.values, options.kind, options.threshold
    if values is None or np.isnan(values).all():
        if threshold is not None and records.first.size:
            raise InputError("threshold needs a value for each pair, and there are none")
        if values is not None and values.size:
            records = records.noting("found the values all blank")
        return records, np.ones(records.first.size, bool) if kind == "censored" else None
    least, most = np.nanmin(values), np.nanmax(values)
    span = f"from {least:g} to {most:g}"
    if threshold is not None:
        kind = kind or ("plain" if _nearly_complete(records) else "censored")
        records = records.noting(f"took values above {threshold:g} as present")
    elif least > 0:
        if least < most and _nearly_complete(records):
            raise InputError(
                f"nearly every pair has a positive weight ({span}), so this is not a sparse graph; to keep "
                f"the pairs above some weight, set threshold (the median is {np.nanmedian(values):g})"
            )
        if least < most:
            records = records.noting(f"ignored the weights, {span} (threshold would split them)")
        if blank := int(np.isnan(values).sum()):
            records = records.noting(f"took {counted(blank, 'pair')} without a value as present")
        return records, np.ones(records.first.size, bool) if kind == "censored" else None
    elif least < 0:
        records = _without(records, values == 0, "neutral value")
    elif kind is None and not np.isin(values[values > 0], 1).all():
        raise InputError(
            f"the values run {span}, and 0 could be a non-edge or an answer; set kind=plain to keep the "
            "positive ones as edges, or threshold to split them into present and absent pairs"
        )
    assert records.values is not None
    records = _without(records, np.isnan(records.values), "blank value")
    assert records.values is not None
    present = records.values > (threshold or 0)
    if kind == "plain":
        return _without(records, ~present, "absent pair"), None
    if threshold is None and least == 0 and kind is None:
        records = records.noting("took 0 as absent, and unlisted pairs as unobserved (else set kind=plain)")
    return records, present


def _one_direction(records: Records, present: Array, mirrored: bool | None) -> tuple[Records, Array]:
    """Where a source lists every answer in both directions, one of the two."""
    forward = records.first < records.second
    if mirrored is False or not forward.size or (mirrored is None and 2 * forward.sum() != forward.size):
        return records, present
    keys = 2 * _keys(records) + present
    if np.array_equal(np.sort(keys[forward]), np.sort(keys[~forward])):
        note = "counted once each answer listed in both directions (else set mirrored=no)"
        return (records if records.matrix else records.noting(note)).where(forward), present[forward]
    if mirrored:
        raise InputError("mirrored is set, but not every answer is listed in both directions")
    return records, present


def _without(records: Records, dropped: Array, what: str) -> Records:
    count = int(np.count_nonzero(dropped))
    return records.where(~dropped).noting(f"dropped {counted(count, what)}") if count else records


def _nearly_complete(records: Records) -> bool:
    n = len(records.names)
    enough = NEARLY_ALL * n * (n - 1) / 2
    return n > 3 and records.first.size >= enough and _count_pairs(records) >= enough


def _count_pairs(records: Records) -> int:
    keys = np.sort(_keys(records))
    return int(keys.size - np.count_nonzero(keys[1:] == keys[:-1]))


def _keys(records: Records) -> Array:
    """A number for each unordered pair."""
    keys: Array = np.minimum(records.first, records.second).astype(np.int64) * len(records.names)
    keys += np.maximum(records.first, records.second)
    return keys
