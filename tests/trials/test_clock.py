from time import perf_counter

import numba

from planted import PDS
from planted.estimators.base import Estimator
from planted.trials.trial import Trial, run_trial


def test_no_trial_is_charged_for_compiling_even_through_shared_work():
    compiled, spent = numba.njit(lambda degrees: (degrees > degrees.mean()).astype(numba.int8)), []

    class Sharing(Estimator):
        def estimate(self, graph, stream):
            start = perf_counter()
            labels = graph.shared("labels", lambda: compiled(graph.present.degrees))
            spent.append(perf_counter() - start)
            return labels

    model = PDS(n=50, rho=0.5, a=5, b=1)
    rows = run_trial(Trial(model, 0, 0), {"first": Sharing(model), "second": Sharing(model)}, [])
    assert max(seconds for _, _, seconds in rows) < spent[0] / 2
