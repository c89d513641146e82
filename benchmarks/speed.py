"""The tables of docs/speed.md, on one core. Run it while nothing else runs.

python benchmarks/speed.py [--seed 0] [--largest 1e6] [--plot FILE] [SECTION ...]
"""

import argparse
import math

import cells
import parts
import whole
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits
from timing import geometric_mean, table

SECTIONS = ["fixed", "drawn", "million", "interfaces", "estimators", "sampling", "solvers", "ceiling"]


def summary(name, rows):
    igraph = [row["× igraph"] for row in rows if not math.isnan(row["× igraph"])]
    same = [map(int, row["same outcome"].split(" of ")) for row in rows]
    return {
        "cells": name,
        "count": len(rows),
        "× SciPy": geometric_mean(row["× SciPy"] for row in rows),
        "least": min(row["× SciPy"] for row in rows),
        "most": max(row["× SciPy"] for row in rows),
        "× igraph": geometric_mean(igraph) if igraph else math.nan,
        "same outcome": "{} of {}".format(*map(sum, zip(*same, strict=True))),
    }


def plot(by_size, path):
    figure = Figure(figsize=(5.5, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, label, marker in (("igraph", "igraph", "^"), ("SciPy", "SciPy", "s"), ("ours", "planted", "o")):
        times = {n: [row[f"{name}, ms"] for row in rows] for n, rows in by_size.items()}
        # A mean over some of the cells of a size would not be comparable with the others.
        whole_sizes = [n for n in times if not any(map(math.isnan, times[n]))]
        (line,) = axes.loglog(
            whole_sizes, [geometric_mean(times[n]) for n in whole_sizes], marker=marker, label=label
        )
        for n, values in times.items():
            axes.loglog([n] * len(values), values, marker, color=line.get_color(), alpha=0.25, markersize=3)
    axes.set(xlabel="n", ylabel="ms a trial", title="Drawn cells, and their geometric mean")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=130)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--seed", type=int, default=0, help="from which the cells are drawn")
    parser.add_argument("--largest", type=float, default=1e6, help="n")
    parser.add_argument("--plot", help="where to save the plot of time against n")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {unknown.pop()}")
    sizes = [n for n in cells.SIZES if n <= arguments.largest]
    fixed = [cell for cell in cells.FIXED if cell.model.n <= arguments.largest]
    million = [cells.MILLION] * (arguments.largest >= 1e6)
    others = {
        "million": ("A million vertices", whole.trials(million)),
        "interfaces": ("Interfaces", whole.interfaces(fixed)),
        "estimators": ("Other estimators, ms a trial", whole.estimators(sizes)),
        "sampling": ("Sampling", parts.sampling(fixed)),
        "solvers": ("Eigenvectors", parts.solvers(fixed)),
        "ceiling": ("The ceiling", parts.ceiling(fixed + million)),
    }
    for section in arguments.sections or SECTIONS:
        if section == "fixed":
            table("Geometric mean", [summary("fixed", table("Fixed cells", whole.trials(fixed)))])
        elif section == "drawn":
            rows = table("Drawn cells", whole.trials(cells.drawn(arguments.seed, sizes)))
            by_size = {n: [row for row in rows if row["model"].n == n] for n in sizes}
            means = [summary(f"n={n:,}", some) for n, some in by_size.items()]
            # Each size counts alike, however many cells it has.
            overall = summary("all", rows) | {"× SciPy": geometric_mean(mean["× SciPy"] for mean in means)}
            table("Geometric means", [*means, overall])
            if arguments.plot:
                plot(by_size, arguments.plot)
        else:
            table(*others[section])


if __name__ == "__main__":
    # Until it has freed a large block, glibc maps each big array afresh, which can slow SciPy threefold.
    bytearray(30_000_000)
    with threadpool_limits(1):
        main()
