import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from planted.kernels.spectra.tridiagonal import eigenvalue, eigenvector, norm_bound


@given(st.integers(1, 40), st.integers(0, 2**32), st.booleans())
def test_extreme_pairs_match_lapack(size, seed, repeated):
    rng = np.random.default_rng(seed)
    alpha, beta = rng.normal(size=size), np.append(rng.random(size - 1), 0)
    if repeated:
        alpha, beta = np.tile(alpha, 2), np.tile(beta, 2)
    matrix = np.diag(alpha) + np.diag(beta[:-1], 1) + np.diag(beta[:-1], -1)
    values, found = np.linalg.eigvalsh(matrix), np.empty((min(2, alpha.size), alpha.size))
    for row in range(len(found)):
        index = alpha.size - 1 - row
        value = eigenvalue(alpha, beta, index)
        assert -1e-12 <= value - values[index] <= 1e-8 * norm_bound(alpha, beta)
        eigenvector(alpha, beta, value, found, row)
        assert np.linalg.norm(matrix @ found[row] - values[index] * found[row]) < 1e-6
    assert np.allclose(found @ found.T, np.eye(len(found)))
