"""Sampling a Gaussian weight for every pair, by the method of Box and Muller in vector lanes."""

import math

import numpy as np

from planted.arrays import Array, Floats, Labels
from planted.kernels.compiler import kernel
from planted.kernels.random import fill_bits, fill_exponential, spawn

BATCH = 512  # points of the plane drawn at a time, each of which gives two numbers


@kernel
def fill_triangle(state: Array, labels: Labels, means: Floats, out: Array) -> None:
    """Give the pair (u, v), v < u, a N(means[labels[u], labels[v]], 1) weight at out[u(u−1)/2 + v]."""
    n, states = labels.size, spawn(state)
    centres = np.empty((len(means), n), np.float32)
    for r in range(len(means)):
        for v in range(n):
            centres[r, v] = means[r, labels[v]]
    squares, angles, noise = np.empty(BATCH), np.empty(BATCH, np.int32), np.empty(2 * BATCH, np.float32)
    used, filled = noise.size, 0
    for u in range(n):
        done = 0
        while done < u:
            if used == noise.size:
                _fill_normal(states, squares, angles, noise)
                used = 0
            count = min(u - done, noise.size - used)
            weights, centre, fresh = out[filled:], centres[labels[u], done:], noise[used:]
            for i in range(count):
                weights[i] = centre[i] + fresh[i]
            done, used, filled = done + count, used + count, filled + count


@kernel
def _fill_normal(states: Array, squares: Floats, angles: Array, out: Array) -> None:
    """Both coordinates of points at radius √(2·exponential) and a uniform angle.

    A quarter of the angle lies within π/4, where short series are right to 1e-10. It is then doubled twice.
    """
    fill_exponential(states, squares)
    fill_bits(states, angles)
    xs, ys = out[:BATCH], out[BATCH:]
    for i in range(BATCH):
        t = (angles[i] + 0.5) * (math.pi / 2.0**33)
        z = t * t
        sin = t * (1 + z * (-1 / 6 + z * (1 / 120 + z * (-1 / 5040 + z * (1 / 362880 - z * (1 / 39916800))))))
        cos = 1 + z * (-1 / 2 + z * (1 / 24 + z * (-1 / 720 + z * (1 / 40320 - z * (1 / 3628800)))))
        sin, cos = 2 * sin * cos, (cos - sin) * (cos + sin)
        radius = math.sqrt(2 * abs(squares[i]))
        xs[i], ys[i] = radius * (cos - sin) * (cos + sin), radius * 2 * sin * cos
