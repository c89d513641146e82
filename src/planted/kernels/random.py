"""Random numbers inside kernels: SFC64, the generator of that name in NumPy, with its state in registers."""

import math

import numpy as np

from planted.arrays import Array, Floats
from planted.kernels.compiler import inline_kernel, kernel

Word = np.uint64
State = tuple[Word, Word, Word, Word]


@inline_kernel
def load(state: Array) -> State:
    return state[0], state[1], state[2], state[3]


@inline_kernel
def save(held: State, state: Array) -> None:
    state[0], state[1], state[2], state[3] = held


@inline_kernel
def next_word(held: State) -> tuple[Word, State]:
    a, b, c, counter = held
    word = a + b + counter
    rotated = (c << Word(24)) | (c >> Word(40))
    return word, (b ^ (b >> Word(11)), c + (c << Word(3)), rotated + word, counter + Word(1))


@inline_kernel
def next_uniform(held: State) -> tuple[float, State]:
    """Uniform on [0, 1), with 53 bits."""
    word, held = next_word(held)
    return float(np.int64(word >> Word(11))) * 2.0**-53, held


@kernel
def fill_exponential(state: Array, out: Floats) -> None:
    """Standard exponentials, within 1e-13 of −log(1 − uniform).

    The logarithm is written out because libm's runs on one lane at a time and differs between systems.
    """
    held = load(state)
    for i in range(out.size):
        uniform, held = next_uniform(held)
        out[i] = 1.0 - uniform
    save(held, state)
    for i in range(out.size):
        bits = np.float64(out[i]).view(np.uint64)
        # Split into 2^exponent · m with m in [√½, √2), then log m = 2 artanh((m−1)/(m+1)).
        biased = (bits + Word(0x00095F619980C433)) >> Word(52)
        m = Word(bits - (biased << Word(52)) + Word(0x3FF0000000000000)).view(np.float64)
        exponent = Word(biased | Word(0x4330000000000000)).view(np.float64) - (2.0**52 + 1023)
        s = (m - 1.0) / (m + 1.0)
        z = s * s
        zz = z * z
        low = (2 + z * (2 / 3)) + zz * (2 / 5 + z * (2 / 7))
        high = (2 / 9 + z * (2 / 11)) + zz * (2 / 13 + z * (2 / 15))
        out[i] = -exponent * math.log(2.0) - s * (low + zz * zz * high)
