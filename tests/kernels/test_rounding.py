import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from planted.kernels.labels.rounding import mark_best, mark_largest


def state():
    return np.random.SFC64(0).state["state"]["state"].copy()


@given(st.sampled_from([32, 64]), st.integers(2, 60), st.data())
def test_the_largest_are_marked(width, n, data):
    values = st.floats(width=width, allow_nan=False, allow_infinity=False) | st.sampled_from([0.0, 1.0])
    scores = data.draw(arrays(f"float{width}", n, elements=values))
    count, labels = data.draw(st.integers(1, n - 1)), np.empty(n, np.int8)
    mark_largest(scores, count, state(), labels)
    assert np.array_equal(np.sort(scores[labels == 0]), np.sort(scores)[-count:])


def test_ties_favour_no_vertex_and_no_community():
    scores, labels, rng = np.array([0.0, 0, 5, 0, -1, 0]), np.empty(6, np.int8), state()
    chosen = np.zeros(6)
    for _ in range(4000):
        mark_largest(scores, 2, rng, labels)
        chosen += labels == 0
    assert np.allclose(chosen / 4000, [0.25, 0.25, 1, 0.25, 0, 0.25], atol=0.025)
    many = np.empty(6000, np.int8)
    mark_best(np.repeat([[1.0], [0], [1], [1]], 6000, axis=1), rng, many)
    assert np.allclose(np.bincount(many) / 6000, [1 / 3, 0, 1 / 3, 1 / 3], atol=0.025)
