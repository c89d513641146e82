import numpy as np
import pytest
from scipy import stats

from planted.kernels.random import WAYS, fill_bernoulli, fill_exponential, spawn


def sfc64(state):
    generator = np.random.SFC64()
    generator.state = generator.state | {"state": {"state": state.copy()}}
    return generator


def some_states():
    return spawn(np.random.SFC64(1).state["state"]["state"].copy())


def test_spawning_follows_numpys_sfc64():
    assert np.array_equal(some_states().ravel(), np.random.SFC64(1).random_raw(4 * WAYS))


def test_exponentials_follow_numpys_sfc64_and_logarithm():
    states, ours = some_states(), np.empty(10_000 * WAYS)
    references = [sfc64(state) for state in states.T]
    fill_exponential(states, ours)
    words = np.column_stack([reference.random_raw(10_000) for reference in references]).ravel()
    assert np.abs(ours + np.log1p(-((words >> 12) / 2.0**52))).max() < 1e-13
    assert np.array_equal(states.T, [reference.state["state"]["state"] for reference in references])


@pytest.mark.parametrize("chances", [(0.3, 0.9), (1e-4, 1.0), (0.0, 0.5 + 2**-14), (1.0, 0.0)])
def test_each_bit_has_its_chance(chances):
    words, masks = np.empty(2**22, np.uint32), np.array([0x0000FFFF, 0x7FFF0000], np.uint32)
    fill_bernoulli(some_states(), np.array(chances), masks, words, words.size)
    assert not (words >> 31).any()
    for chance, mask in zip(chances, masks, strict=True):
        count, draws = int(np.bitwise_count(words & mask).sum()), words.size * int(mask).bit_count()
        low, high = stats.binom.interval(1 - 1e-5, draws, chance)
        assert low <= count <= high
