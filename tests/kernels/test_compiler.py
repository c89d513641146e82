import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import planted

CALLEE = "from planted.kernels.compiler import kernel\n@kernel\ndef inner(x): return x + {}\n"
CALLER = """from planted.kernels.compiler import kernel
from planted.kernels.callee import (
    inner,
)
@kernel
def outer(x): return inner(x)
"""
PROGRAM = "from planted.kernels.caller import outer; print(outer({}), sum(outer.stats.cache_hits.values()))"


@pytest.fixture
def folder(tmp_path):
    """A package of the compiler and two kernels, whose cache is the folder `cache` beside it."""
    kernels = tmp_path / "planted/kernels"
    kernels.mkdir(parents=True)
    for name in ("compiler.py", "cache.py"):
        shutil.copy(Path(planted.__file__).parent / "kernels" / name, kernels)
    shutil.copy(Path(planted.__file__).with_name("places.py"), kernels.parent)
    (kernels.parent / "__init__.py").touch()
    (kernels / "caller.py").write_text(CALLER)
    (kernels / "callee.py").write_text(CALLEE.format(1))
    return tmp_path


def start(folder, program, **variables):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")} | variables
    environment = {name: value for name, value in environment.items() if value is not None}
    return subprocess.Popen(
        [sys.executable, "-Bc", program], cwd=folder, env=environment, text=True, stdout=subprocess.PIPE
    )


def run(folder, program=None, **variables):
    return start(folder, program or PROGRAM.format(0), **variables).communicate()[0].split()


def kept(root):
    return [path for path in root.rglob("*er-*") if path.is_file() and not path.suffix]


def test_a_kernel_is_compiled_again_after_damage_or_an_edit_to_its_callee(folder):
    assert run(folder) == ["1", "0"]
    emptied, changed = kept(folder / "cache")
    emptied.write_bytes(b"")
    data = changed.read_bytes()
    changed.write_bytes(data[:500] + bytes([data[500] ^ 1]) + data[501:])
    assert run(folder) == ["1", "0"]
    assert run(folder) == ["1", "1"]
    (folder / "planted/kernels/callee.py").write_text(CALLEE.format(2))
    assert run(folder) == ["2", "0"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names an x86 processor")
def test_processes_that_compile_at_once_each_get_their_own_code(folder):
    """Two signatures on this processor, one of them twice, and one on another type of processor."""
    other = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": ""}
    jobs = [start(folder, PROGRAM.format(x)) for x in (0, 0, 0.5)] + [
        start(folder, PROGRAM.format(0), **other)
    ]
    answers = [job.communicate()[0].split() for job in jobs]
    assert sorted(answers[:2]) == [["1", "0"], ["1", "1"]]  # one of them waited for the other
    assert answers[2:] == [["1.5", "0"], ["1", "0"]]
    assert sorted(len(kept(each)) for each in (folder / "cache").glob("*/*/")) == [2, 4]
    assert run(folder, PROGRAM.format("0), outer(0.5")) == ["1", "1.5", "2"]


@pytest.mark.parametrize("has_home", [True, False])
def test_a_user_with_no_passwd_entry_and_no_home_to_write_in_can_run(folder, has_home):
    (folder / "home").write_text("a file, under which even root can make no folder")
    (folder / "tmp").mkdir()
    unset = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "LOGNAME", "USER", "LNAME", "USERNAME"])
    program = "import pwd; pwd.getpwuid = {}.__getitem__; " + PROGRAM.format(0)
    home = str(folder / "home") if has_home else None
    assert run(folder, program, HOME=home, TMPDIR=str(folder / "tmp"), **unset) == ["1", "0"]
    assert kept(folder) == kept(folder / "tmp") != []
