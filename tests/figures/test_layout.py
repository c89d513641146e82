"""Any study gets figures that show all of its rows, with nothing cut off or overlapping."""

import io
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import pytest
from figures.made_up import tables
from figures.shapes import PDS, SHAPES
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.transforms import Bbox

from planted.figures import style
from planted.figures.layout import requests
from planted.figures.study import sheets
from planted.results.tables import read_summary


def axes_of(tmp_path, text, name="mine"):
    study, folder = tables(tmp_path, text, name)
    return [(each.kind, each.x, each.y) for each in requests(study, read_summary(folder / "summary.csv"))]


def sheets_of(tmp_path, text):
    study, folder = tables(tmp_path, text)
    summary = read_summary(folder / "summary.csv")
    return summary, list(sheets(study, summary, folder / "trials.parquet"))


@pytest.fixture(autouse=True)
def paper():
    with style.paper():
        yield


def assert_tidy(sheet):
    sheet.arrange()
    figure = sheet.figure
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [each.get_tightbbox(renderer) for each in (*figure.axes, *figure.legends, *figure.texts)]
    assert Bbox.union([figure.bbox, *boxes]).bounds == pytest.approx(figure.bbox.bounds), (
        "something is cut off"
    )
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    for ax in figure.axes:
        low, high = ax.get_xlim()
        ticks = [tick for tick in ax.get_xticklabels() if low <= tick.get_position()[0] <= high]
        numbers = [tick.get_window_extent(renderer) for tick in ticks]
        assert not any(first.overlaps(second) for first, second in combinations(numbers, 2))


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_study(tmp_path, shape):
    text, expected = SHAPES[shape]
    assert axes_of(tmp_path, text, "axes") == expected
    summary, found = sheets_of(tmp_path, text)
    shown = {
        row for sheet in found for cells in sheet.panels.values() if cells is not None for row in cells.index
    }
    assert shown == set(summary.index)
    for sheet in found:
        assert_tidy(sheet)
        assert "nan" not in " ".join([sheet.subtitle, *sheet.findings]).split()


def test_the_order_of_keys_does_not_choose_the_axes(tmp_path):
    sweeps = ["n: 500", "rho: [0.2, 0.5]", "a: [5, 10]", "b: [1, 2, 3]"]
    for name, keys in (("forward", sweeps), ("backward", sweeps[::-1])):
        assert axes_of(tmp_path, f"{PDS}parameters: {{{', '.join(keys)}}}", name) == [("diagram", "a", "b")]


def test_a_figure_states_what_is_fixed_what_follows_and_the_trials(tmp_path):
    _, (sheet,) = sheets_of(tmp_path, PDS + "parameters: {n: 999, rho: 1/3, b: 2, signal: [0.5, 1]}")
    stated = sheet.subtitle.replace("\xa0", " ")
    assert stated == "pds: n = 999, ρ = 1/3, b = 2; a varies with signal; 20 trials a cell"


@pytest.mark.parametrize("b", ["1", "[1, 2]"], ids=["in a key", "over a panel"])
def test_words_are_shown_as_typed(tmp_path, b):
    title, label = r"<b>Été</b> $x_1$ 100% \alpha", "_my $5_{ <i>$ 9%"
    text = f"title: '{title}'\nmodel: pds\ntrials: 5\nparameters: {{n: 500, rho: 0.25, a: [5, 20], b: {b}}}\n"
    _, (sheet,) = sheets_of(tmp_path, text + f"estimators: [{{name: degree, label: '{label}'}}]")
    sheet.arrange()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        sheet.figure.savefig(picture := io.StringIO(), format="svg")
    texts = ElementTree.fromstring(picture.getvalue()).iter("{http://www.w3.org/2000/svg}text")
    assert {title, label} <= {(each.text or "").lstrip("\u200b") for each in texts}


def test_long_words_are_wrapped(tmp_path):
    labels = ", ".join(
        f"{{name: spectral-one, max_iterations: {i}, label: {'Whole Words ' * 4}{i}}}" for i in (8, 9)
    )
    text = f"title: {'A Very Long Heading ' * 8}\nmodel: pds\ntrials: 5\nestimators: [{labels}]\n"
    _, (sheet,) = sheets_of(tmp_path, text + "parameters: {n: 500, rho: [0.2, 0.3, 0.4], b: 1, a: [9]}")
    assert_tidy(sheet)


def test_a_renamed_oracle_is_still_marked(tmp_path):
    text = "model: pds\ntrials: 5\nestimators: [{name: genie, label: best}]\n"
    _, (sheet,) = sheets_of(tmp_path, text + "parameters: {n: 500, rho: 0.25, a: [5, 20], b: 1}")
    assert "best (oracle)" in sheet.labels()
