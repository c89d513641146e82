"""What the listed pairs of a graph add to the fields, beyond what the background would have.

Sums over pairs are taken in integers, so they are exact, and the order of the pairs affects nothing.
"""

import numpy as np

from planted.arrays import Array, Layout
from planted.kernels import simd
from planted.kernels.compiler import kernel
from planted.kernels.messages.beliefs import log_messages
from planted.kernels.messages.planes import LANES, F, log, mix
from planted.kernels.spectra.products import lane_sums

BATCH = 256  # pairs whose messages are renewed together: a power of two
ROOM = 2.0**30  # for a sum
ONE = 0x3F800000  # the bits of 1.0


@kernel
def pass_messages(
    ends: Array, factor: Array, messages: Array, most: float, damped: bool, odds: Array, quiet: Array,
    fields: Array,
) -> None:  # fmt: skip
    """Renew both messages of each pair in `ends`, from the sender's odds without the receiver's message.

    messages[batch, r, e] is sent by the first end of pair e of that batch, and [batch, r, BATCH + e] by the
    second. No vertex is sent more than `most` in all. If the caller will average the new fields
    with the old, `damped` does the same to the messages that are kept.
    """
    (last, n), scale = odds.shape, F(ROOM / most)
    # A sender's odds, and what it sends over the background, are the halves of one word: one load for both.
    senders, sums = np.empty((last, n), np.int64), np.zeros((last, n), np.int32)
    for r in range(last):
        for v in range(n):
            usual = np.int64(np.int32(np.rint(quiet[r, v] * scale)))
            senders[r, v] = usual << 32 | F(odds[r, v]).view(np.int32)
    words, logs = np.full((last, 2 * BATCH), ONE, np.int64), np.empty(2 * BATCH, np.int32)
    cavity, new = np.empty((last, 2 * BATCH), F), np.empty((last + 2, 2 * BATCH), F)
    a, b, c, d = factor[0, 0], factor[0, 1], factor[1, 0], factor[1, 1]
    for batch in range(len(messages)):
        start, count = np.uint64(batch * BATCH), np.uint64(min(BATCH, len(ends) - batch * BATCH))
        for r in range(last):
            for e in range(count):
                first, second = senders[r, ends[start + e, 0]], senders[r, ends[start + e, 1]]
                words[r, e], words[r, np.uint64(BATCH) + e] = first, second
            for at in range(2 * BATCH * r, 2 * BATCH * (r + 1), LANES):
                own = simd.recast(simd.convert(simd.load(words, at, LANES), np.int32), F)
                heard = simd.load(messages, 2 * BATCH * last * batch + (at ^ BATCH), LANES)
                if last == 1:  # with two communities, one division does for the cavity and the mixing
                    simd.store(new, at, (own * a + heard * b) / (own * c + heard * d))
                else:
                    simd.store(cavity, at, own / heard)
        if last > 1:
            mix(factor, cavity, 2 * BATCH, new)
        for r in range(last):
            for e in range(0, 2 * BATCH, LANES):
                at = 2 * BATCH * r + e
                sent, usual = simd.load(new, at, LANES), simd.load(words, at, LANES) >> 32
                simd.store(logs, e, simd.convert(log(sent) * scale, np.int32) - simd.convert(usual, np.int32))
                if not damped:
                    simd.store(messages, 2 * BATCH * last * batch + at, sent)
            for e in range(count):
                u, v, forth, back = (
                    ends[start + e, 0],
                    ends[start + e, 1],
                    logs[e],
                    logs[np.uint64(BATCH) + e],
                )
                sums[r, v] += forth
                sums[r, u] += back
            if damped:
                for e in range(2 * BATCH):
                    messages[batch, r, e] = np.sqrt(messages[batch, r, e] * new[r, e])
    for r in range(last):
        for v in range(n):
            fields[r, v] += F(most / ROOM) * F(sums[r, v])


@kernel
def add_neighbours(
    layout: Layout, degree: int, factor: Array, odds: Array, sent: Array, quiet: Array, fields: Array
) -> None:
    """Where a vertex sends the same over all its pairs: a product for each row of the fields."""
    last, n = fields.shape
    log_messages(factor, odds, sent)
    whole = np.empty((n, 1), np.int32)
    digits = whole.reshape(n)
    for r in range(last):
        most = np.int32(0x0DA24260)  # 1e-30: floats of one sign are ordered as their bits are
        for v in range(n):
            most = max(most, F(abs(sent[r, v] - quiet[r, v])).view(np.int32))
        scale = F(min(ROOM / max(degree, 1) / np.int32(most).view(F), 1e30))  # type: ignore[arg-type]
        for v in range(n):
            digits[v] = np.int32(np.rint((sent[r, v] - quiet[r, v]) * scale))
        sums, step = lane_sums(layout, whole).reshape(n), F(1) / scale
        for v in range(n):
            fields[r, v] += step * F(sums[v])
