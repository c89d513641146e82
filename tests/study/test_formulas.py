"""Formulas, variables, and the other names of parameters."""

import math
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from study_files import CENSORED, write_study

from planted import CPDS, PDS, InputError
from planted.study.formulas import number_or_formula
from planted.study.reader import read_study
from planted.study.saving import from_json, to_json


@pytest.fixture
def read(tmp_path):
    return lambda grid=(), **keys: read_study(write_study(tmp_path, grid, **keys))


def test_a_clique_by_k_and_alpha(read):
    grid = CENSORED | {
        "n": "[100, 1000]",
        "rho": None,
        "K": "c*sqrt(n)",
        "t": None,
        "alpha": "1",
        "p": "1",
        "q": "1/2",
    }
    study = read(grid, model="cpds", variables="{c: {from: 0.5, to: 3, steps: 3}}")
    assert [(cell.model.K, cell.values["K"], cell.model.alpha) for cell in study.cells] == [
        (K, K, 1) for K in (5, 18, 30, 16, 55, 95)
    ]
    assert [cell.values["c"] for cell in study.cells] == [Fraction(1, 2), Fraction(7, 4), 3] * 2
    assert study.grids[0].at(n=400, c=1.26).K == 25
    assert from_json(to_json(study)).grids == study.grids


@pytest.mark.parametrize(
    "same",
    [{"K": "n/4", "rho": None}, {"rho": "1 / 4"}, {"rho": "sqrt(1/16)"}, {"a": "5*b"}, {"b": "exp(log(2))"}],
)
def test_two_ways_to_write_a_model_are_one_model(read, same):
    assert read({"a": "10"} | same).models == [PDS(300, 0.25, 10, 2)]


def test_alpha_is_t_by_another_name(read):
    grid = CENSORED | {"p": ".8", "q": ".2"}
    models = [
        read(grid | way, model="cpds").models[0] for way in ({"t": "n/log(n)"}, {"t": None, "alpha": "1"})
    ]
    assert models == [CPDS(300, 0.25, alpha=1, p=0.8, q=0.2)] * 2


def test_the_option_alpha_keeps_its_column(read):
    grid = CENSORED | {"t": None, "alpha": "[.2, .4]", "p": ".8", "q": ".2"}
    study = read(grid, model="cpds", estimators="{name: spectral-reduced, alpha: [.5, 1]}")
    assert (study.option_columns, study.swept) == ({"alpha": "alpha"}, ("model_alpha",))
    assert all("alpha" not in cell.values for cell in study.cells)


def test_formulas_in_lists_and_matrices(read):
    assert [model.K for model in read({"a": "9", "rho": None, "K": "[sqrt(n), n/2]"}).models] == [17, 150]
    grid = {
        "a": None,
        "b": None,
        "rho": "{shares: [1/3, 1/3, 1/3]}",
        "Q": "[[x, y, y], [y, x, y], [y, y, x]]",
    }
    study = read(grid, model="sbm", estimators="genie", variables="{x: [8, 12], y: x/4}")
    assert [model.Q[0].tolist() for model in study.models] == [[8, 2, 2], [12, 3, 3]]


def test_two_values_that_round_to_one_model_keep_their_rows_and_share_their_trials(read):
    study = read({"a": "9", "rho": None, "K": "c"}, variables="{c: [20.1, 20.2]}")
    assert (len(study.cells), len(study.distinct_cells)) == (2, 1)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("m/2", "the formula m/2 uses m, which is not given"),
        ("ln(n)", "the formula ln(n) has no function ln"),
        ("1/(b - 2)", "the formula 1/(b - 2) divides by zero"),
        ("sqrt(-b)", "the formula sqrt(-b) has no real value"),
        ("(-b)^0.5", "has no real value"),
        ("9^9^9^9", "is too large"),
        ("exp(n*n)", "is too large"),
        ("log(n, 2)", "log takes one number"),
        ("a + 1", "the formulas go round in a circle: a → a"),
        ("2n", "or a formula, not '2n'"),
        ("__import__('os')", "has no function __import__"),
        ("n.real", "or a formula, not 'n.real'"),
        ("n if n else 1", "or a formula"),
        ("sqrt(x=n)", "sqrt takes one number"),
        ("n + 'x'*9", "or a formula"),
        ("1e9999*n", "must be a number"),
        ("+".join("n" * 200), "a formula may have 300 characters"),
    ],
)
def test_a_bad_formula_gets_one_line_that_names_it(read, formula, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as raised:
        read({"a": f'"{formula}"'})
    assert "\n" not in str(raised.value)


def expressions():
    leaves = st.sampled_from(["x", "y", "2", "0.1", "3e-2", "7"])
    return st.recursive(
        leaves,
        lambda inner: (
            st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner)
            | st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), inner, inner)
            | st.builds("sqrt(({})**2)".format, inner)
        ),
        max_leaves=8,
    )


@given(expressions(), st.fractions(1, 9, max_denominator=20), st.fractions(1, 9, max_denominator=20))
def test_a_formula_means_what_python_means(text, x, y):
    try:
        ours = number_or_formula(f"{text} + 0*x").value({"x": x, "y": y})
    except InputError as error:
        assert "divides by zero" in str(error) and "/" in text
    else:
        assert float(ours) == pytest.approx(
            eval(text, {"sqrt": math.sqrt, "x": x, "y": y}), rel=1e-9, abs=1e-9
        )
