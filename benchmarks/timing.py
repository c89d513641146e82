"""Timing a call, and printing tables of the results."""

from time import perf_counter, process_time

import numpy as np

BUDGET = 0.4  # seconds for each figure, unless one call takes longer


def seconds(call, budget=BUDGET, least=1):
    """The mean time of call(0), call(1), …: graphs differ in the steps that they need, so no minimum."""
    start, calls = perf_counter(), 0
    while calls < least or perf_counter() - start < budget:
        call(calls)
        calls += 1
    return (perf_counter() - start) / calls


def warm_seconds(call, budget=BUDGET, least=1):
    """The same, after a call that may have loaded code."""
    call(0)
    return seconds(call, budget, least)


def side_by_side(calls, budget=BUDGET, least=1):
    """The mean processor time of each call(i). They take turns, so that a drifting machine favours none."""
    totals, rounds = np.zeros(len(calls)), 0
    while rounds < least or totals.sum() < budget * len(calls):
        for place, call in enumerate(calls):
            start = process_time()
            call(rounds)
            totals[place] += process_time() - start
        rounds += 1
    return (totals / rounds).tolist()


def geometric_mean(values):
    return float(np.exp(np.mean(np.log(list(values)))))


def shown(value):
    if isinstance(value, float):
        return "–" if np.isnan(value) else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def table(title, rows):
    """Print dictionaries as rows of a Markdown table, as they come, and return them."""
    kept = []
    for row in rows:
        if not kept:
            print(f"\n### {title}\n\n| {' | '.join(row)} |\n|{'---|' * len(row)}")
        print(f"| {' | '.join(map(shown, row.values()))} |", flush=True)
        kept.append(row)
    return kept
