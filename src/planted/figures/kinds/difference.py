"""The difference between two estimators' success rates on the same graphs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from copy import copy
from typing import TYPE_CHECKING, Any, ClassVar

from planted.errors import InputError
from planted.figures import sweeps
from planted.figures.along import Along
from planted.figures.drawing import lines, looks
from planted.figures.keys import require_fixed_trials
from planted.figures.reading import cards, digest, layout, measures, paired, table, trials, words
from planted.figures.reading import scene as scenes
from planted.study.resolved import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from planted.arrays import Array
    from planted.figures.drawing.panel import Panel
    from planted.figures.drawing.sheet import Sheet
    from planted.figures.reading.measures import Measure
    from planted.figures.reading.scene import Scene


class Difference(Along):
    """The paired difference of two success rates against x: estimators: [A, B] draws A − B."""

    name: ClassVar[str] = "difference"
    shows_searches: ClassVar[bool] = False

    def check(self, study: Study) -> None:
        require_fixed_trials(self.name, study)
        if not len(set(self.estimators or ())) == len(self.estimators or ()) == 2:
            raise InputError("difference needs two estimators: estimators: [A, B] draws A − B")
        first, second = labels = self.labels(study)
        both = set(sweeps.options(study, [first])) & set(sweeps.options(study, [second]))
        shared = [name for name, column in study.option_columns.items() if column in both]
        values = (
            {
                tuple(dict(spec.options)[name] for name in shared)
                for spec in study.estimators
                if spec.label == label
            }
            for label in labels
        )
        if not set.intersection(*values):
            raise InputError(
                f"{first} and {second} are compared at equal {' and '.join(shared)}, but share no value"
            )
        super().check(study)

    def topic(self, scene: Scene) -> str:
        return next(iter(scene.options))

    def sheets(self, scene: Scene) -> Iterator[Sheet]:
        labels = self.labels(scene.study)
        rows = scene.rows(labels)
        outcomes = trials.column(scene.results.parquet, scene.summary, "outcome", rows.index)
        scene, rows = _compared(scene, rows, labels[0], labels[1], outcomes)
        for each in layout.along(scene, rows, self.x, self.lines):
            yield from self.pages(scene, each)

    def cards(self, scene: Scene, rows: DataFrame) -> DataFrame:
        counts = rows[["first_successes", "second_successes", "trials"]].to_numpy()
        facts = {
            "difference": _measure().text(rows),
            "successes": ["{:,} against {:,}, of {:,}".format(*each) for each in counts],
            "undecided": [f"{number:,}" if number else "" for number in rows["undecided"]],
        }
        return cards.headed(scene, rows, facts)

    def draw(self, panel: Panel, scene: Scene, rows: DataFrame, page: DataFrame, x: str, by: str) -> None:
        panel.ax.axhline(0, zorder=1, **looks.line(0.6, "0.6"))
        drawn = lines.Lines(panel, scene, rows, page, x, by)
        drawn.measured(_measure())
        drawn.thresholds(exact=scene.exact)

    def describe(self, sheet: Sheet, scene: Scene, rows: DataFrame, x: str) -> None:
        sheet.explained["difference"] = (
            "A difference is between two success rates on the same graphs, with Tango's 95% interval "
            "for paired "
            "trials. Each interval holds for its own cell, so about one in twenty will miss."
        )
        sheet.table, _ = digest.pivot(scene, rows, _measure().text(rows), [x])
        sheet.table_title = "The difference in success rate"
        largest = rows.loc[[rows["difference"].abs().idxmax()]]
        name, _, value, *_ = self.cards(scene, largest).iloc[0]
        where = words.settings(scene.telling(rows, largest) | table.constants(largest, [x]))
        among = f"The largest of {len(rows):,} differences" if len(rows) > 1 else "The difference"
        sheet.result = f"{among} in success rate, {name}, is {value}, at {where}."


def difference(
    trials: DataFrame, first: str, second: str, x: str, ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw the success rate of `first` less that of `second` on the same graphs, against `x`.

    `trials` is a table of trials, from a study with a fixed number of them. Each n has a line.
    Returns the axes.

        difference(results.trials, "tuned-two", "tuned-one", "signal").legend()
    """
    table.require(trials, "estimator", "trial", "outcome")
    for label in (first, second):
        if not (trials["estimator"] == label).any():
            raise InputError(f"the table has no trials of {label!r}")
    style.pop("results", None)  # the trials say all that a difference needs
    cells, outcomes = paired.by_cell(trials[trials["estimator"].isin([first, second])])
    with scenes.on_axes(cells, [x], ax, style) as (panel, scene, rows):
        scene, rows = _compared(scene, rows, first, second, outcomes)
        rows = scene.named(rows, [x])
        by = "n" if x != "n" and rows["n"].nunique() > 1 else "estimator"
        Difference(kind="difference").draw(panel, scene, rows, rows, x, by)
    return panel.ax


def _measure() -> Measure:
    return measures.Measure("difference", "difference in success rate", "ci_low", "ci_high")


def _compared(
    scene: Scene, rows: DataFrame, first: str, second: str, outcomes: Mapping[int, Array]
) -> tuple[Scene, DataFrame]:
    """The differences, and a scene whose one estimator is "first − second"."""
    options = [scene.options[first], scene.options[second]]
    found = paired.differences(
        rows[rows["estimator"] == first], rows[rows["estimator"] == second], options, outcomes
    )
    label, scene = f"{scene.name(first)} − {scene.name(second)}", copy(scene)
    scene.options = {label: list(dict.fromkeys([*options[0], *options[1]]))}
    scene.style = scene.style.model_copy(update={"colours": {label: "#333333"}})
    found["estimator"] = label
    found.insert(list(found.columns).index("trials") + 1, "second", second)
    found.insert(list(found.columns).index("trials") + 1, "first", first)
    return scene, found
