import os

from hypothesis import settings

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")  # tests run side by side

settings.register_profile("planted", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("planted")
