"""Colours, line styles, axes and text: what makes the figures one family."""

import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import cycle
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib import colormaps, patheffects, ticker
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.markers import MarkerStyle
from numpy.typing import ArrayLike

from planted.arrays import Floats
from planted.figures.table import PARAMETERS

Style = dict[str, Any]

#: The papers' blue and green. Lightness rises throughout, so that a rate can be read in greyscale.
RATE = LinearSegmentedColormap.from_list("rate", ["#24479a", "#2779a8", "#3aa6a0", "#7ccb8c", "#c4ea9e"])

_HALO = [patheffects.withStroke(linewidth=1.6, foreground="white", alpha=0.7)]
_RIM = [patheffects.withStroke(linewidth=1.25, foreground="#222222")]
THRESHOLD: Style = {"color": "black", "linewidth": 0.9, "path_effects": _HALO}
ONE_MATRIX: Style = THRESHOLD | {"linestyle": (0, (5, 1.5, 1, 1.5))}
MEASURED: Style = {"color": "white", "linewidth": 0.7, "path_effects": _RIM, "zorder": 2.2}
MEASURED_UPPER: Style = MEASURED | {"linestyle": (0, (0.1, 2.6)), "dash_capstyle": "round", "zorder": 2.1}
PREDICTED: Style = MEASURED | {"color": "#ff9d2e", "linestyle": (0, (4, 3.5)), "zorder": 2.3}
NOISE: Style = {
    "marker": "D",
    "color": "#ff9fd2",
    "markeredgecolor": "#5c0a3a",
    "linestyle": "",
    "zorder": 2.4,
}
SPLIT: Style = {"marker": MarkerStyle("D", "left").rotated(deg=45), "markersize": 5, "markeredgewidth": 0}
SPLIT |= {"color": RATE(0.1), "markerfacecoloralt": RATE(0.8), "linestyle": ""}
GENIE_CURVE: Style = {"color": "0.35", "linewidth": 0.7, "linestyle": (0, (4, 2.5))}
PLAN_CURVE: Style = GENIE_CURVE | {"linewidth": 0.9, "linestyle": (0, (1, 1.3))}
CHOICE: Style = {"marker": "*", "markersize": 10, "color": "#d7191c", "markeredgecolor": "white"}
CHOICE |= {"markeredgewidth": 0.6, "linestyle": "", "clip_on": False, "zorder": 5}
GUIDE: Style = {"color": "0.35", "linewidth": 0.7}
_POINTS: Style = {"markersize": 3, "linewidth": 0.9, "elinewidth": 0.6, "markeredgewidth": 0.6}

_COLOURS = {
    "spectral-one": "#0072b2",
    "spectral-two": "#d55e00",
    "tuned-one": "#56b4e9",
    "tuned-two": "#e69f00",
    "mle": "#009e73",
    "genie (oracle)": "#222222",
    "polished": "#cc79a7",
    "spectral-reduced": "#7b3294",
    "sdp": "#a6761d",
    "sdp-exact": "#b2182b",
    "degree": "#888888",
}
_MARKERS = "osv^DxP<>p*h"

_SETTINGS = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.titlepad": 4,
    "axes.labelpad": 2,
    "axes.linewidth": 0.6,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "xtick.major.pad": 2,
    "ytick.major.pad": 2,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3
}


def like(look: Style, **changes: Any) -> Style:
    return look | changes


def paper() -> AbstractContextManager[None]:
    """The settings of the published figures, whatever the user's matplotlibrc says."""
    return matplotlib.style.context(["default", _SETTINGS])


def literal(text: str, width: int = 32) -> str:
    r"""Text, wrapped, that Matplotlib neither sets as mathematics nor leaves out of a legend.

    >>> literal("_a $b$")
    '\u200b_a \\$b\\$'
    """
    lines = [
        line for part in text.splitlines() for line in textwrap.wrap(part, width, break_on_hyphens=False)
    ]
    return "\u200b" * text.startswith("_") + "\n".join(lines).replace("$", r"\$")


def axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot  # only notebooks need its global state

    return pyplot.subplots()[1]


def draw_points(ax: Axes, x: ArrayLike, y: ArrayLike, bars: ArrayLike | None, look: Style) -> None:
    """The bars are pale, so that those of several curves do not hide each other's points."""
    ax.errorbar(x, y, bars, ecolor=to_rgba(look["color"], 0.5), **_POINTS | look)


def estimator_styles(names: Sequence[str]) -> dict[str, Style]:
    """Ours look the same in every figure. Others take the looks that are left."""
    looks = [{"color": c, "marker": m} for c, m in zip(_COLOURS.values(), _MARKERS, strict=False)]
    ours = dict(zip(_COLOURS, looks, strict=True))
    spare = [look for name, look in ours.items() if name not in names]
    more = ({"color": c, "marker": m} for c, m in zip(cycle(_COLOURS.values()), cycle(_MARKERS[::-1])))
    return {name: ours.get(name) or (spare.pop(0) if spare else next(more)) for name in names}


def ordered_styles(values: Sequence[Any]) -> dict[Any, Style]:
    """From light to dark."""
    colours = colormaps["inferno"](np.linspace(0.05, 0.75, len(values))[::-1])
    return {v: {"color": c, "marker": m} for v, c, m in zip(values, colours, cycle(_MARKERS), strict=False)}


def is_geometric(values: Floats) -> bool:
    """Whether sorted, distinct values span a wide range, more evenly on a logarithmic axis.

    >>> is_geometric(np.array([1.0, 3, 10, 30])), is_geometric(np.array([1.0, 10, 20, 30]))
    (True, False)
    """
    if len(values) < 3 or values[0] <= 0 or values[-1] < 4 * values[0]:
        return False
    steps, ratios = np.diff(values), np.diff(np.log(values))
    return bool(ratios.std() / ratios.mean() < steps.std() / steps.mean())


def set_axis(ax: Axes, which: str, name: str, values: Floats) -> None:
    """Label the "x" or "y" axis with a parameter, and scale it to suit the values."""
    axis = getattr(ax, f"{which}axis")
    axis.set_label_text(_italic(name))
    if is_geometric(values):
        set_logarithmic(ax, which, values[-1] / values[0])
    else:
        # Chosen from the values, not the limits, so that panels with different margins have the same ticks.
        ticks = ticker.MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]).tick_values(values[0], values[-1])
        axis.set_major_locator(ticker.FixedLocator(list(ticks if len(values) > 1 else values)))
        axis.set_major_formatter("{x:g}")
    if name == "n" and len(values) <= 4:
        axis.set_ticks(values, [f"{n:.0f}" for n in values])


def set_logarithmic(ax: Axes, which: str, span: float) -> None:
    """A logarithmic axis, with plain numbers on it where it spans a small enough ratio."""
    ax.set(**{f"{which}scale": "log"})
    axis = getattr(ax, f"{which}axis")
    axis.set_minor_locator(ticker.NullLocator())
    if span <= 1000:
        axis.set_major_locator(
            ticker.LogLocator(subs=(1, 2, 5) if span < 30 else (1, 3) if span < 150 else (1,))
        )
        axis.set_major_formatter("{x:g}")


def _italic(name: str) -> str:
    if name in (*PARAMETERS, "y", "y1", "y2"):
        return r"$\rho$" if name == "rho" else f"${name[0]}{f'_{name[1]}' if name[1:] else ''}$"
    return r"$\alpha'$" if name == "alpha" else literal(name)
