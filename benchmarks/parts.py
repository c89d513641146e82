"""The parts of a trial beside other libraries, and beside what the machine could do."""

import cProfile
import pstats

import numpy as np
from baselines import Baseline, community_sizes, igraph_sample, revealed_chances
from scipy.sparse.linalg import eigsh
from timing import seconds, warm_seconds

import planted
from planted.estimators.spectral.procedure import request_for
from planted.graphs.eigenvectors import TOLERANCE, eigenvectors
from planted.kernels.spectra.products import lane_sums


def sampling(cells):
    """The others sample the revealed pairs only, and are not charged for their statuses."""
    for cell in cells:
        yield {"model": cell.model} | {
            name: 1e3 * warm_seconds(call) for name, call in _samplers(cell).items()
        }


def _samplers(cell):
    import networkit

    model, rng = cell.model, np.random.default_rng(0)
    sizes, numpy, chances = (
        community_sizes(model, rng),
        Baseline(model, cell.plan, "coo"),
        revealed_chances(model),
    )
    networkit.setNumberOfThreads(1)

    def erdos_renyi(_):
        # NetworKit has no sparse block model, so it is timed on as many pairs with no blocks.
        chance = float(sizes @ chances @ sizes) / model.n**2
        return networkit.generators.ErdosRenyiGenerator(model.n, chance).generate()

    return {
        "ours, ms": lambda i: model.sample(0, i),
        "NumPy": lambda _: numpy.sample(sizes, rng),
        "igraph": lambda _: igraph_sample(model, sizes),
        "NetworKit": erdos_renyi,
    }


def solvers(cells):
    """The first matrix of the plan, already built in float32 CSR, to the same tolerance."""
    for cell in cells:
        yield {"model": cell.model} | {
            name: 1e3 * warm_seconds(call, least=4) for name, call in _solvers(cell).items()
        }


def _solvers(cell):
    import primme

    request, _ = request_for(cell.plan.encodings[0])
    graphs, matrices = [cell.model.sample(0, trial)[0] for trial in range(4)], []
    for graph in graphs:
        present, absent = graph.to_matrices()
        matrix = request.present * present + (0 if absent is None else request.absent * absent)
        matrices.append(matrix.astype(np.float32))
    ends = [(count, which) for count, which in ((request.top, "LA"), (request.bottom, "SA")) if count]
    both = (2, "BE") if len(ends) == 2 else ends[0]

    def with_primme(i):
        # Its tolerance is relative to the matrix's norm, which asks no more than ours does.
        return [primme.eigsh(matrices[i % 4], count, which=which, tol=TOLERANCE) for count, which in ends]

    return {
        "ours, ms": lambda i: eigenvectors(
            planted.Graph(graphs[i % 4].present, graphs[i % 4].absent), [request]
        ),
        "ARPACK": lambda i: eigsh(matrices[i % 4], both[0], which=both[1], tol=TOLERANCE),
        "PRIMME": with_primme,
    }


def ceiling(cells):
    for cell in cells:
        model, layout = cell.model, cell.model.sample()[0].present.layout
        size, x = layout[0].nbytes + layout[2].nbytes, np.ones((model.n, 1), np.int32)
        product = warm_seconds(lambda _, layout=layout, x=x: lane_sums(layout, x))
        yield {
            "model": model,
            "layout": "bits" if layout[2].size else "list",
            "ns a pair": 1e9 * product / model.expected_pairs[0],
            "product, GB/s": size / product / 1e9,
            "plain read, GB/s": size / warm_seconds(_reader(size)) / 1e9,
            "outside kernels, %": 100 * _outside_kernels(cell),
        }


def _reader(size):
    words = np.ones(size // 8, np.int64)
    return lambda _: words.max()


def _outside_kernels(cell):
    """The kernels' time is the profiler's, which does not slow them; the whole is timed without it."""
    estimator, profile = {"name": cell.estimator, **cell.options}, cProfile.Profile()
    pilot = planted.simulate(cell.model, [estimator], trials=2, progress=False)
    trials = max(1, round(0.5 / max(pilot.seconds.mean(), 1e-4)))

    def run(_):
        planted.simulate(cell.model, [estimator], trials=trials, progress=False)

    profile.runcall(run, 0)
    inside = sum(entry[2] for (path, *_), entry in pstats.Stats(profile).stats.items() if "kernels" in path)
    return max(1 - inside / seconds(run, 0), 0.0)
