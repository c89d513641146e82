"""A figure that could not be drawn is refused before any trial, in one line that names it."""

import subprocess
import sys

import pytest
from figures.drawn import MINE
from figures.shapes import CELL, FIND, PDS, own
from jsonschema import Draft202012Validator

from planted.errors import InputError
from planted.figures.study import figure_schema, kinds
from planted.scheduling.settings import read_for_run

CURVE = PDS + CELL
PLANE = CURVE.replace("b: 1", "b: [1, 2]")
SIZES = PDS + "parameters: {n: [200, 300], rho: 0.25, b: 1, signal: [1, 2]}\n"
SEARCH = PDS + f"parameters: {{n: [200, 300], rho: 0.25, b: [1, 2], signal: {FIND}}}\n"
VERDICT = CURVE.replace("spectral-one, ", "")
MISTAKES = [
    (CURVE, "{kind: curve}", "figures[1]: there is no kind curve; did you mean curves?"),
    (CURVE, "curves", "figures[1]: write it as {kind: ...}"),
    (CURVE, "{kind: curves, x: b}", "figures[1]: b is not swept; choose from a, signal"),
    (CURVE, "{kind: curves, y: a}", "unknown key y"),
    (CURVE, "{kind: curves, lines: b}", "b is not swept"),
    (CURVE, "{kind: curves, x: a, lines: a}", "a is on the x axis"),
    (CURVE, "{kind: curves, estimators: [ml]}", "labelled ml; did you mean mle?"),
    (CURVE, "{kind: curves, show: overlap}", "overlap is not among the study's metrics"),
    (CURVE, "{kind: curves, name: ../x}", "name: names files"),
    (
        CURVE,
        "{kind: curves, name: x}, {kind: errors, name: x}",
        "figures[2]: an earlier figure is also named x",
    ),
    (VERDICT, "{kind: errors}", "the verdict of mle has no labelling"),
    (VERDICT, "{kind: time}", "mle is a verdict that knows the truth"),
    (CURVE, "{kind: diagram}", "a diagram needs two swept"),
    (PLANE, "{kind: diagram, x: a}", "both x and y"),
    (CURVE, "{kind: difference}", "difference needs two estimators"),
    (
        own("first, m: [1, 2]", "second, m: [3, 4]") + CELL,
        "{kind: difference, estimators: [first, second]}",
        "share no value",
    ),
    (CURVE, "{kind: scaling}", "scaling needs sweeps of both n and signal"),
    (
        SIZES.replace("trials: 4", "trials: {failures: 3, max: 9}"),
        "{kind: scaling}",
        "a fixed number of trials",
    ),
    (CURVE, "{kind: uncensored}", "share n, rho, t·p and t·q"),
    (CURVE, "{kind: boundary}", "boundary needs a search"),
    (SEARCH, "{kind: boundary, x: b, y: rho}", "neither b nor rho moves with the search on signal"),
    (SEARCH, "{kind: boundary, x: p, y: a}", "p is not a number of this model"),
    (SEARCH, "{kind: diagram}", "draw it as a boundary"),
    (SEARCH, "{kind: curves, x: b}", "b is not swept; choose from signal"),
    (CURVE, "{kind: curves, style: {width: wide}}", "style.width: must be single, double or a number"),
    (CURVE + "style: {width: 300}\n", "", "style: width: must be from 2 to 20 inches"),
    (CURVE + "style: {colors: {}}\n", "", "did you mean colours?"),
    (CURVE + "style: {colours: {mle: reed}}\n", "", "colours.mle: reed is not a colour"),
    (CURVE + "style: {names: {mel: x}}\n", "", "did you mean mle?"),
    (CURVE + "style: {names: {mle: spectral-one}}\n", "", "a name of its own"),
    (CURVE + "style: {overlays: [diamonds]}\n", "", "overlays[1]: must be 'threshold'"),
    (CURVE + "style: {matplotlib: ggplt}\n", "", "did you mean ggplot?"),
    (CURVE + "style: {matplotlib: none.mplstyle}\n", "", "cannot use none.mplstyle"),
    (CURVE + "style: {matplotlib: {font.sise: 9}}\n", "", "there is no setting font.sise"),
    (CURVE + "style: {matplotlib: {font.size: big}}\n", "", "font.size"),
    (CURVE + "style: {matplotlib: {text.usetex: true}}\n", "", "text.usetex is not supported"),
]


@pytest.mark.parametrize(("study", "figures", "message"), MISTAKES, ids=[each[2] for each in MISTAKES])
def test_a_mistake_is_named(tmp_path, study, figures, message):
    (tmp_path / "mine.py").write_text(MINE)
    (path := tmp_path / "study.yaml").write_text(study + f"figures: [{figures}]" * bool(figures))
    with pytest.raises(InputError) as error:
        read_for_run([path])
    assert (
        str(error.value).startswith(f"{path}: ")
        and message in str(error.value)
        and "\n" not in str(error.value)
    )


def test_the_schema_knows_each_kinds_keys():
    valid = Draft202012Validator(figure_schema()).is_valid
    assert all(valid({"kind": kind, "style": {"width": "single"}}) for kind in kinds())
    assert valid({"kind": "diagram", "y": "b"}) and not valid({"kind": "curves", "y": "b"})


def test_checking_loads_neither_matplotlib_nor_pandas(tmp_path):
    (path := tmp_path / "study.yaml").write_text(
        SEARCH + "figures: [{kind: boundary, x: a, y: b}]\nstyle: {width: 4}"
    )
    code = "import sys, planted.figures.report; from planted.scheduling.settings import read_for_run; "
    code += "read_for_run(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert "planted.figures.kinds.boundary" in loaded and not {"matplotlib", "pandas"} & set(loaded)
