import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from planted.kernels.spectra import strips
from planted.kernels.spectra.layout import pack


@given(
    st.sampled_from([2, 9, 100, 2049, 4500]),
    st.integers(0, 5000),
    st.sampled_from([1, 2, 8]),
    st.integers(0, 2**32),
)
def test_strips_multiply_as_the_matrix_does(n, size, tiles_in_a_strip, seed):
    rng = np.random.default_rng(seed)
    u, v = rng.integers(n, size=size), (n * rng.random(size) ** 4).astype(int)  # with hubs
    half = sparse.coo_array(sparse.triu(sparse.csr_array((np.ones(size), (u, v)), (n, n)), 1) > 0)
    matrix, width = (half + half.T).astype(int), 256 * tiles_in_a_strip
    layout = pack(n, half.row.astype(np.int32), half.col.astype(np.int32), 256)
    arranged = strips.arrange(layout, n, int(matrix.sum(axis=0).max()), width)
    for lanes in (1, 2):
        x = rng.integers(-(10**5), 10**5, (n, lanes), np.int32)
        assert np.array_equal(strips.lane_sums(arranged, width, x), matrix @ x)
