"""`read_graph` on a large edge list, against pandas with SciPy, and igraph.

Each runs in a process of its own, keeps names as text, and returns a simple undirected graph.
Run as `python benchmarks/reading.py [edges]`.
"""

import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import process_time

import numpy as np
from timing import table


def with_planted(path):
    import planted

    return planted.read_graph(path, quiet=True).present.count


def with_pandas(path):
    import pandas as pd
    from scipy import sparse

    rows = pd.read_csv(path, sep=" ", header=None, dtype=str, na_filter=False)
    codes, names = pd.concat([rows[0], rows[1]]).factorize(sort=True)
    A = sparse.csr_array((np.ones(len(rows), bool), np.split(codes, 2)), shape=(len(names),) * 2)
    return sparse.triu(A + A.T, 1).nnz


def with_igraph(path):
    import igraph

    return igraph.Graph.Read_Ncol(str(path), directed=False).simplify().ecount()


def write(path, edges):
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        for start in range(0, edges, 10**6):
            ends = rng.integers(edges // 10, size=(min(10**6, edges - start), 2))
            file.write("%d %d\n" * len(ends) % tuple(ends.ravel().tolist()))


def measured(reader, small, large):
    reader(small)
    start = process_time()
    edges = reader(large)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {
        "reader": reader.__name__[5:],
        "edges": edges,
        "seconds": process_time() - start,
        "peak MB": peak / 1e6,
    }


def rows(small, large):
    for reader in (with_planted, with_pandas, with_igraph):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            yield pool.submit(measured, reader, small, large).result()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.txt"), Path(folder, "large.txt")
        write(small, 10**4)
        write(large, int(float(sys.argv[1])) if sys.argv[1:] else 10**7)
        table("Reading an edge list", rows(small, large))
