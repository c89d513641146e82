"""Graphs with known communities that no block model made, like real data. Each gives (graph, labels)."""

import numpy as np
from scipy.optimize import linear_sum_assignment

import planted
from planted.graphs.graph import Graph


def misplaced(labels, truth):
    """The errors under the best matching of communities. A true label of −1 does not count."""
    labels, truth = np.asarray(labels)[truth >= 0], truth[truth >= 0]
    table = np.zeros((labels.max() + 1, truth.max() + 1), int)
    np.add.at(table, (labels, truth), 1)
    return int(truth.size - table[linear_sum_assignment(-table)].sum())


def symmetric(n, k, signal, assortative=True):
    """The tidiest model: k equal communities, with a rate of 1 between them or else inside them."""
    other = round((1 + (k * signal) ** 0.5) ** 2, 6)
    Q = np.where(np.eye(k, dtype=bool) == assortative, other, 1)
    return planted.SBM(n=n, rho=[f"1/{k}"] * k, Q=Q.tolist())


def uneven_labels(rng, n, k, spread):
    """Every community has a vertex. The logarithms of their sizes have this standard deviation."""
    shares = rng.lognormal(0, spread, k)
    return rng.permutation(np.r_[np.arange(k), rng.choice(k, n - k, p=shares / shares.sum())])


def from_chances(rng, chances):
    return Graph.from_pairs(len(chances), *np.nonzero(np.triu(rng.random(chances.shape) < chances, 1)))


def hubs(seed, n=1000, k=5, degree=15, outside=0.3, spread=0.6, tail=2.2, cliquish=0.0):
    """Heavy-tailed degrees, of which about a share `outside`, differing by vertex, leaves the community.

    `cliquish` makes neighbours of vertices that are near on a hidden circle, inside and across communities.
    """
    rng = np.random.default_rng(seed)
    labels = uneven_labels(rng, n, k, spread)
    degrees = np.minimum(1 + rng.pareto(tail - 1, n), 25)
    degrees *= degree / degrees.mean()
    leaving = degrees * rng.beta(8 * outside, 8 * (1 - outside), n)
    staying, same = degrees - leaving, labels[:, None] == labels
    rates = same * np.outer(staying, staying) / np.bincount(labels, staying)[labels]
    rates += ~same * np.outer(leaving, leaving) / (leaving.sum() * (~same).mean())
    angles = rng.uniform(0, 2 * np.pi, n)
    rates *= np.exp(cliquish * np.cos(angles[:, None] - angles)) / np.i0(cliquish)
    return from_chances(rng, -np.expm1(-rates)), labels


def offices(seed, n=1000, k=42):
    """Departments of all sizes, some of which work together, and managers who write to one another."""
    rng = np.random.default_rng(seed)
    labels, activity = uneven_labels(rng, n, k, 0.9), rng.gamma(1.0, 1, n) + 0.03
    affinity = rng.lognormal(-0.6, 1.1, (k, k))
    affinity = np.triu(affinity, 1) + np.triu(affinity, 1).T
    affinity += np.diag(rng.lognormal(0, 0.4, k) * 130 / np.sqrt(np.bincount(labels)))
    managing = activity * (rng.random(n) < 0.12)
    rates = np.outer(activity, activity) * affinity[labels][:, labels] + 12 * np.outer(managing, managing)
    return from_chances(rng, -np.expm1(-rates * 38 * n / rates.sum())), labels


def crowd(seed, n=400, k=5, asked=30, asking="uneven", repeats=1, outliers=0.0, spread=0.5, blur=0.42):
    """Answers to "are these two the same?". Each item looks like a point near its kind's, so errors repeat.

    `asking` is "even", "uneven" (some items far more often), "batches" (all pairs among items shown together)
    or "adaptive" (each item against those already placed, until one is said to be the same). Outliers are
    like nothing, and have the label −1.
    """
    rng = np.random.default_rng(seed)
    labels = uneven_labels(rng, n, k, spread)
    centres = rng.standard_normal((k, 8))
    looks = centres[labels] + blur * rng.lognormal(0, 0.35, (n, 1)) * rng.standard_normal((n, 8))
    strays = rng.random(n) < outliers
    looks[strays], labels[strays] = 1.5 * rng.standard_normal((strays.sum(), 8)), -1

    def says_same(u, v):
        distance = np.linalg.norm(looks[u] - looks[v], axis=-1)
        return rng.random(np.shape(u)) < 0.05 + 0.9 / (1 + np.exp(2.5 * (distance - 2.6)))

    if asking == "adaptive":
        rows = []
        for item in range(1, n):
            for kind in np.repeat(rng.permutation(np.unique(labels[:item])), max(asked // k, 1)):
                other = rng.choice(np.flatnonzero(labels[:item] == kind))
                rows.append((item, other, says_same(item, other)))
                if len(rows) > 3 and all(row[0] == item and row[2] for row in rows[-4:]):
                    break
        u, v, same = map(np.array, zip(*rows, strict=True))
        return Graph.from_pairs(n, u, v, same, repeats=True), labels
    if asking == "batches":
        pools = np.array_split(rng.permutation(n), 4)  # most batches come from one day's items
        count, (i, j) = n * asked // 56, np.triu_indices(8, 1)
        shown = np.array(
            [rng.choice(pools[b % 5] if b % 5 < 4 else n, 8, replace=False) for b in range(count)]
        )
        u, v = shown[:, i].ravel(), shown[:, j].ravel()
    else:
        often = rng.lognormal(0, 1.2 * (asking == "uneven"), n)
        u, v = rng.choice(n, (2, n * asked // 2), p=often / often.sum())
    times = rng.integers(1, 2 * repeats, u.size)
    u, v = u.repeat(times), v.repeat(times)
    return Graph.from_pairs(n, u, v, says_same(u, v), repeats=True), labels


def factions(seed, n=1000, k=3, degree=12, friendly=0.9, hostile=0.4):
    """A signed network with hubs. Most ties are inside a faction, and ties across are not always hostile."""
    graph, labels = hubs(seed, n, k, degree, outside=0.4)
    u, v = graph.present.ends().T
    positive = np.random.default_rng(seed).random(u.size) < np.where(
        labels[u] == labels[v], friendly, 1 - hostile
    )
    return Graph.from_pairs(n, u, v, positive), labels


KINDS = {
    "hubs, k=5": lambda seed: hubs(seed),
    "hubs, k=30": lambda seed: hubs(seed, k=30, outside=0.45, degree=20),
    "sparse, k=7": lambda seed: hubs(seed, n=2000, k=7, degree=4, outside=0.15),
    "cliquish, k=4": lambda seed: hubs(seed, k=4, cliquish=1.5),
    "disassortative, k=3": lambda seed: hubs(seed, k=3, outside=0.93, spread=0.2),
    "offices, k=42": lambda seed: offices(seed),
    "crowd, even": lambda seed: crowd(seed, k=3, asking="even", spread=1.0, blur=0.6),
    "crowd, uneven": lambda seed: crowd(seed, outliers=0.08),
    "crowd, batches": lambda seed: crowd(seed, asking="batches"),
    "crowd, repeats": lambda seed: crowd(seed, asked=16, repeats=4),
    "crowd, adaptive": lambda seed: crowd(seed, asking="adaptive", asked=40),
    "crowd, k=20": lambda seed: crowd(seed, n=600, k=20, asked=100, outliers=0.05, blur=0.35),
    "signed, k=3": lambda seed: factions(seed),
}
