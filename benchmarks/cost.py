"""Time every estimator on random cells, and write the rates. It takes a minute or two.

    python benchmarks/cost.py

benchmarks/estimates.py then checks the rates on whole studies that they were not fitted to.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import nnls
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from planted import CPDS, CSBM, PDS, SBM, BlockModel, InputError
from planted.estimators.build import build
from planted.scheduling import cost
from planted.study.catalogue import CATALOGUE, check_applies
from planted.study.resolved import EstimatorSpec
from planted.theory.genie.prediction import predicted_success
from planted.trials import clock
from planted.trials.trial import run_trials

CELLS = 120  # in each band of the signal
SECONDS = 0.02  # of trials for each cell and estimator, or one trial
LARGEST = 100_000
MOST_PAIRS = 3e6


def random_model(rng: np.random.Generator) -> BlockModel:
    n = round(100 * (LARGEST / 100) ** rng.random() ** 1.5)
    rho, (p, q, r) = rng.choice([0.1, 0.25, 0.4, 0.5]), rng.random(3).round(2)
    a, b, c = (40 * rng.random(3) ** 1.5).round(1)
    t = round(3 * 40 ** rng.random())
    return rng.choice(
        [
            lambda: PDS(n=n, rho=rho, a=a, b=b),
            lambda: CPDS(n=n, rho=rho, t=t, p=p, q=q),
            lambda: CSBM(n=n, rho=rho, t=t, p1=p, p2=r, q=q),
            lambda: SBM(n=n, rho=rho, a1=a, a2=c, b=b),
            lambda: CSBM(n=n, rho=[0.4, 0.35, 0.25], t=t, P=[[p, q, q], [q, r, q], [q, q, p]]),
        ],
        p=[0.3, 0.25, 0.33, 0.06, 0.06],
    )()


def cells() -> Iterator[BlockModel]:
    rng, wanted = np.random.default_rng(0), [CELLS] * (len(cost.BANDS) + 1)
    while any(wanted):
        try:
            model = random_model(rng)
        except InputError:  # a probability above 1
            continue
        if wanted[cost.band(model)] and sum(model.expected_pairs) < MOST_PAIRS:
            wanted[cost.band(model)] -= 1
            yield model


def timed(action: Callable, *arguments: object) -> tuple[float, object]:
    start = clock.cpu()
    result = action(*arguments)
    return clock.cpu() - start, result


def per_trial(model: BlockModel, methods: dict) -> tuple[float, float]:
    """The CPU seconds of a whole trial, and of its estimator alone."""
    start, began, rows = clock.cpu(), clock.wall(), []
    while clock.cpu() - start < SECONDS:
        rows.append(run_trials(model, 0, methods, range(len(rows), len(rows) + 1))["seconds"].sum())
    whole = (clock.cpu() - start) / len(rows)
    return whole, whole * float(sum(rows)) / (clock.wall() - began)


def fit(samples: list[tuple[BlockModel, float]]) -> list[float]:
    """Non-negative rates that are right on average, for errors in proportion to the time."""
    terms, seconds = np.array([cost.terms(model) for model, _ in samples]), np.array([s for _, s in samples])
    units, expected = terms.mean(axis=0).clip(min=1), seconds
    for _ in range(100):
        rates = nnls(terms / units / expected[:, None], seconds / expected)[0] / units
        expected = (expected + terms @ rates) / 2  # damped, or it can oscillate
    return [float(f"{rate:.2g}") for rate in rates]


def main() -> None:
    trial = defaultdict(lambda: [[] for _ in range(len(cost.BANDS) + 1)])
    cell = defaultdict(lambda: defaultdict(list))
    for model in tqdm(list(cells()), unit="cell", leave=False, disable=None):
        cell[cost.PREDICTION][cost.kind(model)].append(timed(predicted_success, model)[0])
        trial[cost.SAMPLING][cost.band(model)].append((model, per_trial(model, {})[0]))
        for name in (name for name in CATALOGUE if name not in cost.SDP):
            try:
                check_applies(name, {}, model)
            except InputError:
                continue
            seconds, method = timed(build, EstimatorSpec(name, name), model)
            cell[name][cost.kind(model)].append(seconds)
            trial[name][cost.band(model)].append((model, per_trial(model, {name: method})[1]))
    rates = {
        "trial": {name: list(map(fit, bands)) for name, bands in sorted(trial.items())},
        "cell": {  # the median leaves out the imports of the first
            name: {kind: float(f"{np.median(times):.2g}") for kind, times in sorted(kinds.items())}
            for name, kinds in sorted(cell.items())
        },
    }
    tables = (
        f' "{table}": {{\n'
        + ",\n".join(f'  "{name}": {json.dumps(row)}' for name, row in rows.items())
        + "\n }"
        for table, rows in rates.items()
    )
    cost.RATES.write_text("{\n" + ",\n".join(tables) + "\n}\n")
    print("measured / fitted   10%  median    90%")
    for name, bands in sorted(trial.items()):
        ratios = [seconds / cost.trial_seconds(model, [name])[0] for band in bands for model, seconds in band]
        print(f"{name:16}", *(f"{ratio:6.2f}" for ratio in np.percentile(ratios, [10, 50, 90])))
    print(f"Wrote {cost.RATES}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
