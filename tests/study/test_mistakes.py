"""Each mistake in a study gives one short message: the file, the key, and the cause or the nearest name."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from study_files import CENSORED, study_text

from planted import InputError
from planted.study.reader import read_study

CPDS = CENSORED | {"p": ".8", "q": ".2"}
THREE = CENSORED | {"rho": "{shares: [1/3, 1/3, 1/3]}", "P": "[[.9, .1, .1], [.1, .9, .1], [.1, .1, .9]]"}
FIND = "{find: 1/2, from: 2, to: 9, within: 1}"
WIDE = "{from: 1, to: 2, steps: 1e5}"


def cpds(grid=(), **keys):
    return study_text(CPDS | dict(grid), model="cpds", **keys)


def three(grid=(), **keys):
    return study_text(THREE | dict(grid), **{"model": "csbm", "estimators": "genie"} | keys)


MISTAKES = [
    ("", "the file is empty"),
    ("# nothing yet\n", "the file is empty"),
    ("- pds\n", "expected lines of `key: value`"),
    ("model: pds\nparameters:\n\tn: 3\n", "line 3: indent with spaces"),
    ("title: One: two\n", "line 1: mapping values are not allowed here; check the indentation, and quote"),
    (study_text({"a": "[1, 2"}), "that starts on line 5"),
    (study_text() + "trials: 6\n", "line 9: trials is given twice (first on line 8)"),
    (study_text() + "---\n" + study_text(), "line 9: but found another document"),
    (study_text(trials=None, trails="100"), "unknown key trails; did you mean trials?"),
    (study_text(trials=None), "trials: this key is required"),
    (study_text(seed=""), "seed has no value"),
    (study_text(seed="-1"), "seed: must be a whole number from 0"),
    (study_text(model="cpsd"), "model: there is no model cpsd; did you mean cpds?"),
    (
        study_text({"rho": "0,25"}),
        "parameters.rho: must be a number such as 1000, 0.25 or 1/4, or a formula, not '0,25'",
    ),
    (study_text(parameters="{n: 300, rho: 0,25, a: 9, b: 1}"), "line 2: 0,25 is ambiguous"),
    (study_text({"a": "[0,5, 1,5]"}), "line 5: 0,5 is ambiguous"),
    (study_text({"n": "[1,000]"}), "line 3: 1,000 is ambiguous"),
    (study_text({"n": "[300, 100.000]"}), "parameters.n: 100.000 is ambiguous; write 100 or 100000"),
    (study_text(trials="1.000"), "trials: 1.000 is ambiguous; write 1 or 1000"),
    (study_text({"a": "1, 2.5"}), "parameters.a: write a list in brackets: [1, 2.5]"),
    (study_text({"a": "{from:0, to:4, steps:3}"}), "parameters.a: put a space after the colon in from:0"),
    (study_text(n="5"), "unknown key n; indent it under parameters"),
    (study_text({"seed": "5"}), "unknown key seed; it belongs at the top level"),
    (study_text({"ρ": "1/4"}), "choose from n, rho, a, b, K, signal"),
    (study_text(title="[draft] x"), "quote text that holds a colon or starts with a symbol"),
    (cpds(estimators="[spectral-two: {y1: 1}]"), "with options as {name: spectral-two, option: value}"),
    (study_text({"n": "1000.5"}), "parameters: n must be a whole number from 2 to 1e+15, not 1000.5"),
    (study_text({"a": "[1, .inf]"}), "parameters.a[2]: must be a number"),
    (study_text({"a": "true"}), "parameters.a: must be a number"),
    (study_text({"a": "[]"}), "parameters.a: the list is empty"),
    (study_text({"p": ".5"}), "parameters: unknown key p; choose from n, rho, a, b"),
    (study_text({"rho": None, "roh": "1/4"}), "parameters: unknown key roh; did you mean rho?"),
    (study_text({"n": None, "N": "300"}), "parameters: unknown key N; did you mean n?"),
    (study_text({"b": None}), "parameters: b is missing; pds needs n, rho, a, b"),
    (study_text({"a": "{from: 0, to: 9, step: 3}"}), "parameters.a: unknown key step; did you mean steps?"),
    (study_text({"a": "{from: 0, to: 9, steps: 1}"}), "parameters.a: steps counts both ends"),
    (study_text({"a": "{from: 0, to: 9, steps: 3, scale: log}"}), "both ends of a log range must be above 0"),
    (study_text({"a": "{from: 0, to: 9, steps: 1e9}"}), "a.steps: must be a whole number from 1 to 200,000"),
    (study_text({"a": WIDE, "b": WIDE}), "there are 10,000,000,000 cells; the limit is 200,000"),
    (study_text({"n": "1e12"}), "n=1,000,000,000,000 is past the limit"),
    (cpds({"n": "1e7", "t": "1e5"}), "has about 8.1e+12 pairs to keep; the limit is"),
    (
        study_text({"n": "100", "a": "[1, 40]"}),
        "probability would be 1.84; a=40 needs n ≥ 215 (in the cell with a=40)",
    ),
    (cpds({"n": "500", "t": "100"}), "at n=500, α would be 1.24; t=100 needs n ≥ 648"),
    (study_text({"rho": "0.001"}), "plant K=0 vertices"),
    (study_text({"rho": "{shares: [.5, .5]}"}), "takes no list of shares"),
    (
        three({"rho": "[1/3, 1/3, 1/3]"}),
        "a list of rho is a sweep; with a matrix, write rho: {shares: [...]}",
    ),
    (three({"rho": "{shares: [.33, .33, .33]}"}), "add up to 0.99, not 1"),
    (three({"P": "[.9, .1]"}), "parameters.P[1]: expected a list"),
    (three({"q": ".1"}), "give either p1, p2, q or the matrix P, not both"),
    (three({"P": None}), "P is missing; csbm needs n, rho, t, P"),
    (study_text({"signal": "1"}), "signal stands in place of a, so give only one of them"),
    (study_text({"a": None, "signal": "-1"}), "signal must be at least 0"),
    (study_text({"a": None, "signal": "1e3"}), "no a above 2 gives this signal"),
    (study_text(solve="{for: a}"), "solve needs a signal"),
    (cpds({"p": None, "signal": "1"}), "say which root: solve: {for: p, side: above}"),
    (cpds({"n": None, "signal": "1"}, solve="{for: n}"), "cannot solve for n here; choose from t, p, q"),
    (cpds({"t": None, "p": "[.2, .3]", "signal": "1"}), "0 whatever t is (in the cell with p=0.2)"),
    (study_text(trials="0"), "trials: must be a whole number from 1 to 10,000,000, not 0"),
    (study_text(trials="1e12"), "trials: must be a whole number from 1 to 10,000,000, not 1e12"),
    (study_text(trials="{half_width: 5, max: 9}"), "trials: half_width must lie between 0 and 0.5, not 5"),
    (study_text(trials="{half_width: .1}"), "trials.max: this key is required"),
    (
        study_text(estimators="[spectral_one]"),
        "there is no estimator spectral_one; did you mean spectral-one?",
    ),
    (study_text(estimators="mle, genie"), "write a list in brackets"),
    (study_text(estimators="[spectral-two]"), "spectral-two is defined for cpds and csbm only, not for pds"),
    (study_text({"n": "[300, 1e4]"}, estimators="sdp"), "its limit is n=2,000, not 10,000"),
    (three(estimators="[mle]"), "mle is defined for two communities only, not for 3"),
    (study_text(estimators="{name: spectral-one, y: 1}"), "spectral-one has no option y on pds"),
    (study_text(estimators="{name: mle, lable: x}"), "mle has no option lable; did you mean label?"),
    (study_text(estimators="{label: x}"), "either a name (one of ours) or use"),
    (cpds(estimators="{name: spectral-two, y1: 1, y2: 1.0}"), "y1 equals y2"),
    (cpds(estimators="{name: spectral-one, y: -1}"), "y of spectral-one must lie between 0 and 1e6"),
    (cpds(estimators=f"{{name: spectral-two, y1: {WIDE}}}"), "sweeps 100,000 settings; the limit is 2,000"),
    (cpds(estimators="{name: spectral-reduced, alpha: .1}"), "must be at least the model's α, which is 0.38"),
    (
        study_text(estimators="[mle, {name: genie, label: mle}]"),
        "1 (mle) and 2 (genie) are both labelled mle",
    ),
    (study_text(estimators="[mle, {name: mle, label: m}]"), "mle and m are the same estimator"),
    *[(study_text(estimators=f"{{name: mle, label: '{c}1'}}"), "a spreadsheet would run it") for c in "=+-@"],
    (study_text(estimators="{name: mle, label: ''}"), "must be one line of text"),
    (study_text(estimators="[mine.py:estimate]"), "write {use: mine.py:estimate}"),
    (study_text(estimators="{use: mine.py}"), "use must be written file.py:function"),
    (study_text(estimators="{use: yours.py:estimate}"), "yours.py (paths are relative to the study file)"),
    (study_text(estimators="{use: mine.py:estimate, depends: [w.txt]}"), "w.txt (paths are relative"),
    (study_text(estimators="{use: mine.py:estimat}"), "does not define estimat; did you mean estimate?"),
    (study_text(estimators="{use: mine.py:short}"), "must take (graph, model, rng)"),
    (study_text(estimators="{use: mine.py:estimate, round: 3}"), "no argument round; did you mean rounds?"),
    (study_text(estimators="{use: mine.py:estimate, rounds: =1}"), "a spreadsheet would run it"),
    (study_text(estimators="{use: mine.py:estimate, rounds: [1, x]}"), "must be all numbers, all text"),
    (study_text(metrics="[overlp]"), "metrics: there is no metric overlp; did you mean overlap?"),
    (study_text(metrics="{use: mine.py:short}"), "must take (labels, truth)"),
    (study_text(metrics="{use: mine.py:score, label: a}"), "the tables have a column a already"),
    (study_text(estimators="mle", success="{errors: 2}"), "mle says only whether recovery is exact"),
    (study_text(success="{errors: -1}"), "success allows -1 errors"),
    (study_text(trials="{failures: 9, half_width: .1, max: 99}"), "either half_width or failures"),
    (study_text(variables="{c: [1, 2]}"), "no formula uses the variable c"),
    (study_text(variables="{b: [1, 2]}"), "b is a parameter, so it cannot be a variable too"),
    (study_text({"a": "seed"}, variables="{seed: 1}"), "the name seed is taken"),
    (study_text(parameters="{n: 300, rho: 1/4, a: min(n, b), b: 1}"), "a comma split the formula"),
    (study_text({"K": "9"}), "give either rho or K, not both"),
    (study_text({"K": "n", "rho": None}), "K must be 1 to n−1, but is 300"),
    (study_text({"a": FIND, "b": FIND}), "a grid can search on one thing, not on both a and b"),
    (study_text({"a": FIND.replace("1/2", "50")}), "find is a success rate between 0 and 1, not 50"),
    (study_text({"a": FIND.replace("9", "b")}), "the search on a needs a range"),
    (study_text({"a": FIND.replace("9", "99")}), "needs n ≥ 640 (in the cell with a=99)"),
    (study_text({"a": FIND}, trials="{half_width: .1, max: 9}"), "with a search, give one number"),
    (study_text(variables=f"{{e: {FIND}}}", success="{errors: e}"), "the same at both ends"),
    (cpds({"n": "2e4"}, estimators="{name: spectral-reduced, alpha: .9}"), "would reveal 1.8e+08 more pairs"),
    (study_text(model="mine.py:sample"), "for your own, write {use: mine.py:sample, k: 2}"),
    (study_text(model="{use: mine.py:sample}"), "model.k: this key is required"),
    (study_text(model="{use: mine.py:sample, k: 2}"), "sample in mine.py has no argument rho"),
    (study_text({"rho": None, "b": None}, model="{use: mine.py:sample, k: 2}"), "needs b, which the study"),
    (
        "a: &a ["
        + "x, " * 9
        + "]\n"
        + "".join(f"{y}: &{y} [{f'*{x}, ' * 9}]\n" for x, y in pairwise("abcdefghij")),
        "aliases",
    ),
    ("a: &a [*a]", "its aliases stand for more than"),
    ("a: " + "[" * 2000, "is nested more than 20 deep"),
    ("1,2,3\n" * 400_000, "is larger than 2 MB"),
    (study_text(estimators="{use: broken.py:estimate}"), "broken.py, line 2: "),
    (study_text(estimators="[{use: mine.py:estimate}, {use: old/mine.py:f}]"), "rename one"),
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mistakes")
    (folder / "mine.py").write_text(
        "def estimate(graph, model, rng, rounds=1, a=0): ...\ndef short(graph): ...\n"
        "def score(labels, truth): ...\ndef sample(rng, n, a, b): ..."
    )
    (folder / "old").mkdir()
    (folder / "old" / "mine.py").write_text("def f(graph, model, rng): ...")
    (folder / "broken.py").write_text("\ndef estimate(:")
    return folder / "study.yaml"


@pytest.mark.parametrize(("text", "cause"), MISTAKES, ids=[cause for _, cause in MISTAKES])
def test_one_short_message(path, text, cause):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}: .*{re.escape(cause)}") as raised:
        read_study(path)
    message = str(raised.value).replace(str(path.parent), "")
    assert "\n" not in message
    assert len(message) < 200


def test_files_that_cannot_be_read(path):
    with pytest.raises(InputError, match=r"none\.yaml: cannot be read: No such file"):
        read_study(path.with_name("none.yaml"))
    path.write_bytes(study_text(title="Rényi").encode("cp1252"))
    with pytest.raises(InputError, match="is not UTF-8 text"):
        read_study(path)


VALID = [
    study_text(
        {"a": None, "signal": "{from: 1, to: 2, steps: 2, scale: log}"}, solve="{for: a, side: above}"
    ),
    three(
        {"t": None, "signal": "[1]"}, trials="{half_width: .1, max: 9}", figures="[{kind: time, x: signal}]"
    ),
    study_text({"a": FIND, "b": "c/2"}, variables="{c: [1, 2]}", metrics="[ari]", success="{errors: n/99}"),
    cpds(estimators="[{name: spectral-two, y1: [1, 2], label: x}, {use: mine.py:estimate, rounds: 2}]"),
]
SLIPS = ["", "0", "-1", "1/0", "1e99", "1e-99", "1e999", "x", "[]", "{}", "[[1]]", "[x]", "{x: 1}"]
SLIPS += ["null", "true"]
SLIPS += [",", ":", "[", "}", "\n", "*x", "!x", "'", "<<", "=", "0x1F", "P", "shares", "signal", "sbm", "t"]


@settings(max_examples=400)
@given(
    st.sampled_from(VALID),
    st.lists(st.tuples(st.integers(0, 999), st.sampled_from(SLIPS)), min_size=1, max_size=2),
)
def test_any_slip_is_read_or_refused_but_never_crashes(path, text, slips):
    parts = re.split(r"(\[[^][]*\]|[\w./-]+)", text)
    for place, slip in slips:
        parts[place % (len(parts) // 2) * 2 + 1] = slip
    path.write_text("".join(parts), encoding="utf-8")
    try:
        assert read_study(path).extreme_cells
    except InputError as error:
        assert str(error).startswith(f"{path}: ")
        assert "\n" not in str(error)
