"""A real run's report, mailed to another folder and opened in a real browser."""

import json
import shlex
import shutil

import pytest
from click.testing import CliRunner
from figures.drawn import run
from playwright.sync_api import expect, sync_playwright

from planted.cli import main
from planted.figures import report
from planted.figures.study import draw_figures

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
TITLE, LABEL = "<b>Été</b> $x_1$ 100% </script>", """my "own", <i>'s $HOME"""
CELLS = {"n": 200, "rho": "1/4", "b": [0.5, 2]}
STUDIES = {
    "my study": {
        "title": TITLE,
        "caption": "*Not* `markup`_ {{ 1 + 1 }}",
        "model": "pds",
        # The cell a = 20, b = 2 is left out.
        "parameters": [CELLS | {"a": [4, "31/3", 30]}, CELLS | {"a": 20, "b": 0.5}],
        "estimators": [{"name": "spectral-one", "label": LABEL}],
        "trials": 12,
        "figures": [{"kind": "diagram", "x": "a", "y": "b"}],
    },
    "versus": {
        "model": "pds",
        "parameters": CELLS | {"a": [2, 10, 30], "b": 2},
        "estimators": ["degree", "genie", {"use": "mine.py:stuck"}],
        "trials": 20,
        "figures": [{"kind": "curves"}, {"kind": "difference", "estimators": ["genie", "degree"]}],
    },
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("report") / "results"


@pytest.fixture(scope="module")
def results(folder):
    found = {name: run(folder.parent, json.dumps(study), name) for name, study in STUDIES.items()}
    for name, each in found.items():
        (folder / name / "figures").mkdir()
        draw_figures(each, folder / name / "figures")
    return found


@pytest.fixture(scope="module")
def mailed(results, folder, tmp_path_factory):
    path = tmp_path_factory.mktemp("mailed") / "report.html"
    assert report.write_report(folder, path) == []
    return path


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("the report's test needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(request, browser, mailed):
    width = getattr(request, "param", 1200)
    page = browser.new_page(viewport={"width": width, "height": 740}, has_touch=True, offline=True)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    requests, errors = [], []
    page.on("request", lambda each: requests.append(each.url))
    page.on("console", lambda each: errors.append(each.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(mailed.as_uri())
    page.wait_for_selector("body.ready")
    yield page
    page.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [mailed.as_uri()]


def card(page):
    names, values = (page.locator(f"#card {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return {name: value.replace("\xa0", " ") for name, value in zip(names, values, strict=True)}


def panel(page, figure):
    return page.locator(f'[id="{figure}"] .panel').first


def at(target, across, down):
    """A place found by eye, as it were: by its share of the way across the panel."""
    box = target.bounding_box()
    return {"x": across * box["width"], "y": down * box["height"]}


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_it_opens_with_an_overview_and_defines_its_terms(page):
    first, second = page.locator(".overview li").all()
    assert (
        first.locator("b").inner_text() == TITLE
        and first.locator("img").evaluate("x => x.naturalWidth") > 100
    )
    assert second.locator("p").inner_text().startswith("The a of 50% success: ")
    assert STUDIES["my study"]["caption"] in page.inner_text("section")
    assert {"signal", "MLE", "f", "Δ₊"} <= set(page.locator(".terms dt").all_inner_texts())
    assert "Dhara" in page.inner_text("footer") and page.inner_text("body").count("Short dashes are") == 1
    page.evaluate("scrollTo(0, 1e5)")
    expect(page.locator("nav a").first).to_be_in_viewport()


def test_a_cells_card_and_its_command(page, results, folder, monkeypatch):
    heat = panel(page, "my study/diagram")
    heat.hover(position=at(heat, 0.95, 0.1))
    assert "a = 30, b = 2," in card(page)["parameters"] and page.inner_text("#note") == "No trial failed."
    heat.hover(position=at(heat, 0.6, 0.1))
    assert card(page) == {} and page.inner_text("#note") == "This cell was not simulated."
    heat.click(position=at(heat, 0.3, 0.1))
    (row,) = results["my study"].summary.query("10 < a < 11 and b == 2").itertuples()
    shown = card(page)
    assert page.inner_text("#where") == "my study/diagram" and shown["estimator"] == LABEL
    assert (
        shown["rate of exact recovery"] == f"{row.success_rate:.2f} ({row.ci_low:.2f} to {row.ci_high:.2f})"
    )
    assert shown["successes"] == f"{row.successes} of 12"
    assert shown["predicted for the genie"] == f"{row.predicted:.3g}"
    assert shown["forecast for this estimator"] == f"{row.predicted_spectral:.3g}"

    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    program, *words = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    monkeypatch.chdir(folder.parent)
    replayed = CliRunner().invoke(main, words).output
    assert program == "planted" and f"{LABEL}: failure" in replayed and "a=10.333" in replayed

    page.click("#close")
    expect(page.locator("#card")).to_be_hidden()
    heat.click(position=at(heat, 0.3, 0.1))
    page.evaluate("scrollTo(0, 1e5)")
    expect(page.locator("#card")).to_be_hidden()


def test_the_keyboard_reaches_every_cell(page):
    page.locator("section h2 a").first.focus()
    while not page.evaluate("document.activeElement.matches('.panel')"):
        press(page, "Tab")
    seen = [card(page)["parameters"]]
    for key in ["ArrowRight"] * 3 + ["ArrowUp"] + ["ArrowLeft"] * 3:
        press(page, key)
        seen.append(card(page).get("parameters", "blank"))
    cells = [
        "4, b = 0.5",
        "31/3, b = 0.5",
        "20, b = 0.5",
        "30, b = 0.5",
        "30, b = 2",
        "blank",
        "31/3, b = 2",
        "4, b = 2",
    ]
    assert all(cell in each for cell, each in zip(cells, seen, strict=True))
    press(page, "Enter")
    expect(page.locator("#copy")).to_be_focused()
    press(page, "Escape")
    expect(page.locator("#card")).to_be_hidden()
    expect(panel(page, "my study/diagram")).to_be_focused()


def test_markers_that_coincide_and_undecided_trials(page):
    lines = panel(page, "versus/curves")
    lines.click(position=at(lines, 0.04, 0.97))
    assert card(page)["estimator"] == "degree" and card(page)["successes"] == "0 of 20"
    assert page.locator("#others button").count() == 2
    page.locator("#others button", has_text="stuck").click()
    assert card(page)["undecided"] == "20" and "undecided" in page.inner_text("#note")


def test_a_link_opens_its_figure_whose_markers_can_be_read(page, mailed, folder):
    figure = page.locator('[id="versus/difference"]')
    expect(figure).to_be_hidden()
    page.goto(f"{mailed.as_uri()}#versus/difference")
    expect(figure).to_be_in_viewport()
    assert figure.locator("a.link").get_attribute("href") == "#versus/difference"
    panel(page, "versus/difference").focus()
    press(page, "ArrowRight")
    assert card(page)["estimator"] == "genie (oracle) − degree" and "a = 10," in card(page)["parameters"]
    assert (
        " to " in card(page)["difference"] and f"is {card(page)['difference']}, at a" in figure.inner_text()
    )


def test_downloads_and_the_study_file(page, folder):
    section = page.locator('[id="my study"]')
    section.locator(".study summary").click()
    files = {"PDF": "figures/diagram.pdf", "CSV": "figures/diagram.csv", "LaTeX": "figures/diagram.tex"}
    for name, path in (
        files | {"summary.csv": "summary.csv", "my study.yaml": "../../my study.yaml"}
    ).items():
        with page.expect_download() as download:
            section.get_by_role("button", name=name, exact=True).click()
        assert download.value.path().read_bytes() == (folder / "my study" / path).read_bytes()
    assert json.loads(section.locator("pre").inner_text()) == STUDIES["my study"]
    assert section.locator(".command").inner_text() == "planted run 'my study.yaml'"
    assert not set("[]{}") & set(section.locator(".study dl").inner_text())


@pytest.mark.parametrize("page", [360], indirect=True)
def test_on_a_phone_the_card_leaves_the_cell_in_view(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    heat = panel(page, "my study/diagram")
    heat.evaluate("x => x.scrollIntoView({block: 'end'})")
    heat.tap(position=at(heat, 0.05, 0.9))
    page.get_by_role("button", name="Right").tap()
    assert "a = 31/3, b = 0.5" in card(page)["parameters"]
    mark, sheet = page.locator(".mark").bounding_box(), page.locator("#card").bounding_box()
    assert mark["y"] > 0 and mark["y"] + mark["height"] <= sheet["y"] and mark["width"] >= 24


def test_what_does_not_fit_is_linked_to(results, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MOST_BYTES", 150_000)
    report.write_report(folder, path := tmp_path / "report.html")
    assert path.stat().st_size < 190_000 and 'href="versus/figures/difference.pdf"' in path.read_text()


def test_a_damaged_study_is_left_out_with_a_message(results, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "results")
    (copy / "versus" / "figures" / "curves.pdf").unlink()
    (message,) = report.write_report(copy, path := tmp_path / "report.html")
    assert "versus: curves.pdf is missing" in message and message in path.read_text()
    assert 'id="my study"' in path.read_text() and 'id="versus"' not in path.read_text()
