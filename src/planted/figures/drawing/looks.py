"""Colours, markers and line styles: what makes the figures one family.

Widths and sizes are multiples of Matplotlib's settings, so that they follow the user's.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps, patheffects, rcParams
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb

Look = dict[str, Any]

#: The papers' blue and green. Lightness rises throughout, so that a rate can be read in greyscale.
RATE = LinearSegmentedColormap.from_list("rate", ["#24479a", "#2779a8", "#3aa6a0", "#7ccb8c", "#c4ea9e"])

PAPER = {
    "font.size": 8,
    "axes.titlesize": "medium",
    "axes.titlepad": 4,
    "axes.labelpad": 2,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1,
    "lines.markersize": 3.2,
    "lines.markeredgewidth": 0.6,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3
    **{f"{tick}.{key}": 2.5 for tick in ("xtick", "ytick") for key in ("major.size", "major.pad")},
    **{f"{tick}.major.width": 0.6 for tick in ("xtick", "ytick")},
    **{f"{tick}.labelsize": "small" for tick in ("xtick", "ytick")},
}

_OURS = {
    "spectral-one": ("#0072b2", "o"),
    "spectral-two": ("#d55e00", "s"),
    "tuned-one": ("#56b4e9", "v"),
    "tuned-two": ("#e69f00", "^"),
    "mle": ("#009e73", "D"),
    "genie": ("#555555", "X"),
    "polished": ("#cc79a7", "P"),
    "spectral-reduced": ("#7b3294", "<"),
    "sdp": ("#a6761d", ">"),
    "sdp-exact": ("#b2182b", "p"),
    "degree": ("#999933", "d"),
    "bp": ("#332288", "h"),
    "bethe-hessian": ("#44aa99", "H"),
    "fit": ("#aa4499", "*"),
}
_SPARE = ("#e7298a", "#66a61e", "#882255", "#17becf", "#8c564b", "#8a6fe8")
_MARKERS = "osv^DP<>pXd"
_THRESHOLD_DASHES = (
    "-",
    (0, (6, 1.5, 1, 1.5)),
    (0, (6, 1.5, 1, 1.5, 1, 1.5)),
    (0, (12, 2, 3, 2)),
    (0, (1, 1.2)),
)
LONG_DASHES, _SHORT_DASHES = (0, (8, 2)), (0, (2.5, 2))


def of_labels(labels: Iterable[str], colours: Mapping[str, str]) -> dict[str, Look]:
    """A colour and a marker for each label. Ours have their own, and others' follow from their spelling."""
    labels = sorted(set(labels))
    found = {label: _OURS[label] for label in labels if label in _OURS}
    for label in labels:
        if label not in found:
            start = zlib.crc32(label.encode())
            choices = (
                [*_turned(_SPARE, start), *(colour for colour, _ in _OURS.values())],
                _turned(_MARKERS, start),
            )
            used = [[look[part] for look in found.values()] for part in (0, 1)]
            found[label] = min(choices[0], key=used[0].count), min(choices[1], key=used[1].count)
    return {label: {"color": colours.get(label, c), "marker": m} for label, (c, m) in found.items()}


def shade(look: Look, share: float) -> Look:
    """The look's colour, from light at a share of 0 to dark at 1, for the values of a swept option."""
    colour = np.array(to_rgb(look["color"]))
    return look | {"color": to_hex(tuple(colour + abs(share - 0.5) * ((share < 0.5) - colour)))}


def in_order(values: Sequence[Any]) -> dict[Any, Look]:
    """From light to dark, for lines that differ in a number such as n."""
    colours = colormaps["plasma"](np.linspace(0.05, 0.8, len(values))[::-1])
    return {v: {"color": to_hex(c), "marker": m} for v, c, m in zip(values, colours, cycle(_MARKERS))}


def mixed(*looks: Mapping[str, Any]) -> Look:
    """The later on top of the earlier."""
    return {key: value for look in looks for key, value in look.items()}


def line(width: float = 1, colour: str | None = None, **more: Any) -> Look:
    return {
        "color": colour or rcParams["text.color"],
        "linewidth": width * rcParams["lines.linewidth"],
        **more,
    }


def marker(shape: Any, size: float = 1, colour: str | None = None, **more: Any) -> Look:
    size *= rcParams["lines.markersize"]
    return {"color": colour or rcParams["text.color"], "marker": shape, "markersize": size, "ls": "", **more}


def threshold(number: int, colour: str | None = None) -> Look:
    """The look of a model's first analytic line, its second, and so on."""
    return line(0.8, colour, linestyle=_THRESHOLD_DASHES[number % len(_THRESHOLD_DASHES)], zorder=1.8)


def prediction(colour: str | None = None) -> Look:
    return line(0.7, colour or "0.4", linestyle=_SHORT_DASHES, zorder=1.9)


def rimmed(look: Look, colour: str, rim: str) -> Look:
    """A line that can be followed over both ends of a colour map."""
    stroke = patheffects.withStroke(linewidth=1.8 * look["linewidth"], foreground=rim, alpha=0.75)
    return look | {"color": colour, "path_effects": [stroke]}


def _turned(choices: Sequence[str], start: int) -> list[str]:
    return [choices[(start + step) % len(choices)] for step in range(len(choices))]
