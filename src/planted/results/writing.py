"""From a study's stored trials to its tables."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from planted.errors import InputError
from planted.models.numbers import exact
from planted.results import tables
from planted.results.provenance import provenance
from planted.results.tables import Columns, Row
from planted.store.index import StoredTrials
from planted.study.resolved import Cell, Study, in_order
from planted.trials.boundary import Tracer
from planted.trials.stopping import trials_needed


def write_tables(stored: StoredTrials, folder: Path) -> None:
    """summary.csv, trials.parquet, provenance.json and, if the study has searches, boundary.csv."""
    study = stored.study
    counts = {
        (cell, number): trials_needed(series, study.trials)
        for cell in study.cells
        for number, series in enumerate(stored.series(cell))
    }
    tracers = [Tracer(study, search, stored.series) for search in study.searches]
    for tracer in tracers:
        for number in range(len(study.estimators)):
            for cell, _ in tracer.wants(number):
                raise _lacking(stored, cell, number)
            for cell, trials in tracer.asked[number].items():
                counts[cell, number] = max(trials, counts.get((cell, number), 0))
    visited = replace(study, cells=in_order([cell for cell, _ in counts])) if tracers else study
    rows, places = [], []
    for place, cell in enumerate(visited.cells):
        for number, (spec, series) in enumerate(zip(study.estimators, stored.series(cell), strict=True)):
            if trials := counts.get((cell, number), 0):
                if series.lacks(0, trials).any():
                    raise _lacking(stored, cell, number)
                rows.append(Row(cell, spec, series.head(trials)))
                places.append((place, number))
    tables.write_csv(folder / "summary.csv", tables.summary_columns(study, rows))
    tables.write_trials(folder / "trials.parquet", study, rows)
    if tracers:
        tables.write_csv(folder / "boundary.csv", _boundary(study, tracers))
    described = provenance(stored, visited, rows) | ({"rows": places} if tracers else {})
    (folder / "provenance.json").write_text(json.dumps(described, indent=1, default=str))


def _boundary(study: Study, tracers: Sequence[Tracer]) -> Columns:
    """A row for each search and estimator. What moves with the searched value is given at the crossing."""
    pairs = [(tracer, number) for tracer in tracers for number in range(len(study.estimators))]
    specs, found = (
        [study.estimators[number] for _, number in pairs],
        [t.crossings[number] for t, number in pairs],
    )
    low, high, middle = (
        tables.identities(study, cells, specs)
        for cells in (
            [tracer.cell(tracer.which.low) for tracer, _ in pairs],
            [tracer.cell(tracer.which.high) for tracer, _ in pairs],
            [_near(tracer, each.value) for (tracer, _), each in zip(pairs, found, strict=True)],
        )
    )
    table = {name: list(values) for name, values in low.items()}
    for row, ((tracer, _), crossing) in enumerate(zip(pairs, found, strict=True)):
        for name in (name for name in table if low[name][row] != high.get(name, low[name])[row]):
            value = middle[name][row] if name in middle and not math.isnan(crossing.value) else None
            table[name][row] = float(f"{value:.6g}") if isinstance(value, float) else value
        table[tracer.find.name if tracer.find.name in table else "signal"][row] = crossing.value
    sides = [study.grids[tracer.which.grid].side for tracer, _ in pairs]
    table |= {"side": [side or "above" for side in sides]} if "below" in sides else {}
    table["rate"] = [float(tracer.find.rate) for tracer, _ in pairs]
    names = ("ci_low", "ci_high", "trials", "undecided", "status")
    return table | {name: [getattr(crossing, name) for crossing in found] for name in names}


def _near(tracer: Tracer, x: float) -> Cell:
    return tracer.cell_near(tracer.which.low if math.isnan(x) else exact(x))


def _lacking(stored: StoredTrials, cell: Cell, number: int) -> InputError:
    causes = [cause for each in stored.stale(cell, stored.study.estimators[number]) for cause in each]
    why = (
        f"{causes[-1]} has changed since this run began"
        if causes
        else f"the store has lost trials of {cell.model}"
    )
    return InputError(f"{why}; run the same command again")
