import os
import shutil
import subprocess
import sys
from pathlib import Path

import planted

CALLEE = "from planted.kernels.compiler import kernel\n@kernel\ndef inner(): return {}\n"
CALLER = """from planted.kernels.compiler import kernel
from planted.kernels.callee import inner
@kernel
def outer(): return inner()
"""
PROGRAM = "from planted.kernels.caller import outer; print(outer(), sum(outer.stats.cache_hits.values()))"


def copy_with_two_kernels(folder):
    kernels = shutil.copytree(Path(planted.__file__).parent, folder / "planted") / "kernels"
    (kernels / "caller.py").write_text(CALLER)
    (kernels / "callee.py").write_text(CALLEE.format(1))
    return kernels


def run(folder, **variables):
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
    return subprocess.check_output(
        [sys.executable, "-Bc", PROGRAM], cwd=folder, env=environment, text=True
    ).split()


def test_an_edit_to_a_callee_recompiles_its_cached_caller(tmp_path):
    kernels, cache = copy_with_two_kernels(tmp_path), str(tmp_path / "cache")
    assert run(tmp_path, NUMBA_CACHE_DIR=cache) == ["1", "0"]
    assert run(tmp_path, NUMBA_CACHE_DIR=cache) == ["1", "1"]
    (kernels / "callee.py").write_text(CALLEE.format(2))
    assert run(tmp_path, NUMBA_CACHE_DIR=cache) == ["2", "0"]


def test_a_home_that_cannot_be_written_is_no_obstacle(tmp_path):
    kernels = copy_with_two_kernels(tmp_path)
    (tmp_path / "home").write_text("a file, under which even root can make no folder")
    (tmp_path / "tmp").mkdir()
    home = str(tmp_path / "home")
    assert run(tmp_path, HOME=home, XDG_CACHE_HOME=home, TMPDIR=str(tmp_path / "tmp")) == ["1", "0"]
    assert list((tmp_path / "tmp").rglob("*.nbi"))
    assert not list(kernels.rglob("*.nbi"))
