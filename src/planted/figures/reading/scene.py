"""What all the panels of a study draw from: its tables, its models, and each estimator's name and look."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes

from planted.errors import InputError
from planted.estimators.base import Oracle
from planted.estimators.catalogue import ESTIMATORS
from planted.figures import sweeps
from planted.figures.drawing import looks, text
from planted.figures.drawing.panel import Panel
from planted.figures.keys import Style, check_style
from planted.figures.reading import measures, table, trials
from planted.figures.reading.between import Between, of_cells, of_grid
from planted.figures.reading.table import (
    BRANCH,
    COLOUR,
    CROSSING,
    FAILURE,
    GRID,
    MARKER,
    MODEL,
    SEARCHED,
    SERIES,
    cell_columns,
)
from planted.figures.reading.words import count, settings, symbol
from planted.models.base import Model, Threshold
from planted.results.loading import Results
from planted.results.tables import model_of
from planted.study.resolved import Search, Study
from planted.study.schema import validate


@dataclass(frozen=True)
class _Unknown:
    """Stands for a user's own model where there is only a table."""

    signal: float

    def thresholds(self) -> list[Threshold]:
        return [Threshold("threshold", "threshold, signal = 1", lambda model: model.signal)]


class Scene:
    """Without `results` it knows only what the table says: no ties, formulas or searches."""

    def __init__(self, summary: pd.DataFrame, style: Style, results: Results | None = None) -> None:
        self.style, self._results = style, results
        self.grids = results.study.grids if results else ()
        self._betweens: dict[Any, Between | None] = {}
        self._thresholds: dict[Any, list[Threshold]] = {}
        self._numbers = {"threshold": 0}
        labels = list(summary["estimator"].unique())
        cells: dict[str, Any]
        if results:
            self.methods = sweeps.methods(results.study)
            self.options = {
                label: sweeps.options(results.study, [label]) for label in sweeps.labels(results.study)
            }
            cells = {
                MODEL: [cell.model for cell in results.cells],
                GRID: [cell.grid if self.grids else -1 for cell in results.cells],
            }
        else:
            self.methods = {label: ESTIMATORS[label] for label in labels if label in ESTIMATORS}
            self.options = {label: _swept_options(summary[summary["estimator"] == label]) for label in labels}
            cells = {MODEL: _models(summary), GRID: [-1] * len(summary)}
        self._typed = sweeps.typed(results.study) if results else []
        self.branches = sweeps.differences(self.grids)
        self.summary = self.on_grids(summary.assign(**cells))
        self.model = self.summary[MODEL].iloc[0]
        self.exact = results.study.success == 0 if results else not _allows_errors(self.summary)

    @property
    def results(self) -> Results:
        if self._results is None:
            raise InputError("this figure needs the study: pass the results themselves, or results=")
        return self._results

    @property
    def study(self) -> Study:
        return self.results.study

    def styled(self, style: Style) -> Self:
        """The same scene, sharing what has been computed, in another style."""
        other = copy(self)
        other.style = style
        return other

    def find_failures(self) -> None:
        self.summary[FAILURE] = trials.first_failures(self.results.parquet, self.summary)

    def on_grids(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(**{BRANCH: [self.branches[grid] if grid >= 0 else "" for grid in rows[GRID]]})

    def rows(self, labels: Sequence[str], *, searched: bool = False) -> pd.DataFrame:
        """The summary's rows for some estimators, in their order, with or without the cells of searches."""
        rows = pd.concat(self.summary[self.summary["estimator"] == label] for label in labels)
        return rows if searched else rows[self.searching(rows) == ""]

    def search_of(self, row: int) -> Search:
        return self.study.searches[row // len(self.study.estimators)]

    def searching(self, rows: pd.DataFrame) -> pd.Series[str]:
        """What each row's grid searches for, if anything."""
        names = [grid.search.name if grid.search else "" for grid in self.grids]
        return pd.Series(np.array([*names, ""], object)[rows[GRID]], rows.index)

    def measure(self, column: str = "success_rate") -> measures.Measure:
        return measures.measure(column, exact=self.exact)

    def name(self, label: str) -> str:
        """As it is printed. An oracle is always marked as one."""
        oracle = label in self.methods and issubclass(self.methods[label], Oracle)
        return self.style.names.get(label, label) + " (oracle)" * oracle

    def named(self, rows: pd.DataFrame, axes: Sequence[str] = ()) -> pd.DataFrame:
        """With each row's series and look. Options that are on no axis join the series' name.

        An option on an axis is made NaN for the estimators that do not sweep it. Their own choice of it, a
        constant of the same name, moves to `@chosen <name>`.
        """
        rows = rows.assign(**dict.fromkeys((SERIES, COLOUR, MARKER), ""))
        of_label = looks.of_labels(self.options, self.style.colours)
        for label in rows["estimator"].unique():
            folded = [name for name in self.options[label] if name not in axes]
            parts = table.groups(rows[rows["estimator"] == label], folded)
            for part, share in zip(parts, np.linspace(0, 1, len(parts)), strict=True):
                look = looks.shade(of_label[label], share) if len(parts) > 1 else of_label[label]
                name = ", ".join(filter(None, (self.name(label), settings(table.constants(part, folded)))))
                rows.loc[part.index, [SERIES, COLOUR, MARKER]] = name, look["color"], look["marker"]
        for axis in axes:
            if sweeping := [label for label, swept in self.options.items() if axis in swept]:
                own = rows["estimator"].isin(sweeping)
                rows = rows.assign(**{f"@chosen {axis}": rows[axis].mask(own), axis: rows[axis].where(own)})
        return rows

    def typed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The typed values that differ between these rows: NaN where one follows from others."""
        if self.grids:
            names = [name for name in cell_columns(rows) if any(name in each for each in self._typed)]
            given = {name: np.array([name in each for each in self._typed])[rows[GRID]] for name in names}
            found = pd.DataFrame({name: rows[name].where(given[name]) for name in names}, rows.index)
        else:
            found = rows[
                [name for name in cell_columns(rows) if not self._results or name in self.study.swept]
            ]
        if SEARCHED in rows:  # a crossing was measured, not typed
            found = found.mask(np.equal.outer(rows[SEARCHED].to_numpy(), found.columns.to_numpy()))
        return found[[name for name in found.columns if found[name].nunique() > 1]]

    def columns(self, rows: pd.DataFrame) -> list[str]:
        """Those that say where a row is. A search is not at its crossing, nor at what follows from that."""
        names = cell_columns(rows)
        if SEARCHED not in rows:
            return names
        given = (name for name in names if not (rows[SEARCHED] == name).all())
        return [x for x in given if any(grid < 0 or x in self._typed[grid] for grid in rows[GRID].unique())]

    def is_typed(self, rows: pd.DataFrame, name: str) -> bool:
        """Whether the grids of these rows all give it outright."""
        return name in self.columns(rows) and all(
            grid < 0 or name in self._typed[grid] for grid in rows[GRID]
        )

    def sweeps_of(self, grid: int) -> frozenset[str]:
        """What takes several values within one grid."""
        return (
            frozenset(name for name, values in self._typed[grid].items() if len(values) > 1)
            if grid >= 0
            else frozenset()
        )

    def within(self, rows: pd.DataFrame, grid: int) -> pd.DataFrame:
        """A grid's rows, with those that it shares with an earlier grid."""
        alike = (
            (rows[BRANCH] == self.branches[grid])
            & (self.searching(rows) == "")
            & (not self.grids[grid].search)
        )
        for name, values in self._typed[grid].items():
            alike &= rows[name].isin(values)
        return rows[alike | (rows[GRID] == grid)].assign(**{GRID: grid})

    def telling(self, whole: pd.DataFrame, part: pd.DataFrame, by: str | None = None) -> dict[str, Any]:
        """The typed values that are fixed in the part but not in the whole. Or `by`, and its ties."""
        typed = self.typed(whole)
        if by is not None:
            tied = (
                name
                for name in typed.columns
                if typed.groupby(whole[by])[name].nunique(dropna=False).max() == 1
            )
            return table.constants(part, dict.fromkeys([by, *tied]))
        return table.constants(typed.loc[part.index], typed.columns)

    def setting(self, rows: pd.DataFrame, axes: Sequence[str] = ()) -> str:
        """What is fixed in these rows, what follows the axes, and how many trials there were."""
        names, typed = self.columns(rows), self.typed(rows)
        fixed = table.constants(rows, names)
        if "signal" in fixed:
            fixed["signal"] = float(f"{fixed['signal']:.4g}")
        first, *others = [
            sweeps.formulas(self.grids[grid]) if grid >= 0 else {} for grid in rows[GRID].unique()
        ]
        formulas = {name: x for name, x in first.items() if all(other.get(name) == x for other in others)}
        following = [
            f"{symbol(name)}\xa0=\xa0{symbol(formula)}"
            for name, formula in formulas.items()
            if name not in fixed
        ]
        for name in names:
            same = [axis for axis in axes if axis != name and axis in rows and rows[name].equals(rows[axis])]
            if same and name not in {*fixed, *formulas, *axes}:
                following.append(f"{symbol(name)}\xa0=\xa0{symbol(same[0])}")
            elif "signal" in typed and name not in {*fixed, *formulas, *axes, *typed}:
                following.append(f"{symbol(name)} varies")
        least, most = rows["trials"].min(), rows["trials"].max()
        counted = (
            f"{least:,} to " * int(least < most)
            + count(most, "trial")
            + (" a search" if CROSSING in rows else " a cell")
        )
        parts = filter(None, (settings(fixed), ", ".join(following), counted.replace(" ", "\xa0")))
        return (f"{rows['model'].iloc[0]}: " if "model" in rows else "") + "; ".join(parts)

    def between(self, cells: pd.DataFrame, names: Sequence[str]) -> Between | None:
        """The models between the cells, as the named columns vary."""
        key = (*names, frozenset(cells[MODEL]))
        if key not in self._betweens:
            self._betweens[key] = of_cells(cells, names, self.grids)
        return self._betweens[key]

    def on_search(self, row: int, names: Sequence[str]) -> Between:
        """The models around the search of a row of boundary.csv, as the named columns vary."""
        search = self.search_of(row)
        key = (search.grid, *names, *(x for name, x in search.point.items() if name not in names))
        found = self._betweens.get(key) or of_grid(self.grids[search.grid], search.point, names)
        self._betweens[key] = found
        return found

    def thresholds(self, model: Any) -> list[Threshold]:
        if model not in self._thresholds:
            self._thresholds[model] = model.thresholds()
        return self._thresholds[model]

    def number_of(self, threshold: str) -> int:
        """So that a threshold has the same dashes in every figure of a study."""
        return self._numbers.setdefault(threshold, len(self._numbers))


def scene_of(
    source: pd.DataFrame | Results, columns: Iterable[str], keys: dict[str, Any], which: str = "summary"
) -> tuple[Scene, pd.DataFrame]:
    """What a public function works from, given results or rows. `keys` are `results` and the style."""
    results = source if isinstance(source, Results) else keys.pop("results", None)
    rows = getattr(source, which) if isinstance(source, Results) else source
    if not isinstance(rows, pd.DataFrame):
        raise InputError(
            "these results have no search" if rows is None else "expected results, or rows of their tables"
        )
    style = validate(Style, {key: value for key, value in keys.items() if value is not None})
    check_style(style)
    table.require(rows, "estimator", *columns)
    if results is None:
        rows = rows.reset_index(drop=True)
    elif not _among(rows, getattr(results, which)):
        raise InputError(f"the table must be rows of results.{which}, under their own index")
    scene = Scene(rows if results is None else results.summary, style, results)
    if which == "boundary":
        return scene, rows
    return scene, rows.assign(**{name: scene.summary[name] for name in (MODEL, GRID, BRANCH)})


@contextmanager
def on_axes(
    source: pd.DataFrame | Results,
    columns: Iterable[str],
    ax: Axes | None,
    keys: dict[str, Any],
    which: str = "summary",
) -> Iterator[tuple[Panel, Scene, pd.DataFrame]]:
    """The same, with a panel on the user's axes or on new ones, while the style is in force."""
    title = keys.pop("title", False)
    scene, rows = scene_of(source, columns, keys, which)
    style = scene.style
    if ax is None:
        from matplotlib import pyplot  # only notebooks need its global state

        pyplot.get_backend()  # now, or leaving the style would undo a notebook's settings for showing figures
    with matplotlib.style.context(style.layers):
        if ax is None:
            size = (style.width, 0.8 * style.width) if style.width else rcParams["figure.figsize"]
            ax = pyplot.subplots(figsize=size, layout="constrained")[1]
        yield Panel(ax), scene, rows
        if title:
            ax.set_title(text.literal(title if isinstance(title, str) else scene.setting(rows)), wrap=True)


def _allows_errors(rows: pd.DataFrame) -> bool:
    """Whether a table shows that a success may have errors: it had some, or its prediction is withheld."""
    if not {"predicted", "mean_errors"} <= set(rows):
        return False
    model = rows[MODEL].iloc[0]
    withheld = (
        rows["predicted"].isna().all() and isinstance(model, Model) and not math.isnan(model.prediction())
    )
    return bool(withheld or ((rows["successes"] == rows["trials"]) & (rows["mean_errors"] > 0)).any())


def _among(rows: pd.DataFrame, whole: pd.DataFrame | None) -> bool:
    names = [*cell_columns(rows), "estimator"]
    return bool(
        whole is not None
        and rows.index.isin(whole.index).all()
        and whole.loc[rows.index].reindex(columns=names).equals(rows[names])
    )


def _swept_options(rows: pd.DataFrame) -> list[str]:
    """Those that take several values in one cell. A constant of the same name takes one."""
    cells = rows.groupby(["estimator"] if "status" in rows else cell_columns(rows), dropna=False)
    return [name for name in table.option_columns(rows) if cells[name].nunique(dropna=False).max() > 1]


def _models(rows: pd.DataFrame) -> list[Any]:
    def model(row: dict[Any, Any]) -> Any:
        # A search that found nothing leaves its parameter empty.
        placed = row.get("status") is None or pd.notna(row["ci_high"] - row["ci_low"])
        return (placed and model_of(row)) or _Unknown(row.get("signal", math.nan))

    names = [name for name in ("model", *cell_columns(rows)) if name in rows]
    cells = rows.groupby(names, dropna=False, sort=False).ngroup()
    models = [model(row) for row in rows[~cells.duplicated()].to_dict("records")]
    return [models[cell] for cell in cells]
