"""The product of a set of pairs with four integer vectors at once, for about the cost of one.

The vectors are the columns of an n×4 int32 array, so that a row is one SIMD register.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from planted.arrays import Array
from planted.kernels.compiler import kernel
from planted.kernels.layout import Layout

LANES = 4
_ROW = ir.VectorType(ir.IntType(32), LANES)


@intrinsic  # type: ignore[untyped-decorator]
def _add_rows(typing: Any, out: Any, row: Any, x: Any, rows: Any) -> Any:
    """out[row] += Σ x[r] over a tuple of rows. Numba does not vectorise so short a loop by itself."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def address(array: int, index: Any, kind: Any) -> Any:
            data = context.make_array(signature.args[array])(context, builder, values[array]).data
            offset = context.cast(builder, index, kind, types.intp)
            return builder.gep(builder.bitcast(data, _ROW.as_pointer()), [offset])

        target = address(0, values[1], row)
        total = builder.load(target, align=4)
        for i, kind in enumerate(rows):
            source = address(2, builder.extract_value(values[3], i), kind)
            total = builder.add(total, builder.load(source, align=4))
        builder.store(total, target, align=4)

    return types.void(out, row, x, rows), generate


@kernel
def lane_sums(layout: Layout, x: Array) -> Array:
    """sums[v] = Σ x[u] over the pairs (u, v). The caller keeps the sums within 32 bits."""
    ends, tiles, bits = layout
    n = len(x)
    sums = np.zeros((n, LANES), np.int32)
    start = 0
    for tile in range(len(tiles)):
        row, column, pairs = tiles[tile, 0], tiles[tile, 1], ends[start : tiles[tile, 2]]
        for e in range(len(pairs)):
            u, v = row + pairs[e, 0], column + pairs[e, 1]
            _add_rows(sums, u, x, (v,))
            _add_rows(sums, v, x, (u,))
        start = tiles[tile, 2]
    # The four Russians, half a word at a time so that the subset sums stay in the fastest cache.
    table = np.empty((1024, LANES), np.int32)
    flat = table.reshape(-1)
    for half in range(2 * len(bits)):
        for i in range(flat.size):
            flat[i] = 0
        for byte in range(4):
            for bit in range(8):
                v, first = min(32 * half + 8 * byte + bit, n - 1), 256 * byte + (1 << bit)
                _add_rows(table, first, x, (v,))
                for subset in range(1, 1 << bit):
                    _add_rows(table, first + subset, table, (first, 256 * byte + subset))
        b = bits[half >> 1].view(np.uint8)[4 * (half & 1) :]
        for v in range(n):
            i = 8 * v
            _add_rows(sums, v, table, (0 + b[i], 256 + b[i + 1], 512 + b[i + 2], 768 + b[i + 3]))
    return sums
