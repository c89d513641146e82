"""The eigenvectors of a signed adjacency matrix: those of its expectation, and the observed ones at finite n.

The papers keep the first term of u = A·u*/λ* + …, and the rest decides what happens at any n that can be
simulated. It is summed here by the cavity method. With M the mean and C the variance of an entry of A, and
N = diag(n_r), an eigenvalue λ has a resolvent g and an eigenvector with block means m and second moments S:

    1/g = λ − C N g,        m = g∘(M N m),        S = m∘m + g∘g∘(C N S).

The spectral radius of g∘g∘C N is the eigenvector's *radius*. It is about the share of its energy that is
noise, and it reaches 1 where λ meets the edge of the bulk. An eigenvector that is lost there is pure noise.
"""

from dataclasses import dataclass

import numpy as np

from planted.arrays import Array, Floats
from planted.theory import small
from planted.theory.parameters import Blocks
from planted.theory.profiles import chances

LOST = 0.97  # the radius of an eigenvector in the bulk, whose edge is blurred at any n that can be sampled
GROUP = 0.25  # with k ≥ 3, eigenvectors whose λ* are this close are rotated onto their u* together
ROUNDS, DAMPING = 8, 0.9  # of the iteration for g


@dataclass(frozen=True)
class Spectrum:
    """The k eigenvectors of each of several encodings. Eigenvector j of encoding e has the number e·k + j."""

    values: Floats  # (3, A) the entry of a present, an absent and a censored pair
    expected_values: Floats  # (A,) λ*, decreasing within an encoding; exactly 0 where there is no eigenvector
    expected_vectors: Floats  # (k, A) u* on each community
    observed_values: Floats  # (A,) λ
    resolvent: Floats  # (k, A) g
    radius: Floats  # (A,)
    means: Floats  # (k, A) of an entry of the observed unit eigenvector, oriented like u*
    covariances: Floats  # (k, A, A) between the entries of two eigenvectors at one vertex
    drift: Floats  # (causes, k, A) from graph to graph, `means` moves by Σ drift·(a standard normal)


def spectrum(model: Blocks, ys: Floats) -> Spectrum:
    """Of A(y) = present − y·absent for each y, where y = ∞ stands for −absent."""
    k, sizes, law = model.k, model.sizes[:, None], chances(model)
    finite = np.isfinite(ys)
    values = np.repeat([finite * 1.0, np.where(finite, -ys, -1), np.zeros_like(ys)], k, axis=1)
    rank, each = np.tile(np.arange(k), len(ys)), np.arange(len(ys) * k)
    root = np.sqrt(sizes)
    balance = root[:, None] * root

    mean = law.T @ values
    centred = values[:, None, None] - mean
    variance = np.einsum("srq,srqa->rqa", law, centred * centred)
    siblings, family = small.eigenpairs(balance * mean)
    stars, star_vectors = siblings[rank, each], family[:, rank, each]
    stars[np.abs(stars) <= 1e-12 * (balance * (law.T @ np.abs(values))).max(axis=(0, 1))] = 0

    g, radius = _resolvent(balance * mean, balance * variance, sizes, rank)
    _, vectors = small.eigenpairs(balance * mean * np.sqrt(g[:, None] * g))
    own = np.arange(k)[:, None] == rank
    together = own | ((k > 2) & (np.abs(siblings - stars) <= GROUP * np.abs(stars)))
    overlaps = np.einsum("rja,ra->ja", vectors, star_vectors) * together + 1e-9 * own
    means = np.einsum("rja,ja->ra", vectors, overlaps) * np.sqrt(g / sizes)
    g = np.where(stars < 0, -g, g)

    products = means[:, :, None] * means[:, None]
    weighted = (centred * g[:, None]).transpose(1, 2, 0, 3)
    feedback = (weighted * (law * model.sizes).transpose(1, 2, 0)[..., None]).swapaxes(2, 3) @ weighted
    moments = small.solve(np.eye(k)[..., None, None] - feedback, products)
    scale = 1 / np.sqrt(model.sizes @ moments[:, each, each])
    observed = (1 / g + np.einsum("rqa,qa->ra", variance, sizes * g)).mean(axis=0)
    covariances = (moments - products) * scale[:, None] * scale
    means *= scale

    drift = np.zeros((0, *means.shape))
    if not model.planted:  # the K largest scores do not feel a shift that all scores share
        gaps = np.where(own, -observed, np.where(together, np.inf, stars - siblings))
        drift = _drift(model, centred, means, siblings * (1 + own / 2), family / root[:, None], gaps)
    return Spectrum(values, stars, star_vectors / root, observed, g, radius, means, covariances, drift)


def _resolvent(mean: Floats, variance: Floats, sizes: Floats, rank: Array) -> tuple[Floats, Floats]:
    """|g| at each eigenvalue, or at the edge of the bulk if that comes first, and its radius.

    Each round scales g until the matching eigenvalue of g∘M N has modulus 1 or the radius reaches `LOST`,
    then moves it towards equal values of 1/g + C N g in all blocks.
    """
    each, root = np.arange(len(rank)), np.sqrt(sizes)
    spread = variance * root / root[:, None]
    x = np.ones((len(sizes), len(rank)))
    for _ in range(ROUNDS):
        outer = 1 / (x[:, None] * x)
        modulus = np.abs(small.eigenvalues(mean * np.sqrt(outer))[rank, each])
        radius = small.eigenvalues(variance * outer)[0]
        scale = np.maximum(modulus, np.sqrt(radius / LOST))
        scale[scale == 0] = 1  # a matrix of zeros
        x *= scale
        g = 1 / x
        rows = x + (spread * g).sum(axis=1)
        x += DAMPING * (rows.max(axis=0) - rows)
    return g, radius / scale**2


def _drift(
    model: Blocks, centred: Floats, means: Floats, pulls: Floats, family: Floats, gaps: Floats
) -> Floats:
    """First-order perturbation by the k×k part of a graph's noise: block totals and community sizes.

    These are of order n^(−1/2), but turn an eigenvector towards each u*_j of its `family` by their size over
    the gap between the two λ*. Its own u* stands for the change of its eigenvalue and of its norm.
    """
    sizes = model.sizes
    pairs = np.sqrt(chances(model) * np.outer(sizes, sizes) / 2)[..., None] * centred
    both = means[:, None, None] * family
    by_pairs = (pairs[:, :, :, None] * (both + both.swapaxes(0, 1))).reshape(-1, *gaps.shape)
    growth = np.sqrt(sizes)[:, None] * (np.eye(model.k) - model.shares)  # of each size, by cause
    by_sizes = np.tensordot(growth, pulls * means[:, None] * family, 1)
    causes = np.concatenate([by_pairs, by_sizes])
    # Where the gap closes, the turn is at most by an angle of order 1.
    turns = causes / np.copysign(np.sqrt(gaps * gaps + (causes * causes).sum(axis=0) + 1e-300), gaps)
    drift = np.einsum("cja,rja->cra", turns, family)
    drift[-model.k :] += (growth / sizes)[..., None] * means  # a larger community has more pairs to count
    return np.asarray(drift)
