import subprocess
import sys

import pytest

import planted
from planted.scheduling import cost
from planted.study.resolved import EstimatorSpec

PEAK = """
import pathlib, planted
planted.simulate(planted.{model}, {names}, trials=2, progress=False)
# Not ru_maxrss, which starts from the parent's peak.
print(1024 * int(pathlib.Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]))
"""
pytestmark = [pytest.mark.thorough, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]


def peak_bytes(model, *names):
    return int(subprocess.check_output([sys.executable, "-c", PEAK.format(model=model, names=names)]))


@pytest.mark.parametrize(("a", "b", "in_bulk"), [(35.7, 10, False), (14.18, 1, True)])
def test_memory_follows_the_edges_and_a_million_vertices_take_under_2_gb(a, b, in_bulk):
    """An eigenvalue in the bulk also needs up to 300 Lanczos vectors, and more of them as n grows."""
    models = [planted.PDS(n=10**power, rho=0.25, a=a, b=b) for power in (4, 4, 5, 6)]
    _, base, *peaks = (peak_bytes(model, "spectral-one") for model in models)  # the first may compile
    for peak, model in zip(peaks, models[2:], strict=True):
        edges = model.expected_pairs[0]
        print(f"{model}: {peak / 1e6:.0f} MB, of which {(peak - base) / edges:.1f} bytes an edge")
        assert peak - base < 10 * edges + 4 * 301 * model.n * in_bulk
    assert peaks[-1] < 2e9


@pytest.mark.parametrize(
    ("model", "names"),
    [
        (planted.PDS(n=200_000, rho=0.25, a=2, b=2.2), ("spectral-one", "polished")),  # in the bulk
        (planted.PDS(n=200_000, rho=0.25, a=13, b=1), ("mle",)),
        (planted.CPDS(n=30_000, rho=0.25, t=100, p=0.7, q=0.4), ("spectral-two", "spectral-reduced", "mle")),
        (planted.CSBM(n=200_000, rho=0.5, t=3, p1=0.6, p2=0.5, q=0.45), ("spectral-two", "tuned-two")),
    ],
    ids=repr,
)
def test_the_estimate_of_memory_is_never_too_low(model, names):
    measured, estimate = (
        peak_bytes(model, *names),
        cost.trial_bytes(model, [EstimatorSpec(x, x) for x in names]),
    )
    print(f"{measured / 1e9:.2f} GB measured, {estimate / 1e9:.2f} GB estimated")
    assert measured <= estimate
