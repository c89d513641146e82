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


def run(program=PROGRAM, **variables):
    output = subprocess.check_output([sys.executable, "-c", program], env=os.environ | variables, text=True)
    return output.split()


@pytest.mark.thorough
@pytest.mark.skipif(platform.machine() != "x86_64" or LOOKUP_BITS < 3, reason="needs AVX2")
@pytest.mark.parametrize(("features", "bits"), [("+avx,+avx2,+fma", "3"), ("", "1")])
def test_older_processors_get_the_same_graphs_and_products(features, bits):
    assert run(NUMBA_CPU_NAME="x86-64", NUMBA_CPU_FEATURES=features) == [bits, run()[1]]


QUICK = """
import hashlib, numpy as np
from planted.kernels import random, simd
from planted.kernels.spectra import products
rng, draws = np.random.default_rng(0), np.empty(64)
matrix, x = rng.integers(2, size=(96, 96), dtype=np.uint8), rng.integers(-1000, 1000, (96, 1), np.int32)
bits = np.packbits(matrix, axis=1, bitorder="little").view(np.uint32).T.copy()
assert (products._dense_sums(bits, x).T == matrix @ x).all()
random.fill_exponential(np.arange(32, dtype=np.uint64).reshape(4, 8) ** 11, draws)
print(simd.LOOKUP_BITS, hashlib.sha256(draws).hexdigest())
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names an x86 processor")
def test_the_oldest_instruction_set_gives_the_same_draws_and_exact_products(capsys):
    exec(QUICK, {})
    digest = capsys.readouterr().out.split()[1]
    assert run(QUICK, NUMBA_CPU_NAME="x86-64", NUMBA_CPU_FEATURES="") == ["1", digest]
