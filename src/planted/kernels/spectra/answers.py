"""Counting the answers about each pair."""

import numpy as np

from planted.arrays import Array
from planted.kernels.compiler import kernel


@kernel
def tally(codes: Array) -> Array:
    """The rows u, v, present answers, absent answers of the distinct pairs in sorted codes.

    An answer's code is u·2³² + v·2, plus 1 if it says absent.
    """
    count = min(codes.size, 1)
    for i in range(1, codes.size):
        count += codes[i] >> 1 != codes[i - 1] >> 1
    table, pair, previous = np.zeros((4, count), np.int32), -1, -1
    for code in codes:
        pair += code >> 1 != previous
        previous = code >> 1
        table[0, pair], table[1, pair] = code >> 32, previous & (2**31 - 1)
        table[2 + (code & 1), pair] += 1
    return table
