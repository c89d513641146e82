"""Boundaries: where rates cross a level, with their intervals, beside the lines that theory puts there."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from planted.arrays import Floats
from planted.figures import sweeps
from planted.figures.drawing import guides, looks, tracing
from planted.figures.drawing.axes import Axis, is_geometric
from planted.figures.drawing.panel import Panel, hollow
from planted.figures.drawing.sheet import Sheet
from planted.figures.reading import cards, digest, words
from planted.figures.reading.between import Between
from planted.figures.reading.scene import Scene
from planted.figures.reading.table import BRANCH, CROSSING, is_number, ordered
from planted.trials.crossing import STATUSES

_BAND = (
    "A boundary joins the points at which a success rate crosses a level, and its band or bars are their "
    "95% intervals."
)
_OUTSIDE = (
    "A triangle is no crossing: it stands at the end of the range that was tried, and points to where "
    "one would be."
)
_WIDE = "A hollow point's interval is valid but wide, because the trials ran out or were undecided."
_UNKNOWN = "A cross on a dotted line marks a range in which no single crossing was established."


@dataclass
class Branch:
    """The crossings of one line. Each is a value of `searched`, in order of the sweep `along`."""

    rows: pd.DataFrame
    along: str
    searched: str
    ranges: Floats  # for each row, the ends of what was tried
    betweens: Sequence[Between | None]  # for each row, its models over the searched value
    plane: Between | None  # the models over both, if they are known between the rows
    look: looks.Look
    colour: str | None  # of its predicted line, if that is its own
    reach: float = -math.inf  # how far along the sweep theory is to be drawn, if beyond the rows

    def point(self, axes: Sequence[Axis], row: Mapping[Any, Any], model: Any, value: float) -> list[float]:
        """Where a searched value lies in the panel. An axis may be a column that follows from the model."""
        given = {**row, self.searched: value}
        return [
            float(axis.place([given[axis.name]])[0])
            if axis.name in (self.along, self.searched) or axis.categories
            else sweeps.value_of(model, axis.name, given)
            for axis in axes
        ]

    def points(self, axes: Sequence[Axis], values: Any) -> Floats:
        """Where one searched value for each row lies."""
        found = []
        for row, between, value in zip(
            self.rows.to_dict("records"), self.betweens, map(float, values), strict=True
        ):
            model = between(value) if between and math.isfinite(value) else None
            found.append(
                self.point(axes, row, model, value) if math.isfinite(value) else [math.nan] * len(axes)
            )
        return np.array(found)

    def spans(self) -> list[tracing.Range]:
        along = np.array(ordered(self.rows[self.along]), float)
        log = is_geometric(along) or self.reach > along[-1]
        return [(float(along[0]), max(float(along[-1]), self.reach), log), self.searched_span()]

    def within_ranges(self, curve: Floats) -> Floats:
        """Without the parts that lie where no search looked, such as on another branch's side."""
        if self.searched == "signal":
            return curve
        along = self.rows[self.along].to_numpy(float)
        low, high = (np.interp(curve[:, 0], along, ends) for ends in self.ranges.T)
        return np.where(((low <= curve[:, 1]) & (curve[:, 1] <= high))[:, None], curve, np.nan)

    def searched_span(self) -> tracing.Range:
        low, high = float(self.ranges.min()), float(self.ranges.max())
        if self.searched == "signal":  # the threshold and the genie's crossing are always wanted
            low, high = min(low, 0.3), max(high, 1.05)
        return low, high, low > 0 and high > 30 * low


def fill(
    sheet: Sheet,
    scene: Scene,
    panels: Sequence[tuple[str, Sequence[Branch]]],
    page: pd.DataFrame,
    names: Sequence[str],
) -> None:
    """Draw the panels of a figure of boundaries, and give it its data, its cards and its table."""
    every = [branch for _, branches in panels for branch in branches]
    axes = axes_of(every, page, names)
    for title, branches in panels:
        draw(sheet.panel(title), scene, branches, axes)
    sheet.share("x")
    sheet.share("y")
    searched = list(dict.fromkeys(branch.searched for branch in every))
    # The signal at a crossing says more than a variable that steers, or a mixture of parameters.
    steering = (len(searched) > 1 or searched[0] not in names) and not math.isnan(scene.model.signal)
    derived = [Axis(name, np.empty(0)) for name in dict.fromkeys([*names, *["signal"] * steering])]
    sheet.data = rows = pd.concat(_with_places(branch, derived) for branch in every)
    ends = {CROSSING: "signal", "ci_low": "signal_low", "ci_high": "signal_high"}
    by_signal = steering and "signal_low" in rows and "signal" not in searched
    reported = rows.assign(**{name: rows[own] for name, own in ends.items()}) if by_signal else rows
    texts = list(map(digest.crossing_text, reported.to_dict("records")))
    what = "signal" if by_signal else " or ".join(map(words.symbol, searched))
    level = " or ".join(f"{100 * rate:g}%" for rate in rows["rate"].unique())
    sheet.table_title, facts = f"The {what} of {level} success", {f"{what} of {level} success": texts}
    for name in (name for name in names if f"{name}_low" in rows and name != what):
        intervals = rows[[name, f"{name}_low", f"{name}_high"]].to_numpy(float)
        facts[f"{words.symbol(name)} there"] = [words.estimate(*each) for each in intervals]
    facts |= {
        name: [f"{number:,}" if number else "" for number in rows[name]] for name in ("trials", "undecided")
    }
    facts["note"] = [
        "" if status == "found" else f"{STATUSES[status].capitalize()}." for status in rows["status"]
    ]
    sheet.cards = cards.headed(scene, rows, facts)
    sheet.table, places = digest.pivot(
        scene, rows, texts, list(dict.fromkeys(branch.along for branch in every))
    )
    row = -1 if every[0].along == "n" else digest.middle_row(sheet.table, places)
    sheet.result = digest.sentence(sheet.table_title, sheet.table, places, row)


def axes_of(branches: Sequence[Branch], page: pd.DataFrame, names: Sequence[str]) -> list[Axis]:
    """A sweep is scaled by its values, and what was searched for by the ranges that were tried."""
    axes = []
    for name in names:
        if all(branch.along == name for branch in branches):
            axis, reach = Axis.of(page, name), max(branch.reach for branch in branches)
            far = not axis.categories and reach > axis.ticks[-1]
            axes.append(Axis(name, np.geomspace(axis.ticks[0], reach, 5), log=True) if far else axis)
            continue
        line = Axis(name, np.empty(0))
        found = np.concatenate([branch.points([line], branch.rows[CROSSING])[:, 0] for branch in branches])
        ends = np.concatenate(
            [branch.points([line], end)[:, 0] for branch in branches for end in branch.ranges.T]
        )
        ticks = np.unique(
            found[np.isfinite(found)] if np.isfinite(found).sum() > 1 else ends[np.isfinite(ends)]
        )
        wide = len(ticks) > 1 and np.nanmin(ends) > 0 and ticks[-1] > 20 * ticks[0] and is_geometric(ticks)
        axes.append(Axis(name, ticks, log=bool(wide)))
    return axes


def _with_places(branch: Branch, axes: Sequence[Axis]) -> pd.DataFrame:
    """The rows, with the crossing under its own name, and any axis that follows from it."""
    rows = branch.rows.assign(**{branch.searched: branch.rows[CROSSING]})
    for axis in (
        axis for axis in axes if axis.name not in (branch.along, branch.searched) and not axis.categories
    ):
        at, *ends = (branch.points([axis], rows[name])[:, 0] for name in (CROSSING, "ci_low", "ci_high"))
        low, high = np.sort(ends, axis=0)
        if not np.array_equal(low, high):
            rows = rows.assign(**{axis.name: at, f"{axis.name}_low": low, f"{axis.name}_high": high})
    return rows


def draw(panel: Panel, scene: Scene, branches: Sequence[Branch], axes: Sequence[Axis]) -> None:
    for axis, which in zip(axes, "xy", strict=True):
        axis.apply(panel.ax, which)
    named = list(dict.fromkeys(branch.look["label"] for branch in branches))
    for number, branch in enumerate(branches):
        shift = 0.6 * ((named.index(branch.look["label"]) + 0.5) / len(named) - 0.5)
        repeated = any(other.look["label"] == branch.look["label"] for other in branches[:number])
        look = branch.look | ({"label": None} if repeated else {})
        _measured(panel, branch, axes, look, np.array([shift * bool(axis.categories) for axis in axes]))
    panel.explained["boundary"] = _BAND
    models = [
        between(x)
        for each in branches
        for between, ends in zip(each.betweens, each.ranges.tolist(), strict=True)
        if between
        for x in (*ends, sum(ends) / 2)
    ]
    lines = guides.thresholds(scene, [model for model in models if model is not None], exact=scene.exact)
    for guide in lines if "threshold" in scene.style.overlays else ():
        _theory(panel, guide, branches, axes)
    if scene.exact and "prediction" in scene.style.overlays:
        for rate in pd.concat(branch.rows["rate"] for branch in branches).unique():
            _theory(
                panel,
                guides.prediction(rate),
                [each for each in branches if each.rows["rate"].iloc[0] == rate],
                axes,
                own=True,
            )


def _measured(panel: Panel, branch: Branch, axes: Sequence[Axis], look: looks.Look, shift: Floats) -> None:
    ax, rows, colour = panel.ax, branch.rows, look["color"]
    at, low, high = (branch.points(axes, rows[name]) + shift for name in (CROSSING, "ci_low", "ci_high"))
    placed = np.asarray(np.isfinite(at + low + high).all(axis=1))
    at[~placed] = np.nan
    joined = (
        branch.reach < 0
        and rows[branch.along].is_unique
        and is_number(rows[branch.along])
        and not shift.any()
    )
    runs = np.split(np.arange(len(rows)), np.flatnonzero(np.diff(placed) | (not joined)) + 1)
    for run in (run for run in runs if placed[run[0]]):
        if len(run) > 1:
            ax.fill(
                *np.vstack([low[run], high[run][::-1]]).T, color=colour, alpha=0.3, linewidth=0, gid="band"
            )
        else:
            ax.plot(*np.vstack([low[run], high[run]]).T, gid="bar", **looks.line(0.7, colour))
    sharp = (rows["status"] == "found").to_numpy()
    small = looks.marker(look["marker"], 0.75 if joined else 1, colour, zorder=2.5)
    ax.plot(*at.T, markevery=sharp.tolist(), **looks.mixed(small, look, {"ls": "-" if joined else ""}))
    if (wide := placed & ~sharp).any():
        ax.plot(*at[wide].T, **looks.mixed(small, hollow()))
        for status in rows["status"][wide].unique():
            panel.key(f"wide interval: {status}", looks.marker("o", 1, "0.4", **hollow()), _WIDE)
    if not placed.all():
        # What is not established of an interval is the end of the range.
        bounds = np.where(rows[["ci_low", "ci_high"]].isna(), branch.ranges, rows[["ci_low", "ci_high"]]).T
        ends = np.stack([branch.points(axes, each) + shift for each in bounds], axis=1)
        for number in np.flatnonzero(~placed).tolist():
            at[number] = _unplaced(panel, branch, number, ends[number], colour)
    panel.note(at[:, 0], at[:, 1], rows.index)


def _unplaced(panel: Panel, branch: Branch, number: int, ends: Floats, colour: str) -> Floats:
    """Draw a search that found no crossing, between the ends of its range. Returns where its mark is."""
    row, between = branch.rows.iloc[number], branch.betweens[number]
    label = row["status"].replace("always", "rate always") + f" {100 * row['rate']:g}%" * (
        "always" in row["status"]
    )
    signals = [
        getattr(between and between(end), "signal", math.nan) for end in branch.ranges[number].tolist()
    ]
    if branch.searched == "signal":
        signals = branch.ranges[number].tolist()
    if row["status"].startswith("always") and abs(signals[1] - signals[0]) > 0:
        # A rate that is too high everywhere would cross beyond the end with the weaker signal.
        end = int((signals[1] > signals[0]) != (row["status"] == "always above"))
        step = ends[end] - ends[1 - end]
        upright = abs(step[1]) * abs(ends[:, 0]).max() >= abs(step[0]) * abs(ends[:, 1]).max()
        shape = ("<>", "v^")[int(upright)][int(step[int(upright)] > 0)]
        face = hollow() if row["status"] == "always below" else {}
        panel.ax.plot(*ends[end], gid=row["status"], **looks.marker(shape, 1.6, colour, **face))
        panel.key(f"no crossing: {label}", looks.marker(shape, 1.6, "0.4", **face), _OUTSIDE)
        return ends[end]  # type: ignore[no-any-return]
    panel.ax.plot(*ends.T, **looks.line(0.6, colour, linestyle=":"))
    panel.ax.plot(*ends.mean(axis=0), gid=row["status"], **looks.marker("x", 1.3, colour))
    panel.key(f"no crossing: {label}", looks.marker("x", 1.3, "0.4"), _UNKNOWN)
    return ends.mean(axis=0)


def _theory(
    panel: Panel, guide: guides.Guide, branches: Sequence[Branch], axes: Sequence[Axis], own: bool = False
) -> None:
    """A line for each branch. A threshold that several share is drawn once, in no colour of theirs."""
    drawn: list[tuple[Branch, Floats, list[str | None]]] = []
    for branch in branches:
        if branch.plane is None:
            _at_rows(panel, guide, branch, axes)
            continue
        twins = [
            each
            for each in drawn
            if (not own or each[0].colour == branch.colour) and _shares(guide, *each[:2], branch)
        ]
        colours = twins[0][2] if twins else []
        colours.append(branch.colour)
        (start, end, _), _ = branch.spans()
        if not any(twin.spans()[0][0] <= start and end <= twin.spans()[0][1] for twin, _, _ in twins):
            drawn.append(
                (branch, branch.within_ranges(guide.curve(branch.plane, branch.spans(), [12, 3])), colours)
            )
    several = len({branch.colour for branch in branches}) > 1
    if (
        several
        and guide.look["linestyle"] == "-"
        and any(len(set(each[2])) == 1 for each in drawn if len(each[1]))
    ):
        guide = replace(
            guide, look=guide.look | {"linestyle": looks.LONG_DASHES}
        )  # unlike the measured lines
    for branch, curve, colours in drawn:
        row, plane = branch.rows.iloc[0].to_dict(), branch.plane
        assert plane is not None
        direct = {axis.name for axis in axes} == {branch.along, branch.searched}
        points = [
            branch.point(axes, row | {branch.along: u}, None if direct else plane(u, v), v)
            if u == u
            else [u, u]
            for u, v in curve.tolist()
        ]
        colour = branch.colour if several and len(set(colours)) == 1 else None
        guide.draw(panel, *np.reshape(points, (-1, 2)).T, color=colour or guide.look["color"])


def _shares(guide: guides.Guide, first: Branch, curve: Floats, second: Branch) -> bool:
    """Whether the line that was traced for one branch is the other's too."""
    assert first.plane is not None and second.plane is not None
    alike = all(getattr(first, name) == getattr(second, name) for name in ("along", "searched"))
    points = curve[np.isfinite(curve).all(axis=1)]
    if not alike or first.rows[BRANCH].iloc[0] != second.rows[BRANCH].iloc[0] or not len(points):
        return False
    tried = points[np.linspace(0, len(points) - 1, 7).astype(int)[1:-1]].tolist()
    pairs = np.array([[guide.at(each, u, v) for each in (first.plane, second.plane)] for u, v in tried])
    pairs = pairs[np.isfinite(pairs).all(axis=1)]
    return len(pairs) > 2 and bool(np.allclose(pairs[:, 0], pairs[:, 1], rtol=0, atol=1e-3))


def _at_rows(panel: Panel, guide: guides.Guide, branch: Branch, axes: Sequence[Axis]) -> None:
    """Where the sweep is a list with nothing between its entries, a short dash at each."""
    roots: list[Any] = [
        guide.roots(between, branch.searched_span())[:1] if between else [] for between in branch.betweens
    ]
    points = branch.points(axes, [next(iter(each), math.nan) for each in roots])
    across = axes[0].name != branch.searched
    dash = looks.marker(
        "_" if across else "|", 4 if guide.look["linestyle"] == "-" else 2, guide.look["color"]
    )
    if np.isfinite(points).all(axis=1).any():
        own = {"color": branch.colour} if branch.colour and guide.name.startswith("prediction") else {}
        panel.ax.plot(*points.T, gid=guide.name, **looks.mixed(dash, own))
        panel.key(guide.label, dash, guide.meaning)
