"""`signal` in place of a parameter."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from study_files import CENSORED, write_study

from planted import InputError
from planted.models.catalogue import MODELS
from planted.study.reader import read_study

CASES = [
    (name, each)
    for name in ("pds", "cpds", "csbm", "sbm")
    for each in MODELS[name].solvable
    if not each.names[0].startswith("t_")
]


@pytest.mark.parametrize(
    ("model", "grid", "keys", "solved"),
    [
        ("pds", {"a": None, "b": "0"}, {}, {"a": 4}),  # ρ·a = 1
        ("pds", {"a": "0", "b": None}, {"solve": "{for: b}"}, {"b": 4}),
        ("pds", {"a": None, "b": "4", "solve": "{for: a, side: below}"}, {}, {"a": 0}),
        ("cpds", CENSORED | {"t": None, "p": "1/2", "q": "0"}, {}, {"t": 8}),  # t·ρ·|p − q| = 1
        ("cpds", CENSORED | {"q": "1"}, {"solve": "{for: p, side: below}"}, {"p": Fraction(4, 5)}),
        ("csbm", CENSORED | {"t": None, "rho": ".3", "p1": ".8", "p2": ".8", "q": ".2"}, {}, {"t": 5}),
        ("sbm", {"a": None, "rho": "1/2"}, {}, {"a1": 8, "a2": 8}),  # √a − √b = √2
    ],
)
def test_closed_forms(tmp_path, model, grid, keys, solved):
    (cell,) = read_study(write_study(tmp_path, grid | {"signal": "1"}, model=model, **keys)).models
    assert {name: cell.parameters[name] for name in solved} == solved


def test_no_signal_is_the_diagonal(tmp_path):
    study = read_study(write_study(tmp_path, {"a": None, "b": "[0, 1/3]", "signal": "[0, 0.5078125]"}))
    assert [model.a == model.b for model in study.models] == [cell.signal == 0 for cell in study.cells]
    assert sorted(cell.signal for cell in study.cells) == [0, 0, 0.5078125, 0.5078125]
    assert study.swept == ("b", "signal")


@pytest.mark.parametrize(("name", "solvable"), CASES, ids=str)
@settings(max_examples=30)
@given(st.lists(st.integers(1, 999), min_size=4, max_size=4, unique=True))
def test_a_models_own_signal_leads_back_to_it(name, solvable, draws):
    unknown = solvable.names
    rho, *values = (Fraction(draw, 1000) for draw in draws)
    names = {"pds": ["a", "b"], "cpds": ["p", "q"], "csbm": ["p1", "p2", "q"], "sbm": ["a1", "a2", "b"]}[name]
    censored = MODELS[name].censored
    given = dict(zip(names, (x if censored else 100 * x for x in values), strict=False))
    given |= {"n": 10_000, "rho": rho} | ({"t": 50} if censored else {})
    given |= dict.fromkeys(unknown, given[unknown[0]])
    value, others = given[unknown[0]], [given[key] for key in solvable.compared_with]
    if others and min(others) < value < max(others):
        given |= dict.fromkeys(unknown, value := min(others) / 2)
    known = {key: x for key, x in given.items() if key not in unknown}
    side = "above" if all(value > other for other in others) else "below"
    model = MODELS[name](**given)
    assert MODELS[name](**known, solve=unknown, side=side, signal=Fraction(model.signal)) == model


def test_a_signal_out_of_reach_is_refused_with_the_range():
    with pytest.raises(InputError, match=r"no a below 2 gives this signal; it runs from 0 to 0\.5 there"):
        MODELS["pds"](n=300, rho=0.25, b=2, signal=1, side="below")
