"""What a study file means."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from study_files import CENSORED, study_text, write_study

from planted import CSBM, PDS, InputError
from planted.study.reader import read_studies, read_study
from planted.study.resolved import Stopping
from planted.study.saving import from_json, to_json

SHIPPED = sorted((Path(__file__).parents[2] / "config").glob("*/*.yaml"))
THREE = CENSORED | {"rho": "{shares: [1/2, 1/4, 1/4]}", "P": "[[.9, .1, .2], [.1, .8, .1], [.2, .1, .7]]"}


@pytest.fixture
def read(tmp_path):
    return lambda grid=(), **keys: read_study(write_study(tmp_path, grid, **keys))


def column(study, name):
    return sorted({cell.parameters[name] for cell in study.models})


def test_a_plain_study(read):
    study = read(trials="{half_width: 0.1, max: 200}", seed="7", caption="Mine.")
    assert study.models == [PDS(300, 0.25, 10, 2), PDS(300, 0.25, 20, 2)]
    assert [spec.label for spec in study.estimators] == ["spectral-one", "genie"]
    assert (study.name, study.title, study.caption, study.swept) == ("study", "study", "Mine.", ("a",))
    assert (study.trials, study.seed) == (Stopping(200, 0.1), 7)


@pytest.mark.parametrize("n", ["1e5", "1E+5", "100_000", '"100000"', "100000.0", "+100000", "0100000"])
@pytest.mark.parametrize("rho", ["1/4", ".25", "'1/4'", "25e-2"])
def test_numbers_are_the_ones_meant(read, n, rho):
    assert read({"n": n, "rho": rho, "a": "10"}).models == [PDS(100_000, Fraction(1, 4), 10, 2)]


def test_typed_decimals_and_fractions_are_exact(read):
    assert read({"n": "999", "rho": "1/3"}).models[0].K == 333
    assert read({"n": "100", "rho": "0.29"}).models[0].K == 29
    assert column(read({"a": "14.1812345678901"}), "a") == [Fraction("14.1812345678901")]


def test_layout_does_not_change_the_trials(read, tmp_path):
    other = tmp_path / "other.yml"
    other.write_text(
        "trials: 5.0\nestimators: [GENIE, {name: spectral-one}]\ntitle: Another\nmodel: PDS\n"
        "parameters: [{b: 2.0, a: [20, 10, 2e1], rho: 0.25, n: 300}, {n: 300, rho: 1/4, a: 10, b: 2}]\n"
    )
    first, second = read(), read_study(other)
    assert replace(second, name="study", title="study", estimators=second.estimators[::-1]) == first


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_marks_line_ends_comments_and_accents(read, tmp_path, encoding):
    path = tmp_path / "my folder" / "study.yaml"
    path.parent.mkdir()
    text = "# é\n---\n" + study_text(title="Erdős–Rényi").replace("\n", "  # so\n")
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_study(path) == read(title="Erdős–Rényi")


@pytest.mark.parametrize("text", ["<b>$x_1$ 50%", "2024", "1.10", "2024-01-05", "no", "1/4"])
def test_titles_and_labels_stay_as_typed(read, text):
    study = read(title=text, estimators=f"[{{name: genie, label: {text}}}]")
    assert study.title == study.estimators[0].label == text


def test_ranges(read):
    assert column(read({"a": "{from: 1, to: 0, steps: 4}"}), "a") == [Fraction(i, 3) for i in range(4)]
    logs = read(
        {"a": "{from: 1/3, to: 30, steps: 3, scale: log}", "n": "{from: 1e3, to: 1e4, steps: 3, scale: log}"}
    )
    assert column(logs, "a") == [Fraction(1, 3), Fraction("3.16227766"), 30]
    assert column(logs, "n") == [1000, 3162, 10000]


def test_a_list_of_grids_ties_parameters(read):
    grids = "\n- &first {n: 300, rho: 1/2, a1: 9, a2: 9, b: [1, 2]}\n- {<<: *first, a1: 12, a2: 12}"
    study = read(model="sbm", parameters=grids)
    assert [tuple(cell.parameters.values())[2:] for cell in study.models] == [
        (a, a, b) for a in (9, 12) for b in (1, 2)
    ]
    assert study.swept == ("a1", "a2", "b")


def test_three_communities(read):
    study = read(THREE | {"t": None, "signal": "[1, 2]"}, model="csbm", estimators="spectral-two")
    assert [(cell.k, round(cell.signal, 7)) for cell in study.models] == [(3, 1), (3, 2)]
    assert study.models[0].P.tolist() == [[0.9, 0.1, 0.2], [0.1, 0.8, 0.1], [0.2, 0.1, 0.7]]
    assert (study.swept, tuple(cell.signal for cell in study.cells)) == (("signal",), (1, 2))


def test_two_by_two_matrices_are_the_scalar_model(read):
    matrices = "[[[.9, .5], [.5, .1]], [[.8, .5], [.5, .1]]]"
    study = read(CENSORED | {"rho": "{shares: [.3, .7]}", "P": matrices}, model="csbm")
    assert study.models == [CSBM(300, 0.3, 20, p1, 0.1, 0.5) for p1 in (0.8, 0.9)]
    assert study.swept == ("p1",)


def test_options_sweep_and_skip_equal_encodings(read):
    entry = (
        "[{name: spectral-two, y2: {from: 1/2, to: 2, steps: 3, scale: log}, y1: [1, 0.5, 1.0], label: y}]"
    )
    study = read(CENSORED | {"p": ".8", "q": ".2"}, model="cpds", estimators=entry)
    assert [(spec.label, spec.key) for spec in study.estimators] == [
        ("y", f"spectral-two(y1={y1},y2={y2})") for y1, y2 in [(0.5, 1.0), (0.5, 2.0), (1.0, 0.5), (1.0, 2.0)]
    ]


def test_figures_keep_only_the_given_keys(read):
    figures = "[{kind: curves, x: signal}, {kind: difference, estimators: [genie, spectral-one], title: 1.0}]"
    assert read(figures=figures).figures == (
        {"kind": "curves", "x": "signal"},
        {"kind": "difference", "estimators": ["genie", "spectral-one"], "title": "1.0"},
    )


def test_your_own_estimator(read, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/mine.py").write_text("def estimate(graph, model, rng, **options): ...")
    (tmp_path / "weights.txt").touch()
    entry = "{use: ./own/mine.py:estimate, depends: weights.txt, i: 3, x: [1, 1/4], s: '3', on: true}"
    study = read(estimators=entry)
    first, second = study.estimators
    assert (first.label, first.key) == ("estimate", "mine.py:estimate(i=3,on=True,s='3',x=0.25)")
    assert second.key.endswith("x=1.0)")
    assert first.use.path == tmp_path / "own/mine.py"
    assert [path.name for path in first.use.depends] == ["weights.txt"]
    restored = from_json(json.loads(json.dumps(to_json(study))))
    assert (restored, restored.estimators[0].key) == (study, first.key)


@pytest.mark.parametrize(
    "path", [path for path in SHIPPED if path.parent.name == "studies"], ids=lambda path: path.stem
)
def test_shipped_studies_survive_json(path):
    study = read_study(path)
    assert from_json(json.loads(json.dumps(to_json(study)))) == study


def test_two_studies_cannot_share_a_name(tmp_path):
    (tmp_path / "x").mkdir()
    first, second = write_study(tmp_path), write_study(tmp_path / "x", name="Study")
    assert len(read_studies([first, tmp_path / "x" / ".." / "study.yaml"])) == 1
    with pytest.raises(InputError, match=f"{first} and {second} would both"):
        read_studies([first, second])


rates = st.lists(st.fractions(0, 50, max_denominator=1000), min_size=1, max_size=4)


@settings(max_examples=40)
@given(st.lists(st.tuples(rates, rates), min_size=1, max_size=3), st.randoms(use_true_random=False))
def test_cells_are_the_sorted_union_of_the_products(tmp_path_factory, grids, random):
    def text(a, b):
        keys = ["n: 300", "rho: .25", f"a: [{', '.join(map(str, a))}]", f"b: [{', '.join(map(str, b))}]"]
        return f"\n- {{{', '.join(random.sample(keys, 4))}}}"

    path = write_study(tmp_path_factory.getbasetemp(), parameters="".join(text(*grid) for grid in grids))
    study = read_study(path)
    expected = sorted({cell for grid in grids for cell in product(*grid)})
    assert [(cell.parameters["a"], cell.parameters["b"]) for cell in study.models] == expected
    assert study.swept == tuple(name for name in "ab" if len(column(study, name)) > 1)
    assert from_json(to_json(study)) == study


def test_no_break_spaces_from_a_web_page_are_spaces(read, tmp_path):
    path = tmp_path / "copied" / "study.yaml"
    path.parent.mkdir()
    path.write_text(study_text().replace(" ", "\N{NO-BREAK SPACE}"), encoding="utf-8")
    assert read_study(path) == read()
