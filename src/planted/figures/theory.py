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
from planted.figures import style
from planted.figures.sheet import Sheet, save_all, write_index
from planted.figures.table import settings
from planted.models.block import BlockModel
from planted.models.cpds import CPDS
from planted.models.csbm import CSBM
from planted.models.pds import PDS
from planted.theory import critical_t, geometry, one_matrix_threshold


def draw_theory(out_dir: Path) -> None:
    with style.paper():
        entries = save_all((draw() for draw in (dissonance, price, entrywise)), out_dir)
    write_index(out_dir, "The theory behind the diagrams", "", entries)


def dissonance(n: int = 5000) -> Sheet:
    """Figure 1 of the two-matrix paper, computed."""
    shape = {"n": n, "rho": 0.5, "p1": 0.9, "p2": 0.1, "q": 0.5}
    unit = CSBM(t=1, **shape)
    t_c, t_one, plane = critical_t(unit), one_matrix_threshold(unit), geometry.viewing_plane(unit)
    weights, offset = geometry.one_matrix_boundary(unit)
    normal, touch = plane @ weights, plane @ geometry.touching_point(unit)
    sheet = Sheet(
        "dissonance",
        "Dissonance ranges near the threshold",
        f"csbm: {settings(shape)}; one graph a panel",
        3,
        1,
    )
    for ratio, side in ((0.5, "below"), (1, "at"), (2, "above")):
        model = CSBM(t=round(ratio * t_c, 6), **shape)
        graph, truth = model.sample()
        profiles = np.hstack(graph.profiles(truth, 2)) / (model.t * np.log(n))
        ax = sheet.panel(f"{side} the threshold: t = {model.t:.3g}")
        outside = 0
        for community, colour in enumerate(("#0072b2", "#d55e00")):
            own = profiles[truth == community]
            outside += int(np.sum(geometry.dissonance(model, community, own) > 1 / model.t))
            label = rf"$\mathrm{{DR}}_{{1/t}}({community + 1})$, with its vertices"
            edge = geometry.outline(model, community, 1 / model.t, plane).T
            look: style.Style = {"edgecolor": colour, "linewidth": 0.9, "linestyle": ("-", "--")[community]}
            ax.fill(*edge, facecolor=(colour, 0.15), label=label, **look)
            ax.plot(*plane @ own.T, ".", color=colour, markersize=1.6, markeredgewidth=0, rasterized=True)
        ax.axvline(0, label=r"best separation, $\langle w^*\!,x\rangle=0$", **style.THRESHOLD)
        nearest = offset * normal / (normal @ normal)
        along = nearest + np.array([-normal[1], normal[0]]) / np.linalg.norm(normal) / 100
        ax.axline(tuple(nearest), tuple(along), label="best with one matrix", **style.ONE_MATRIX)
        ax.plot(*touch, label="$x^*$, where they touch at $t_c$", **style.like(style.CHOICE, markersize=8))
        ax.set(xlabel=r"profile along $w^*\!$", ylabel=r"profile across $w^*\!$")
        wrong = [
            int(np.sum((score > 0) != (truth == 0)))
            for score in (profiles @ plane[0], profiles @ weights - offset)
        ]
        sheet.findings.append(
            f"At t = {ratio:g}·t_c, the best line misplaces {wrong[0]} of the {n:,} vertices and the "
            f"one-matrix line {wrong[1]}; {outside} lie outside their own range."
        )
    first = next(iter(sheet.panels))
    limits = {"xlim": first.get_xlim(), "ylim": first.get_ylim()}
    for ax in sheet.panels:
        ax.set(**limits)
    sheet.caption = (
        'Figure 1 of "The power of two matrices in spectral algorithms", computed. A degree profile is a '
        "vertex's present and absent pairs toward each community, over t·log n; as n grows, a community's "
        "profiles fill its dissonance range. The four dimensions are projected on the plane in which both "
        f"separating hyperplanes are lines. The ranges part at t_c = {t_c:.4g}, but the best line that one "
        f"matrix can draw cuts into them until t_one = {t_one:.4g}. At finite n the profiles thin out well "
        "inside the ranges, which is why recovery starts below the threshold."
    )
    return sheet


def price(steps: int = 30) -> Sheet:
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
    sheet = Sheet("price", "The price of one matrix", "csbm, as n grows", 2, 1, table=table)
    norm = PowerNorm(0.5, 1, table["ratio"].max())
    colours = ScalarMappable(norm, "magma_r")
    sheet.colours = colours, r"$t_\mathrm{one}\,/\,t_c$"
    edges = np.linspace(0, 1, steps + 1)
    for (rho, q), rows in table.groupby(["rho", "q"], sort=False):
        place = settings({"rho": rho, "q": q})
        ax = sheet.panel(place)
        ratios = rows["ratio"].to_numpy().reshape(steps, steps).T
        ax.pcolormesh(edges, edges, ratios, cmap=colours.cmap, norm=norm, edgecolors="face", linewidth=0.1)
        middles = np.array(centres, dtype=float)
        levels = ax.contour(middles, middles, ratios, [1.01, 1.1], colors="black", linewidths=0.5)
        levels.set_linestyle(["--", "-"])
        for level, dashes in zip(levels.levels, ("--", "-"), strict=True):
            ax.plot([], [], color="black", linewidth=0.5, linestyle=dashes, label=f"ratio {level:g}")
        lines = np.array([[0, 1, np.nan, q, q, np.nan, 0, 1], [0, 1, np.nan, 0, 1, np.nan, q, q]])
        ax.plot(*lines, linestyle=":", label="no price: $p_1$, $p_2$ and $q$ not distinct", **style.GUIDE)
        style.set_axis(ax, "x", "p1", edges)
        style.set_axis(ax, "y", "p2", edges)
        top = rows.iloc[int(np.argmax(rows["ratio"]))]
        sheet.findings.append(
            f"{place} — The ratio is below 1.01 on {(rows['ratio'] < 1.01).mean():.0%} of the grid, and "
            f"reaches {top['ratio']:.2f} at p1 = {top['p1']:.2f}, p2 = {top['p2']:.2f}."
        )
    sheet.caption = (
        "The factor by which the best algorithm on one matrix needs more revealed pairs than the "
        "information-theoretic threshold, which two matrices reach. The paper proves that it exceeds 1 "
        f"wherever p1, p2 and q are distinct; here it is computed, at the centres of {steps}×{steps} cells."
    )
    return sheet


def entrywise(sizes: tuple[int, ...] = (1000, 2500, 7000, 20_000, 50_000), trials: int = 5) -> Sheet:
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
    sheet = Sheet(
        "entrywise", "The entrywise approximation of the eigenvectors", f"{trials} graphs a point", 3, 1
    )
    found = []
    for family in families:
        models = [family(n) for n in sizes]
        shape = {name: value for name, value in models[0].parameters.items() if name != "n"}
        place = f"{models[0].name}: {settings(shape)}"
        errors = np.array([[entrywise_errors(model, 0, i) for i in range(trials)] for model in models])
        # Each by n, measure and eigenvector.
        low, middle, high = np.quantile(errors, [0.25, 0.5, 0.75], axis=1)
        ax = sheet.panel(place)
        for (i, (name, formula, colour, face)), j in product(enumerate(measures), range(2)):
            look = {"color": colour, "markerfacecolor": face, "marker": "os"[j], "linestyle": ("-", "--")[j]}
            bars = np.array([middle - low, high - middle])[:, :, i, j]
            style.draw_points(ax, sizes, middle[:, i, j], bars, look | {"label": f"{formula}, $i={j + 1}$"})
            columns = {"n": sizes, "median": middle[:, i, j], "q25": low[:, i, j], "q75": high[:, i, j]}
            identity = {"model": models[0].name, **{key: str(value) for key, value in shape.items()}}
            found.append(pd.DataFrame(identity | {"against": name, "eigenvector": j + 1} | columns))
        style.set_axis(ax, "x", "n", np.array(sizes, dtype=float))
        style.set_logarithmic(ax, "y", 100)
        ax.set(ylabel="scaled entrywise error")
        start, end = middle[[0, -1]].max(axis=2)
        sheet.findings.append(
            f"{place} — From n = {sizes[0]:,} to {sizes[-1]:,}, the worse eigenvector's distance from Au*/λ* "
            f"goes from {start[0]:.2f} to {end[0]:.2f}, and its distance from u* from {start[1]:.2f} to "
            f"{end[1]:.2f}."
        )
    sheet.share_y()
    sheet.table = pd.concat(found)
    sheet.caption = (
        "How far the two eigenvectors of spectral-one's matrix lie from their first-order approximation "
        "Au*/λ*, and from the expected matrix's u*, whose entries are of size 1/√n: medians, with "
        "quartiles. The papers prove that the first distance vanishes as n grows. It does so too slowly to "
        "be seen here, so at any n that can be simulated it is a noise that a spectral algorithm must "
        "overcome. In the last panel λ2* has not yet left the bulk of the spectrum: the second eigenvector "
        "is noise, and its two errors coincide and still grow."
    )
    return sheet
