"""The largest fit that is attempted."""

from planted.errors import InputError
from planted.models.checks import MAX_COMMUNITIES

MAX_PAIRS = 50_000_000
MAX_BELIEFS = 1_000_000_000  # (vertices + pairs) × communities, of 4 bytes each


def most_communities(n: int, pairs: int) -> int:
    return min(MAX_COMMUNITIES, n, MAX_BELIEFS // (n + pairs))


def check_communities(k: int | None) -> None:
    if k is not None and not 1 <= k <= MAX_COMMUNITIES:
        raise InputError(f"k must be from 1 to {MAX_COMMUNITIES}, not {k}")


def check_size(n: int, pairs: int, k: int | None) -> None:
    if pairs > MAX_PAIRS:
        raise InputError(f"{pairs:,} pairs are past the limit of {MAX_PAIRS:,} for a fit")
    if k is not None and k * (n + pairs) > MAX_BELIEFS:
        raise InputError(
            f"a graph of {n:,} vertices and {pairs:,} pairs can be fitted with at most "
            f"{most_communities(n, pairs)} communities: (vertices + pairs) × k is limited to {MAX_BELIEFS:,}"
        )
