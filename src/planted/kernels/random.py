"""Random numbers inside kernels: SFC64, the generator of that name in NumPy, with its state in registers.

One state gives single numbers, and seeds the eight generators that give them side by side in bulk.
"""

import math
from typing import Any

import numpy as np

from planted.arrays import Array, Floats
from planted.kernels import simd
from planted.kernels.compiler import inline_kernel, kernel
from planted.kernels.simd import Lanes

Word = np.uint64
State = tuple[Any, Any, Any, Any]  # of four words, or of four vectors of them
WAYS = 8
ONE = Word(0x3FF0000000000000)  # the bits of 1.0


@inline_kernel
def load(state: Array) -> State:
    return state[0], state[1], state[2], state[3]


@inline_kernel
def save(held: State, state: Array) -> None:
    state[0], state[1], state[2], state[3] = held


@inline_kernel
def next_word(held: State) -> tuple[Any, State]:
    a, b, c, counter = held
    word = a + counter + b
    rotated = (c << Word(24)) | (c >> Word(40))
    return word, (b ^ (b >> Word(11)), c + (c << Word(3)), rotated + word, counter + Word(1))


@inline_kernel
def next_uniform(held: State) -> tuple[float, State]:
    """Uniform on [0, 1), with 53 bits."""
    word, held = next_word(held)
    return float(np.int64(word >> Word(11))) * 2.0**-53, held


@kernel
def spawn(state: Array) -> Array:
    """The states of WAYS new generators, as columns."""
    states, held = np.empty((4, WAYS), np.uint64), load(state)
    for i in range(states.size):
        states[i // WAYS, i % WAYS], held = next_word(held)
    save(held, state)
    return states


@inline_kernel
def _load_all(states: Array) -> State:
    return (
        simd.load(states, 0, WAYS),
        simd.load(states, WAYS, WAYS),
        simd.load(states, 2 * WAYS, WAYS),
        simd.load(states, 3 * WAYS, WAYS),
    )


@inline_kernel
def _save_all(held: State, states: Array) -> None:
    for row, part in enumerate(held):
        simd.store(states, row * WAYS, part)


@kernel
def fill_bits(states: Array, out: Array) -> None:
    """Uniform bits, for an array whose length in bytes is a multiple of 64."""
    held, words = _load_all(states), out.view(np.uint64)
    for i in range(0, words.size, WAYS):
        word, held = next_word(held)
        simd.store(words, i, word)
    _save_all(held, states)


@kernel
def fill_exponential(states: Array, out: Floats) -> None:
    """Standard exponentials, within 1e-13 of −log(1 − uniform), for a length that is a multiple of WAYS.

    The logarithm is written out because libm's runs on one lane at a time and differs between systems.
    """
    fill_bits(states, out)
    for i in range(out.size):
        uniform = Word((np.float64(out[i]).view(np.uint64) >> Word(12)) | ONE).view(np.float64) - 1.0
        bits = np.float64(1.0 - uniform).view(np.uint64)
        # Split into 2^exponent · m with m in [√½, √2), then log m = 2 artanh((m−1)/(m+1)).
        biased = (bits + Word(0x00095F619980C433)) >> Word(52)
        m = Word(bits - (biased << Word(52)) + ONE).view(np.float64)
        exponent = Word(biased | Word(0x4330000000000000)).view(np.float64) - (2.0**52 + 1023)
        s = (m - 1.0) / (m + 1.0)
        z = s * s
        zz = z * z
        low = (2 + z * (2 / 3)) + zz * (2 / 5 + z * (2 / 7))
        high = (2 / 9 + z * (2 / 11)) + zz * (2 / 13 + z * (2 / 15))
        out[i] = -exponent * math.log(2.0) - s * (low + zz * zz * high)


@kernel
def fill_bernoulli(states: Array, chances: Floats, masks: Array, out: Array, count: int) -> None:
    """In `count` 32-bit words of `out`, and up to 15 more, set each bit of masks[s] with chances[s].

    A bit's uniform number is drawn one binary digit at a time, until it parts from the chance's digits.
    """
    digits, certain, uncertain = np.zeros(64, np.uint64), Word(0), Word(0)
    for s in range(chances.size):
        mask = Word(masks[s]) * Word(2**32 + 1)
        if not mask:
            continue
        if chances[s] == 1:
            certain |= mask
        elif chances[s] > 0:
            uncertain |= mask
            fraction = Word(chances[s] * 2.0**64)
            for place in range(digits.size):
                digits[place] |= mask & (Word(0) - ((fraction >> Word(63 - place)) & Word(1)))
    if not uncertain:
        out[:count] = certain
        return
    held = _load_all(states)
    for i in range(0, count, 2 * WAYS):
        below, level = simd.splat(certain, WAYS), simd.splat(uncertain, WAYS)
        for place in range(12):  # which settle all 512 bits seven times in eight
            below, level, held = _next_digit(below, level, held, digits[place])
        place = 12
        while place < 64 and simd.any_lane(level != 0):
            for more in range(4):
                below, level, held = _next_digit(below, level, held, digits[place + more])
            place += 4
        simd.store(out, i, simd.recast(below, np.uint32))
    _save_all(held, states)


@inline_kernel
def _next_digit(below: Lanes, level: Lanes, held: State, digit: Word) -> tuple[Lanes, Lanes, State]:
    differs, held = next_word(held)
    return below | (level & differs & digit), level & (differs ^ ~Word(0)), held
