"""This release beside another, each in its own interpreter and through what users touch.

Run as a script, it answers each line of its input with the cost and the outcomes of that simulation.
"""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from time import monotonic, process_time


class Release:
    """The package as that interpreter has it installed."""

    def __init__(self, python=sys.executable):
        self.python, self.environment = Path(python).absolute(), dict(os.environ, OPENBLAS_NUM_THREADS="1")
        if python != sys.executable:
            self.environment.pop("PYTHONPATH", None)

    def __enter__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen([self.python, "-P", __file__], env=self.environment, **pipes)
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def simulate(self, model, estimator, trials, seed=0):
        """Processor `seconds` a trial in one call of `simulate`, its `answers`, and the peak `bytes`."""
        print(json.dumps([repr(model), estimator, trials, seed]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def starter(self):
        """Wall and processor seconds of the starter study on two cores: newly installed, and again."""
        planted = self.python.with_name("planted")
        with tempfile.TemporaryDirectory() as folder:
            settings = {"cwd": folder, "env": self.environment | {"NUMBA_CACHE_DIR": f"{folder}/kernels"}}
            subprocess.run([planted, "init", "starter.yaml"], check=True, capture_output=True, **settings)
            for results in ("first", "second"):
                start, before = monotonic(), sum(os.times()[2:4])
                command = [planted, "run", "starter.yaml", "--results", results, "--cores", "2"]
                subprocess.run(command, check=True, capture_output=True, **settings)
                yield monotonic() - start, sum(os.times()[2:4]) - before


def peak_bytes():
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # There `ru_maxrss` would include the parent's peak.
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def serve():
    import planted

    names = {name: getattr(planted, name) for name in ("PDS", "CPDS", "CSBM", "SBM")}
    for line in sys.stdin:
        text, estimator, trials, seed = json.loads(line)
        model, start = eval(text, names), process_time()
        table = planted.simulate(model, [estimator], trials=trials, seed=seed, progress=False)
        seconds = process_time() - start
        answers = [f"{outcome} {errors}" for outcome, errors in zip(table.outcome, table.errors, strict=True)]
        times = {"seconds": seconds / trials, "estimator's": float(table.seconds.mean())}
        print(json.dumps(times | {"answers": answers, "bytes": peak_bytes()}), flush=True)


if __name__ == "__main__":
    serve()
