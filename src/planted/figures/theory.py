"""The figures that need no success rates, and so are no study."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import PowerNorm

from planted.estimators.spectral.entrywise import entrywise_errors
from planted.figures.drawing import axes, files, looks, styling
from planted.figures.drawing.sheet import Sheet
from planted.figures.reading.words import settings
from planted.models.block import BlockModel
from planted.models.cpds import CPDS
from planted.models.csbm import CSBM
from planted.models.pds import PDS
from planted.theory import critical_t, geometry, one_matrix_threshold


def draw_theory(out_dir: Path) -> None:
    """Write the figures, and the report's index of them."""
    entries = []
    with styling.paper():
        for draw in (dissonance, price, entrywise):
            sheet, caption = draw()
            sheet.arrange(sheet.topic)
            entries.append(files.save(sheet, out_dir / draw.__name__, sheet.topic, caption))
    files.write_index(
        out_dir, entries, title="The theory behind the diagrams", caption="", text="", warning=""
    )


def dissonance(n: int = 5000) -> tuple[Sheet, str]:
    """Figure 1 of the two-matrix paper, computed."""
    shape = {"n": n, "rho": 0.5, "p1": 0.9, "p2": 0.1, "q": 0.5}
    unit = CSBM(t=1, **shape)
    t_c, t_one, plane = critical_t(unit), one_matrix_threshold(unit), geometry.viewing_plane(unit)
    weights, offset = geometry.one_matrix_boundary(unit)
    normal, touch = plane @ weights, plane @ geometry.touching_point(unit)
    sheet = Sheet("Dissonance ranges near the threshold", f"csbm: {settings(shape)}; one graph a panel", 1)
    found = []
    for ratio, side in ((0.5, "below"), (1, "at"), (2, "above")):
        model = CSBM(t=round(ratio * t_c, 6), **shape)
        graph, truth = model.sample()
        profiles = np.hstack(graph.profiles(truth, 2)) / (model.t * np.log(n))
        ax = sheet.panel(f"{side} the threshold: t = {model.t:.3g}").ax
        for community, colour in enumerate(("#0072b2", "#d55e00")):
            own = profiles[truth == community]
            label = rf"$\mathrm{{DR}}_{{1/t}}({community + 1})$, with its vertices"
            edge = geometry.outline(model, community, 1 / model.t, plane).T
            look: looks.Look = {"edgecolor": colour, "linewidth": 0.9, "linestyle": ("-", "--")[community]}
            ax.fill(*edge, facecolor=(colour, 0.15), label=label, **look)
            ax.plot(*plane @ own.T, ".", color=colour, markersize=1.6, markeredgewidth=0, rasterized=True)
        ax.axvline(0, label=r"best separation, $\langle w^*\!,x\rangle=0$", **looks.threshold(0))
        nearest = offset * normal / (normal @ normal)
        along = nearest + np.array([-normal[1], normal[0]]) / np.linalg.norm(normal) / 100
        ax.axline(tuple(nearest), tuple(along), label="best with one matrix", **looks.threshold(1))
        ax.plot(
            *touch,
            label="$x^*$, where they touch at $t_c$",
            **looks.marker("*", 2.5, "#d7191c", markeredgecolor="white"),
        )
        ax.set(xlabel=r"profile along $w^*\!$", ylabel=r"profile across $w^*\!$")
        along, across = plane @ profiles.T
        found.append(
            pd.DataFrame({"t": model.t, "community": truth + 1, "along": along, "across": across}).round(5)
        )
    sheet.data, first = pd.concat(found), sheet.panels[0].ax
    sheet.result = (
        f"In this model two matrices suffice from t = {t_c:.3g}, and one only from t = {t_one:.3g}."
    )
    limits = {"xlim": first.get_xlim(), "ylim": first.get_ylim()}
    for panel in sheet.panels:
        panel.ax.set(**limits)
    caption = (
        'Figure 1 of "The power of two matrices in spectral algorithms", computed. A degree profile is a '
        "vertex's present and absent pairs toward each community, over t·log n; as n grows, a community's "
        "profiles fill its dissonance range. The four dimensions are projected on the plane in which both "
        "separating hyperplanes are lines. At finite n the profiles thin out well inside the ranges, "
        "which is "
        "why recovery starts below the threshold."
    )
    return sheet, caption


def price(steps: int = 30) -> tuple[Sheet, str]:
    """t_one/t_c over (p1, p2)."""
    centres = [Fraction(2 * i + 1, 2 * steps) for i in range(steps)]
    models = (
        CSBM(1000, rho, 1, p1, p2, q)
        for rho, q in ((Fraction(1, 2), Fraction(1, 2)), (Fraction(3, 10), Fraction(1, 5)))
        for p1, p2 in product(centres, centres)
    )
    table = pd.DataFrame(
        {name: float(model.exact(name)) for name in ("rho", "q", "p1", "p2")}
        | {"ratio": one_matrix_threshold(model) / critical_t(model)}
        for model in models
    )
    sheet = Sheet("The price of one matrix", "csbm, as n grows", 1, data=table)
    norm = PowerNorm(0.5, 1, table["ratio"].max())
    colours = ScalarMappable(norm, "magma_r")
    sheet.colours = colours, r"$t_\mathrm{one}\,/\,t_c$"
    edges = np.linspace(0, 1, steps + 1)
    for (rho, q), rows in table.groupby(["rho", "q"], sort=False):
        place = settings({"rho": rho, "q": q})
        ax = sheet.panel(place).ax
        ratios = rows["ratio"].to_numpy().reshape(steps, steps).T
        ax.pcolormesh(edges, edges, ratios, cmap=colours.cmap, norm=norm, edgecolors="face", linewidth=0.4)
        middles = np.array(centres, dtype=float)
        levels = ax.contour(middles, middles, ratios, [1.01, 1.1], colors="black", linewidths=0.5)
        levels.set_linestyle(["--", "-"])
        for level, dashes in zip(levels.levels, ("--", "-"), strict=True):
            ax.plot([], [], color="black", linewidth=0.5, linestyle=dashes, label=f"ratio {level:g}")
        lines = np.array([[0, 1, np.nan, q, q, np.nan, 0, 1], [0, 1, np.nan, 0, 1, np.nan, q, q]])
        ax.plot(
            *lines,
            linestyle=":",
            label="no price: $p_1$, $p_2$ and $q$ not distinct",
            **looks.line(0.7, "0.35"),
        )
        ax.set(xlabel=axes.label("p1"), ylabel=axes.label("p2"))
    small, most = (table["ratio"] < 1.01).mean(), table["ratio"].max()
    sheet.result = f"The ratio is below 1.01 on {small:.0%} of these cells, and at most {most:.2f}."
    caption = (
        "The factor by which the best algorithm on one matrix needs more revealed pairs than the "
        "information-theoretic threshold, which two matrices reach. The paper proves that it exceeds 1 "
        f"wherever p1, p2 and q are distinct; here it is computed, at the centres of {steps}×{steps} cells."
    )
    return sheet, caption


def entrywise(
    sizes: tuple[int, ...] = (1000, 2500, 7000, 20_000, 50_000), trials: int = 5
) -> tuple[Sheet, str]:
    """The entrywise approximation of eigenvectors, on which both papers' proofs rest."""
    families: list[Callable[[int], BlockModel]] = [
        lambda n: CPDS(n, rho=0.25, t=12, p=0.9, q=0.2),
        lambda n: PDS(n, rho=0.25, a=40, b=10),
        lambda n: PDS(n, rho=0.25, a=15, b=1),
    ]
    measures = (
        ("first_order", r"$\sqrt{n}\,\Vert u_i-Au_i^*/\lambda_i^*\Vert_\infty$", "#0072b2", "white"),
        ("expectation", r"$\sqrt{n}\,\Vert u_i-u_i^*\Vert_\infty$", "#d55e00", "#d55e00"),
    )
    sheet = Sheet("Eigenvector noise: the entrywise approximation", f"{trials} graphs a point", 1)
    found = []
    for family in families:
        models = [family(n) for n in sizes]
        shape = {name: value for name, value in models[0].parameters.items() if name != "n"}
        place = f"{models[0].name}: {settings({name: float(models[0].exact(name)) for name in shape})}"
        errors = np.array([[entrywise_errors(model, 0, i) for i in range(trials)] for model in models])
        # Each by n, measure and eigenvector.
        low, middle, high = np.quantile(errors, [0.25, 0.5, 0.75], axis=1)
        ax = sheet.panel(place).ax
        for (i, (name, formula, colour, face)), j in product(enumerate(measures), range(2)):
            look = {"color": colour, "markerfacecolor": face, "marker": "os"[j], "linestyle": ("-", "--")[j]}
            look["label"] = f"{formula}, $i={j + 1}$"
            sheet.panels[-1].points(np.array(sizes), middle[:, i, j], low[:, i, j], high[:, i, j], look)
            columns = {"n": sizes, "median": middle[:, i, j], "q25": low[:, i, j], "q75": high[:, i, j]}
            identity = {"model": models[0].name, **{key: str(value) for key, value in shape.items()}}
            found.append(pd.DataFrame(identity | {"against": name, "eigenvector": j + 1} | columns))
        axes.Axis("n", np.array(sizes, dtype=float), log=True).apply(ax, "x")
        axes.set_logarithmic(ax, "y", 100)
        ax.set(ylabel="scaled entrywise error")
    sheet.share("y")
    sheet.data = pd.concat(found)
    caption = (
        "How far the two eigenvectors of spectral-one's matrix lie from their first-order approximation "
        "Au*/λ*, and from the expected matrix's u*, whose entries are of size 1/√n: medians, with "
        "quartiles. The papers prove that the first distance vanishes as n grows. It does so too slowly to "
        "be seen here, so at any n that can be simulated it is a noise that a spectral algorithm must "
        "overcome. In the last panel λ2* has not yet left the bulk of the spectrum: the second eigenvector "
        "is noise, and its two errors coincide and still grow."
    )
    return sheet, caption
