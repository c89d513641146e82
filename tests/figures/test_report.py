"""A real run's report, in a real browser."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
TITLE, LABEL = "<b>Été</b> $x_1$ 100% </script>", """my "own", <i>'s $HOME"""
STUDY = {
    "title": TITLE,
    "caption": "*Not* `markup`_ {{ 1 + 1 }}",
    "model": "pds",
    "parameters": {"n": 200, "rho": "1/4", "a": [4, "31/3", 30], "b": [0.5, 2]},
    "estimators": [{"name": "spectral-one", "label": LABEL}, "genie"],
    "trials": 12,
}


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "my study.yaml").write_text(json.dumps(STUDY))
    run("planted run 'my study.yaml' --cores 1 --results 'my results'", folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("the report's test needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(params=[1200, 360], ids=["desktop", "phone"])
def page(request, browser, folder, tmp_path):
    mailed = Path(shutil.copy(folder / "my results" / "report.html", tmp_path))
    page = browser.new_page(viewport={"width": request.param, "height": 800}, has_touch=True, offline=True)
    requests, errors = [], []
    page.on("request", lambda each: requests.append(each.url))
    page.on("console", lambda each: errors.append(each.text))
    page.on("pageerror", errors.append)
    page.goto(mailed.as_uri())
    page.wait_for_selector("body.ready")
    yield page
    page.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [mailed.as_uri()]


def card(page):
    return dict(zip(*(page.locator(f"#cell {tag}").all_inner_texts() for tag in ("dt", "dd")), strict=True))


def test_the_report(page, folder):
    phone = page.viewport_size["width"] < 500
    summary = folder / "my results" / "my study" / "summary.csv"
    rows = list(csv.DictReader(summary.read_text(encoding="utf-8").splitlines()))
    assert page.inner_text("h2") == TITLE and STUDY["caption"] in page.inner_text("section")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    # Cells are found by eye, as it were: by their share of the way across the first estimator's panel.
    tile = page.locator(".tile").nth(1)
    box = tile.bounding_box()
    assert box["width"] > 300
    for a, b, across, down in (
        ("30", "2", 0.9, 0.2),
        ("4", "0.5", 0.25, 0.75),
        (repr(31 / 3), "2", 0.45, 0.2),
    ):
        page.keyboard.press("Escape")
        (tile.tap if phone else tile.hover)(position={"x": across * box["width"], "y": down * box["height"]})
        (row,) = (row for row in rows if (row["a"], row["b"], row["estimator"]) == (a, b, LABEL))
        shown = card(page)
        assert shown["estimator"] == LABEL
        assert shown["parameters"].replace("\xa0", " ") == f"n = 200, rho = 0.25, a = {a}, b = {b}"
        assert shown["successes"] == f"{row['successes']} of {row['trials']}"
        assert shown["95% interval"] == f"{row['ci_low']} to {row['ci_high']}"

    if not phone:
        replayed = run(page.inner_text("#cell code"), folder)
        assert f"{LABEL}: failure" in replayed and "a=10.333" in replayed

    page.keyboard.press("Escape")
    with page.expect_download() as download:
        page.get_by_role("button", name="summary.csv").click()
    assert download.value.path().read_bytes() == summary.read_bytes()


def test_snakemakes_own_report_has_the_captions(folder):
    run("planted run 'my study.yaml' --results 'my results' -- --report own.html", folder)
    page = (folder / "own.html").read_text(encoding="utf-8")
    assert 'categories = {"my study"' in page and "where that passes 50%" in page.replace("\\n", " ")
