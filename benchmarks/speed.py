"""The tables of docs/speed.md, on one core. Run it while nothing else runs.

    python benchmarks/speed.py [--quick] [--old PYTHON] [--seed 0] [--largest 1e6] [SECTION ...]

`--old` names the interpreter of another release, which then runs the same trials in turn with this one.
`--quick` takes under three minutes: fewer trials and cells, up to n = 100,000, with no igraph.
"""

import argparse
import ctypes
import math
import platform

import cells
import operators
import parts
import whole
from threadpoolctl import threadpool_limits
from timing import geometric_mean, table

SECTIONS = (
    "fixed drawn million memory starter interfaces estimators operator building sampling solvers ceiling"
)
QUICK = ["fixed", "drawn"]
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4  # from malloc.h


def summary(name, groups):
    """Each group of rows counts alike, however many it has."""
    rows = [row for group in groups for row in group]
    found = {"cells": name, "count": len(rows), "least": min(row["× SciPy"] for row in rows)}
    for column in rows[0]:
        if column.startswith("×"):
            timed = [[row[column] for row in group if not math.isnan(row[column])] for group in groups]
            means = [geometric_mean(values) for values in timed if values]
            found[column] = geometric_mean(means) if means else math.nan
        elif column.startswith("same"):
            counts = [map(int, row[column].split(" of ")) for row in rows]
            found[column] = "{} of {}".format(*map(sum, zip(*counts, strict=True)))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=SECTIONS)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--old", metavar="PYTHON")
    parser.add_argument("--seed", type=int, default=0, help="from which the cells are drawn")
    parser.add_argument("--largest", type=float, default=1e6, help="n")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS.split()):
        parser.error(f"no such section: {unknown.pop()}")
    quick, old = arguments.quick, arguments.old
    largest = int(min(arguments.largest, 1e5) if quick else arguments.largest)
    sizes = [n for n in cells.SIZES if n <= largest]
    fixed = [cell for cell in cells.FIXED if cell.model.n <= largest]
    million = [cells.MILLION] * (largest >= 1e6)
    others = {
        "million": ("A million vertices", whole.trials([cells.MILLION], old, quick)),
        "memory": ("Memory at a million vertices", whole.memory(cells.MILLION, old)),
        "starter": ("The starter study", whole.starter(old)),
        "interfaces": ("Interfaces", whole.interfaces(fixed)),
        "estimators": ("Other estimators, ms a trial", whole.estimators(sizes)),
        "operator": ("A user's power iteration", operators.power_iterations(largest)),
        "building": ("Building graphs", operators.building(largest)),
        "sampling": ("Sampling", parts.sampling(fixed)),
        "solvers": ("Eigenvectors", parts.solvers(fixed)),
        "ceiling": ("The ceiling", parts.ceiling(fixed + million)),
    }
    every = [section for section in SECTIONS.split() if million or section not in ("million", "memory")]
    for section in arguments.sections or (QUICK if quick else every):
        if section == "fixed":
            rows = table("Fixed cells", whole.trials(fixed, old, quick))
            table("Geometric mean", [summary("fixed", [rows])])
        elif section == "drawn":
            drawn = cells.drawn(arguments.seed, sizes, 10**5 if quick else 10**6)
            rows = table("Drawn cells", whole.trials(drawn, old, quick))
            by_size = {n: [row for row in rows if row["model"].n == n] for n in sizes}
            means = [summary(f"n={n:,}", [some]) for n, some in by_size.items()]
            table("Geometric means", [*means, summary("all", by_size.values())])
        else:
            table(*others[section])


def keep_freed_memory():
    """Spare SciPy, which runs in this process, the page faults of its large arrays.

    On a virtual machine they can slow it fivefold. The trials that it is compared with pay for theirs.
    """
    if platform.libc_ver()[0] == "glibc":
        for setting, value in ((M_MMAP_MAX, 0), (M_TRIM_THRESHOLD, -1)):
            ctypes.CDLL(None).mallopt(setting, value)


if __name__ == "__main__":
    keep_freed_memory()
    with threadpool_limits(1):
        main()
