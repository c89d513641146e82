import os
import platform
import subprocess
import sys

import pytest

from planted.kernels.simd import LOOKUP_BITS

PROGRAM = """
import hashlib, numpy as np, planted
from planted.kernels.spectra.products import lane_sums
from planted.kernels.simd import LOOKUP_BITS
digest = hashlib.sha256()
for model in planted.CPDS(333, 0.25, 30, 0.7, 0.2), planted.CSBM(5000, 0.3, 7, 0.9, 0.6, 0.2):
    graph, truth = model.sample()
    x = np.random.default_rng(0).integers(-1000, 1000, (model.n, 4), np.int32)
    for pairs, matrix in zip((graph.present, graph.absent), graph.to_matrices()):
        assert (lane_sums(pairs.layout, x) == matrix @ x).all()
        digest.update(truth.tobytes() + matrix.indices.tobytes())
print(LOOKUP_BITS, digest.hexdigest())
"""


def run(**variables):
    output = subprocess.check_output([sys.executable, "-c", PROGRAM], env=os.environ | variables, text=True)
    return output.split()


@pytest.mark.thorough
@pytest.mark.skipif(platform.machine() != "x86_64" or LOOKUP_BITS < 3, reason="needs AVX2")
@pytest.mark.parametrize(("features", "bits"), [("+avx,+avx2,+fma", "3"), ("", "1")])
def test_older_processors_get_the_same_graphs_and_products(features, bits):
    assert run(NUMBA_CPU_NAME="x86-64", NUMBA_CPU_FEATURES=features) == [bits, run()[1]]
