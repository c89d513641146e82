"""A stored trial of the user's code is reused exactly while all that the code really used is unchanged."""

import inspect
import os
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from command import planted as command
from scheduling.driver import check, run, stored_trials, write_study

import planted
from planted.store.prune import prune
from planted.study.reader import read_study

HEAD = (
    "import importlib, os, sys\nfrom pathlib import Path\nimport numpy as np\nHERE = Path(__file__).parent\n"
)
WAYS = {
    "sys.path": ("sys.path.insert(0, str(HERE / 'lib'))\nimport h", "h.LABEL", "lib/h.py"),
    "importlib": ("sys.path.append(str(HERE / 'lib'))", "importlib.import_module('h').LABEL", "lib/h.py"),
    "exec": ("exec((HERE / 'lib/h.py').read_text())", "LABEL", "lib/h.py"),
    "data": ("", "int((HERE / 'lib/h.txt').read_text()[-1])", "lib/h.txt"),
    "chdir": ("", "os.chdir(HERE / 'lib') or int(open('h.txt').read()[-1])", "lib/h.txt"),
}
if sys.version_info >= (3, 15):
    WAYS["lazy"] = ("sys.path.insert(0, str(HERE / 'lib'))\nlazy import h", "h.LABEL", "lib/h.py")


def study_of(folder, top, label):
    (folder / "lib").mkdir(exist_ok=True)
    (folder / "own.py").write_text(
        f"{HEAD}{top}\ndef f(graph, model, rng):\n    return np.full(graph.n, {label})\n"
    )
    return write_study(folder, a=[9], estimators=["genie", {"use": "own.py:f"}], trials=4)


def errors(path):
    _, computed = run(path, path.parent / "results")
    return planted.load(path.parent / "results/small").summary["mean_errors"][1], computed


@pytest.mark.parametrize("way", WAYS)
def test_an_edit_to_any_file_that_it_read_recomputes_it_and_nothing_else(tmp_path, way):
    top, label, name = WAYS[way]
    path, folder = study_of(tmp_path, top, label), os.getcwd()  # noqa: PTH109
    (tmp_path / name).write_text("LABEL = 1")
    assert errors(path) == (40, 8)
    (tmp_path / name).write_text("LABEL = 0")
    assert f"4 stored trials of f cannot be reused: the file {name} changed" in check(
        [read_study(path)], tmp_path / "results"
    )
    assert errors(path) == (80, 4)
    (tmp_path / name).write_text("LABEL = 1")
    assert errors(path) == (40, 0)
    assert prune(tmp_path / "results").startswith("Kept 8 trials, and removed 4 trials")
    assert (os.getcwd(), "h" in sys.modules) == (folder, False)  # noqa: PTH109


def test_prune_removes_the_trials_from_before_an_edit(tmp_path):
    assert errors(study_of(tmp_path, "", "1")) == (40, 8)
    assert errors(study_of(tmp_path, "", "1 - 1")) == (80, 4)
    assert command(tmp_path, "prune").startswith("Kept 8 trials, and removed 4 trials")


def test_a_file_that_it_writes_is_no_input(tmp_path):
    path = study_of(
        tmp_path, "", "(HERE / 'log').write_text(str(rng.random())) and len((HERE / 'log').read_text()) > 0"
    )
    (tmp_path / "own.py").write_text((tmp_path / "own.py").read_text().replace("> 0)", "> 0, int)"))
    assert errors(path) == (40, 8)
    assert errors(path) == (40, 0)


def test_a_new_version_of_a_library_that_it_imported_recomputes_it(tmp_path, monkeypatch):
    path = study_of(tmp_path, "import igraph", "1")
    errors(path)
    used = planted.load(tmp_path / "results/small").provenance["inputs"]["own.py:f"]
    assert {"the library igraph", "the library texttable", "the library numpy"} <= used.keys()
    real = planted.usercode.inputs.metadata.version
    monkeypatch.setattr(
        "planted.usercode.inputs.metadata.version", lambda name: "99" if name == "igraph" else real(name)
    )
    assert "the library igraph changed" in check([read_study(path)], tmp_path / "results")


def test_the_callers_older_copy_of_a_module_is_not_used(tmp_path, monkeypatch):
    path = study_of(tmp_path, "import older", "older.LABEL")
    (tmp_path / "older.py").write_text("LABEL = 0 + 1")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "older", theirs := __import__("older"))
    (tmp_path / "older.py").write_text("LABEL = 0")
    assert (errors(path)[0], sys.modules["older"]) == (80, theirs)
    monkeypatch.undo()
    del sys.modules["older"]


def careless(graph, model, rng):
    return np.random.randint(2, size=graph.n) * np.array([random.random() < 0.8 for _ in range(graph.n)])  # noqa: NPY002


def test_the_global_generators_give_the_same_numbers_in_any_process_and_in_a_replay(tmp_path):
    (tmp_path / "own.py").write_text("import random\nimport numpy as np\n" + inspect.getsource(careless))
    path, before = (
        write_study(tmp_path, a=[9], estimators=[{"use": "own.py:careless"}], trials=6),
        random.getstate(),
    )
    first = planted.run(path, tmp_path / "results").trials.errors.tolist()
    assert len(set(first)) > 2
    assert planted.run(path, jobs=2).trials.errors.tolist() == first
    assert f"{first[4]} misclassified" in command(tmp_path, "replay results/small --trial 4")
    assert random.getstate() == before


def test_a_function_passed_from_python_is_never_reused(tmp_path):
    label = [1]

    def constant(graph, model, rng):
        return label * graph.n

    study = {"model": "pds", "parameters": {"n": 120, "K": 40, "a": 9, "b": 1}, "trials": 3}
    study["estimators"] = ["genie", {"use": constant}]
    assert planted.run(study, tmp_path).summary["mean_errors"][1] == 40
    label[0] = 0
    assert planted.run(study, tmp_path).summary["mean_errors"][1] == 80
    assert stored_trials(tmp_path) == 9


def test_the_order_of_the_list_does_not_decide_who_runs_first():
    calls = []

    def first(graph, model, rng):
        return calls.append("first") or [1] * graph.n

    def second(graph, model, rng):
        return calls.append("second") or [1] * graph.n

    planted.simulate(model := planted.PDS(50, 0.5, 5, 1), [first, second], trials=100)
    planted.simulate(model, [second, first], trials=100)
    assert calls[:200] == calls[200:]
    assert 35 < calls[:200:2].count("first") < 65


def test_its_own_threads_count_and_those_of_others_do_not(tmp_path):
    pool = "from concurrent.futures import ThreadPoolExecutor\nimport time\nPOOL = ThreadPoolExecutor(1)"
    path = study_of(
        tmp_path, pool, "time.sleep(0.02) or int(POOL.submit((HERE / 'label').read_text).result())"
    )
    (tmp_path / "label").write_text("1")
    (tmp_path / "other").write_text("1")
    done = threading.Event()
    with ThreadPoolExecutor(1) as bystander:
        bystander.submit(
            lambda: [(tmp_path / "other").read_text() for _ in iter(partial(done.wait, 0.002), True)]
        )
        try:
            errors(path)
        finally:
            done.set()
    used = planted.load(tmp_path / "results/small").provenance["inputs"]["own.py:f"]
    assert {name for name in used if name.startswith("the file")} == {"the file own.py", "the file label"}
