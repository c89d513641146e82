import numpy as np

from planted.kernels.random import fill_exponential


def test_exponentials_follow_numpys_sfc64_and_logarithm():
    reference = np.random.SFC64(1)
    state = reference.state["state"]["state"].copy()
    ours = np.empty(100_000)
    fill_exponential(state, ours)
    expected = -np.log1p(-np.random.Generator(reference).random(ours.size))
    assert np.abs(ours - expected).max() < 1e-13
    assert (state == reference.state["state"]["state"]).all()
