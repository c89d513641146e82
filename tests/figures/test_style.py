"""A study's style reaches its files, and users' words stay as they were typed."""

import io
import json
import re
from xml.etree import ElementTree

import matplotlib
import pandas as pd
import pytest
from figures.drawn import assert_tidy, run, sheets
from figures.shapes import CELL, PDS, SIGNALS
from matplotlib import font_manager
from PIL import Image

from planted.figures.drawing import styling, text
from planted.figures.study import draw_figures


def test_each_figure_has_its_own_title_name_and_files(tmp_path):
    results = run(
        tmp_path,
        PDS + CELL + "title: Mine\nstyle: {width: single}\nfigures:\n- {kind: curves, style: {width: 5}}\n"
        "- {kind: difference, estimators: [mle, spectral-one]}\n- {kind: errors, name: curves}",
    )
    (out := tmp_path / "figures").mkdir()
    draw_figures(results, out)
    index = json.loads((out / "figures.json").read_text())["figures"]
    assert {each["name"]: each["title"] for each in index} == {
        "curves-2": "Mine: rate of exact recovery against a",
        "difference": "Mine: mle − spectral-one against a",
        "curves": "Mine: misclassified vertices against a",
    }
    assert {path.suffix for path in out.glob("difference.*")} == {".pdf", ".png", ".csv", ".tex", ".txt"}
    assert Image.open(out / "curves-2.png").width == 1500
    pdf = (out / "difference.pdf").read_bytes()
    assert re.search(rb"/MediaBox \[ 0 0 237\.6 ", pdf) and b"/Type3" not in pdf
    data = pd.read_csv(out / "difference.csv")
    assert data[["first", "second", "a"]].values.tolist() == [["mle", "spectral-one", a] for a in (5, 15, 30)]
    assert (data.difference == (data.first_successes - data.second_successes) / data.trials).all()


def test_names_colours_a_style_file_and_no_title(tmp_path):
    (tmp_path / "paper.mplstyle").write_text('lines.linewidth: 2  # thick\naxes.facecolor: "#eeeeee"\n')
    style = (
        "style: {title: false, names: {mle: Best}, colours: {mle: red}, matplotlib: [bmh, paper.mplstyle]}"
    )
    results = run(tmp_path, PDS + CELL + style)
    (tmp_path / "paper.mplstyle").unlink()  # the results hold its settings
    (sheet,) = sheets(results, assert_tidy)
    line, ax = sheet.labels()["Best"], sheet.panels[0].ax
    assert (line.get_color(), line.get_linewidth(), sheet.figure.texts) == ("red", 2, [])
    assert (
        matplotlib.colors.to_hex(ax.get_facecolor()) == "#eeeeee"
        and ax.xaxis.get_gridlines()[0].get_visible()
    )


@pytest.mark.parametrize("kind", ["curves, lines: estimator", "diagram, x: signal, y: n"])
def test_everything_fits_in_a_single_column(tmp_path, kind):
    labels = ", ".join(
        f"{{name: spectral-one, max_iterations: {i}, label: {'Whole Words ' * 6}{i}}}" for i in (80, 90)
    )
    study = (
        f"title: {'A Very Long Heading ' * 8}\nmodel: pds\ntrials: 3\nestimators: [{labels}, mle, genie]\n"
    )
    study += f"style: {{width: single}}\nfigures: [{{kind: {kind}}}]\n"
    (sheet,) = sheets(
        run(tmp_path, study + f"parameters: {{n: [200, 300], rho: 0.25, b: 1, {SIGNALS}}}"), assert_tidy
    )
    assert sheet.figure.get_figwidth() == 3.3


@pytest.mark.parametrize("b", ["1", "[1, 2]"], ids=["in a key", "over a panel"])
def test_words_are_shown_as_typed(tmp_path, b):
    title, label = r"<b>Été</b> $x_1$ 100% \alpha", "_my $5_{ <i>$ 9%"
    study = (
        f"title: '{title}'\nmodel: pds\ntrials: 2\nparameters: {{n: 200, rho: 0.25, a: [5, 20], b: {b}}}\n"
    )
    picture = io.StringIO()

    def save(sheet):
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            sheet.figure.savefig(picture, format="svg")

    sheets(run(tmp_path, study + f"estimators: [{{name: degree, label: '{label}'}}]"), save)
    texts = ElementTree.fromstring(picture.getvalue()).iter("{http://www.w3.org/2000/svg}text")
    assert {title, label} <= {(each.text or "").lstrip("\u200b") for each in texts}


def test_a_renamed_oracle_is_still_marked(tmp_path):
    study = "model: pds\ntrials: 2\nestimators: [{name: genie, label: best}]\nstyle: {names: {best: Ideal}}\n"
    assert "Ideal (oracle)" in sheets(run(tmp_path, study + CELL))[0].labels()


def test_an_installed_font_is_found_for_letters_that_the_styles_font_lacks(monkeypatch):
    stix = font_manager.findfont("STIXGeneral")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [stix])
    with styling.paper([{"font.family": "cmr10"}], "Жизнь の") as missing:
        assert matplotlib.rcParams["font.family"] == ["cmr10", "DejaVu Sans", "STIXGeneral"] and not missing


def test_a_missing_font_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    assert text.families_for("परीक्षण")[1].endswith("Install Noto Sans Devanagari.")
    results = run(tmp_path, PDS + CELL + "title: 社区")
    with pytest.warns(UserWarning) as caught:
        draw_figures(results, tmp_path)
    message = "No installed font has 区社. Install Noto Sans CJK."
    assert [str(each.message) for each in caught] == [message]
    assert json.loads((tmp_path / "figures.json").read_text())["warning"] == message
