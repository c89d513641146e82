"""The pictures of a fit's report. `facts` are those of fit.json."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize, PowerNorm

from planted.arrays import Array
from planted.graphs.graph import Graph

Facts = Mapping[str, Any]

BLUE, ORANGE = "#24479a", "#d55e00"
EDGES = LinearSegmentedColormap.from_list("edges", ["white", BLUE])
ANSWERS = LinearSegmentedColormap.from_list("answers", [ORANGE, "#d9d9d9", BLUE])
PIXELS = 220  # across the matrix
NAMED = 14  # communities, up to which each has a tick
WRITTEN = 6  # and up to which each block's value is written in it


def matrix(ax: Axes, graph: Graph, labels: Array, k: int) -> None:
    """The pairs, with the vertices in order of community and then of falling degree."""
    side = min(graph.n, PIXELS)
    pixel = np.empty(graph.n, np.int32)
    pixel[np.lexsort((-np.sum(graph.degrees(), axis=0), labels))] = np.arange(graph.n) * side // graph.n
    widths = np.bincount(pixel)

    def density(ends: Array) -> Array:
        counts = np.bincount(pixel[ends[:, 0]] * side + pixel[ends[:, 1]], minlength=side**2).reshape(
            side, side
        )
        shares: Array = (counts + counts.T) / np.outer(widths, widths)
        return shares

    present = density(graph.present.ends())
    observed = present + (density(graph.absent.ends()) if graph.absent else 0)
    # The square root shows a lone pair beside a hub's row.
    ink = np.sqrt(
        np.minimum(observed / np.quantile(observed[observed > 0] if observed.any() else 1, 0.95), 1)
    )
    image = ANSWERS(present / np.maximum(observed, 1e-300))
    image[..., 3] = ink
    ax.imshow(image, extent=(0, graph.n, graph.n, 0), interpolation="nearest")
    sizes = np.bincount(labels, minlength=k)
    for edge in sizes.cumsum()[:-1]:
        for draw in (ax.axhline, ax.axvline):
            draw(edge, color="0.3", linewidth=0.5 if k <= NAMED else 0.2)
    shown = np.flatnonzero(sizes > graph.n / 30)
    _communities(ax, (sizes.cumsum() - sizes / 2)[shown], shown)


def blocks(ax: Axes, facts: Facts) -> None:
    """The fitted probability for each two communities that have vertices."""
    k, censored = np.count_nonzero(facts["sizes"]), facts["alpha"] is not None
    P = np.array(facts["P"])[:k, :k]
    norm = Normalize(0, 1) if censored else PowerNorm(0.5, 0, P.max())
    image = ax.imshow(P, cmap=ANSWERS if censored else EDGES, norm=norm)
    if k <= WRITTEN:
        for (r, s), value in np.ndenumerate(P):
            dark = abs(value - 0.5) > 0.3 if censored else value > 0.4 * P.max()
            size = "medium" if k < 5 else "x-small"
            ax.text(
                s, r, f"{value:.2g}", ha="center", va="center", color="white" if dark else "black", size=size
            )
    else:
        ax.figure.colorbar(image, shrink=0.8)
    shown = np.arange(0, k, 1 if k <= NAMED else 5 if k <= 50 else 10)
    _communities(ax, shown, shown)


def threshold(ax: Axes, facts: Facts) -> None:
    """With even degrees, the signal grows in proportion to the pairs."""
    degree = 2 * facts["pairs"] / (facts["n"] - facts["left_out"])
    signal, even = facts["signal"], facts["even_signal"]
    top = 1.3 * max(even, signal, 1)
    right = degree * np.clip(top / max(even, 1e-9), 1.7, 20)
    ax.axhspan(1, top, color="#c4ea9e", alpha=0.5, linewidth=0)
    ax.axhline(1, color="black", linewidth=0.9)
    ax.annotate("exact recovery", (0, top), (4, -4), textcoords="offset points", va="top")
    ax.plot([0, right], [0, even * right / degree], color=BLUE, linestyle="--", linewidth=0.8)
    ax.plot(degree, signal, "o", color=BLUE, markersize=5, clip_on=False)
    ax.annotate("this graph", (degree, signal), (9, -2), textcoords="offset points", va="center")
    ax.set(xlim=(0, right), ylim=(0, top), xlabel="pairs per vertex", ylabel="signal")


def check(ax: Axes, facts: Facts) -> None:
    """The graph's dispersion among those of the simulated graphs."""
    own, simulated = facts["check"]["dispersion"], facts["check"]["simulated_dispersions"]
    heights = np.linspace(-0.2, 0.2, len(simulated) + 2)[1:-1]
    ax.plot(simulated, heights, "o", color="0.45", markersize=3, fillstyle="none")
    ax.plot(own, 1, "o", color=BLUE if facts["check"]["fits"] else ORANGE, markersize=5, clip_on=False)
    ax.set_yticks([0, 1], ["simulated", "this graph"], rotation=90, va="center")
    ax.set(xlim=(0, 1.15 * max(own, *simulated, 1.3)), ylim=(-0.5, 1.5), xlabel="dispersion")


def _communities(ax: Axes, places: Array, names: Array) -> None:
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(places, [str(name) for name in names])
        axis.set_label_text("community")
    ax.tick_params(length=0)
