from time import perf_counter

import numba

from planted import PDS
from planted.estimators.base import Estimator
from planted.trials.trial import run_trials


def test_no_trial_is_charged_for_compiling_even_through_shared_work():
    compiled, spent = numba.njit(lambda degrees: (degrees > degrees.mean()).astype(numba.int8)), []

    def estimate(graph, stream):
        start = perf_counter()
        labels = graph.shared("labels", lambda: compiled(graph.present.degrees))
        spent.append(perf_counter() - start)
        return labels

    methods = {"first": Estimator(estimate), "second": Estimator(estimate)}
    rows = run_trials(PDS(n=50, rho=0.5, a=5, b=1), 0, methods, range(1))
    assert rows["seconds"].max() < spent[0] / 2
