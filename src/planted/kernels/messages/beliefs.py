"""Each vertex's beliefs about its community, from its fields.

Fields and odds are relative to the last community, so they have k − 1 rows. Beliefs have k.
"""

import math

import numpy as np

from planted.arrays import Array
from planted.kernels import simd
from planted.kernels.compiler import vector_kernel
from planted.kernels.messages.planes import LANES, F, exp, log, mix

DOUBT = 46  # no belief is below e^−46 of another, so that odds fit in a float32


@vector_kernel
def update(
    new: Array, damped: bool, K: int, fields: Array, odds: Array, beliefs: Array, heard: Array
) -> float:
    """Take `new` fields, or if `damped` their mean with the old. Returns the beliefs' sum of squared changes.

    If K is not 0, the fields are shifted so that community 0 expects K members. `heard` takes the beliefs
    from which the new fields came, and is damped likewise.
    """
    (last, n), old = fields.shape, F(0.5 if damped else 0)
    for r in range(last):
        for v in range(n):
            fields[r, v] = old * fields[r, v] + (F(1) - old) * new[r, v]
    if K:
        _fix_size(fields[0], K)
    peak, total = np.zeros(n, F), np.empty(n, F)
    for r in range(last):
        for v in range(n):
            peak[v] = fields[r, v] if fields[r, v] > peak[v] else peak[v]
    for v in range(n):
        peak[v] = peak[v] - F(DOUBT) if peak[v] > F(DOUBT) else F(0)
        total[v] = 1
    for r in range(last):
        for v in range(n):
            x = fields[r, v] - peak[v]
            odds[r, v] = exp(x if x > F(-DOUBT) else F(-DOUBT))
            total[v] += odds[r, v]
    for v in range(n):
        total[v], peak[v] = F(1) / total[v], 1
    change = F(0)
    for r in range(last + 1):
        own = odds[r] if r < last else peak
        for v in range(n):
            belief = own[v] * total[v]
            change += (belief - beliefs[r, v]) * (belief - beliefs[r, v])
            heard[r, v], beliefs[r, v] = old * heard[r, v] + (F(1) - old) * beliefs[r, v], belief
    return float(change)


@vector_kernel
def _fix_size(field: Array, K: int) -> None:
    """Newton's method on the logarithm of the expected size, kept inside a bracket."""
    low, high, shift, reach = -np.inf, np.inf, 0.0, 4.0
    for _ in range(100):
        size, slope, offset = 0.0, 0.0, F(shift)
        for v in range(field.size):
            x = -field[v] - offset
            x = x if x < F(DOUBT) else F(DOUBT)
            belief = F(1) / (F(1) + exp(x if x > F(-DOUBT) else F(-DOUBT)))
            size, slope = size + belief, slope + belief * (F(1) - belief)  # type: ignore[assignment]
        if abs(size - K) < 1e-3:
            break
        low, high = (shift, high) if size < K else (low, shift)
        step = math.log(K / size) * size / (slope + 1e-30)
        if abs(step) > reach:
            step, reach = math.copysign(reach, step), 2 * reach
        shift = shift + step if low < shift + step < high else (low + high) / 2
        if abs(step) < 1e-3:
            break
    for v in range(field.size):
        field[v] += F(shift)


@vector_kernel
def log_messages(factor: Array, odds: Array, out: Array) -> None:
    """The field that each vertex would send over a pair with this factor, if it had not heard over it.

    `out` has k + 1 rows of a multiple of LANES columns. The first k − 1 take the result.
    """
    mix(factor, odds, odds.shape[1], out)
    for at in range(0, len(odds) * out.shape[1], LANES):
        simd.store(out, at, log(simd.load(out, at, LANES)))


@vector_kernel
def background(prior: Array, factor: Array, odds: Array, quiet: Array, fields: Array) -> None:
    """Set the fields as if every pair were of one kind, and `quiet` to what each vertex sends over those."""
    log_messages(factor, odds, quiet)
    for r in range(len(fields)):
        total = prior[r]
        for v in range(fields.shape[1]):
            total += np.float64(quiet[r, v])
        for v in range(fields.shape[1]):
            fields[r, v] = F(total) - quiet[r, v]


@vector_kernel
def remove_echo(factors: Array, beliefs: Array, heard: Array, fields: Array) -> None:
    """The Onsager term. A vertex hears what the others `heard` from it again in their beliefs, by
    Σ L·C·L over the `factors` L, where C is the sum of the beliefs' covariances.
    """
    k, n = beliefs.shape
    C, half, echo = np.zeros((k, k)), np.empty((k, k)), np.zeros((k, k))
    for r in range(k):
        for s in range(r):
            both = F(0)
            for v in range(n):
                both += beliefs[r, v] * beliefs[s, v]
            C[r, s] = C[s, r] = -both
            C[r, r], C[s, s] = C[r, r] + both, C[s, s] + both
    for kind in range(len(factors)):
        for r in range(k):
            for s in range(k):
                half[r, s] = 0
                for t in range(k):
                    half[r, s] += factors[kind, r, t] * C[t, s]
            for s in range(k):
                for t in range(k):
                    echo[r, s] += half[r, t] * factors[kind, t, s]
    for r in range(k - 1):
        for s in range(k):
            weight = F(echo[r, s] - echo[k - 1, s])
            for v in range(n):
                fields[r, v] -= weight * heard[s, v]
