"""The user's function, from Python and from a file."""

import sys
from pathlib import Path

import numpy as np
import pytest

import planted
from planted import InputError

MODEL = planted.PDS(n=100, rho=0.25, a=12, b=2)
EXAMPLE = Path(__file__).parents[2] / "examples" / "power.py"


def results(table):
    return table[["trial", "outcome", "errors"]].reset_index(drop=True)


def guess(graph, model, rng):
    return rng.integers(2, size=graph.n)


def test_it_sees_the_same_graphs_as_ours():
    seen = []

    def look(graph, model, rng):
        seen.append(graph.to_matrices()[0])
        return guess(graph, model, rng)

    planted.simulate(MODEL, ["spectral-one", look], trials=3, seed=5)
    assert [(x != MODEL.sample(5, i)[0].to_matrices()[0]).nnz for i, x in enumerate(seen)] == [0, 0, 0]


def test_it_cannot_change_what_the_others_see():
    def vandal(graph, model, rng):
        graph.present.degrees[:] = 0
        with pytest.raises(AttributeError, match="cannot be changed"):
            model.K = 1
        return guess(graph, model, rng)

    together = planted.simulate(MODEL, [vandal, "degree"], trials=10).query("estimator == 'degree'")
    assert results(together).equals(results(planted.simulate(MODEL, "degree", trials=10)))


def test_a_function_and_its_file_give_the_same_trials(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE.parent)
    from power import estimate

    passed = planted.simulate(MODEL, {"use": estimate, "rounds": np.array([1, 5])}, trials=40)
    named = planted.simulate(MODEL, {"use": f"{EXAMPLE}:estimate", "rounds": [1, 5]}, trials=40)
    assert passed.drop(columns="seconds").equals(named.drop(columns="seconds"))
    once, often = passed.groupby("rounds").errors.mean()
    assert often < once / 3
    assert len(EXAMPLE.read_text().splitlines()) < 30


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError: division by zero"),
        (lambda: sys.exit(0), "raised SystemExit"),
        (lambda: None, "is of type NoneType"),
        (lambda: np.zeros(99), r"has shape \(99,\)"),
        (lambda: np.zeros((100, 1)), r"has shape \(100, 1\)"),
        (lambda: np.arange(100) < 25, "values of type bool"),
        (lambda: np.resize([1, -1], 100), "from -1 to 1 and none is 0"),
        (lambda: np.full(100, np.nan), "vertex 0 has nan"),
        (lambda: np.full(100, 0.5), "vertex 0 has 0.5"),
    ],
)
def test_a_mistake_names_the_function_and_the_trial(answer, cause):
    calls = iter(range(9))

    def third_fails(graph, model, rng):
        return answer() if next(calls) == 2 else guess(graph, model, rng)

    with pytest.raises(InputError, match=rf"(?s)third_fails.*{cause}.*in trial 2 of PDS\(n=100"):
        planted.simulate(MODEL, third_fails, trials=5)


def test_not_converged_is_undecided():
    def gives_up(graph, model, rng):
        raise planted.NotConverged

    assert planted.simulate(MODEL, gives_up, trials=2).outcome.tolist() == ["undecided"] * 2


def test_an_error_on_loading_names_the_file_and_line(tmp_path):
    (tmp_path / "mine.py").write_text("\nimport no_such_module\ndef f(graph, model, rng): ...")
    with pytest.raises(InputError, match=r'(?s)loading mine.py raised ModuleNotFound.*mine.py", line 2'):
        planted.simulate(MODEL, {"use": f"{tmp_path}/mine.py:f"})


@pytest.mark.parametrize("module", ["helper", "package.helper"])
@pytest.mark.parametrize("text", ["{0}\ndef f(graph, model, rng):\n", "def f(graph, model, rng):\n    {0}\n"])
def test_each_folder_keeps_its_own_modules_and_edits_take_effect(tmp_path, text, module):
    def entry(folder, label):
        helper = tmp_path / folder / f"{module.replace('.', '/')}.py"
        helper.parent.mkdir(parents=True, exist_ok=True)
        helper.write_text(f"LABEL = {label}")
        source = text.format(f"from {module} import LABEL") + "    return [LABEL] * graph.n"
        if not (file := tmp_path / folder / f"{folder}.py").exists():
            file.write_text(source)
        return {"use": f"{file}:f", "label": folder}

    table = planted.simulate(MODEL, [entry("zeros", 0), entry("ones", 1)], trials=2)
    assert table.errors.tolist() == [75, 75, 25, 25]
    assert planted.simulate(MODEL, entry("zeros", "0 + 1"), trials=1).errors.tolist() == [25]
    assert module not in sys.modules
