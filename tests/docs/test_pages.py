"""The manual's examples run, its links resolve, and its reference is complete."""

import doctest
import json
import re
import shlex
import shutil
import subprocess
from contextlib import chdir
from urllib.parse import unquote

import matplotlib
import pytest
from command import ROOT, planted
from pages import PAGES, blocks, prose, read, shows
from snakemake.cli import get_argument_parser

from planted.cli import main
from planted.estimators.catalogue import ESTIMATORS
from planted.estimators.sdp import estimators as sdp
from planted.estimators.spectral import reduced
from planted.metrics.catalogue import METRICS
from planted.models import base, checks
from planted.scheduling import needs, settings
from planted.study import limits, schema
from planted.study.reader import read_study

TOO_LONG = {"--profile", "--papers"}  # a command with one of these is parsed, but not run


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quick")
    planted(folder, f"run {shlex.quote(str(ROOT / 'config/studies/quick.yaml'))} --cores 1")
    return folder / "results" / "quick"


def run_command(line, shown, folder):
    program, *words = shlex.split(line, comments=True)
    if program == "planted" and TOO_LONG.isdisjoint(words):
        output = planted(folder, shlex.join(words))
        assert shows(shown, output), output
    elif program == "planted":
        main.get_command(None, words[0]).make_context(words[0], words[1:])
    elif program in ("echo", "ls"):
        assert shows(shown, output := subprocess.check_output(line, shell=True, cwd=folder, text=True)), (
            output
        )
    elif program == "snakemake":
        get_argument_parser().parse_args(words)
    elif program == "make":
        assert all(f"\n{word}:" in read("Makefile") for word in words if "=" not in word)
    elif program in ("python", "pytest"):
        assert all((ROOT / word.partition("::")[0]).exists() for word in words if ".py" in word)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)])
def test_the_examples_run(page, tmp_path, request):
    matplotlib.use("agg")
    for name in ("config", "examples"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("quick", "pds"):
        if any(f"results/{name}" in each.text for each in blocks(page) if each.language != "text"):
            shutil.copytree(request.getfixturevalue("quick"), tmp_path / "results" / name)
    names = {}
    with chdir(tmp_path):
        for each in blocks(page):
            path = tmp_path / (each.file or "example")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(each.text, encoding="utf-8")
            if each.language == "yaml" and re.search("(?m)^model:", each.text):
                read_study(path)
            elif each.language == "python" and not each.file:
                exec(compile(each.text, page, "exec"), names)
            elif each.language == "pycon":
                test = doctest.DocTestParser().get_doctest(each.text, names, page, page, 0)
                runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
                assert not runner.run(test, clear_globs=False).failed
                names = test.globs
            for line, shown in each.commands:
                run_command(line, shown, tmp_path)


@pytest.mark.parametrize("page", PAGES)
def test_the_links_resolve(page):
    text = re.sub("`[^`]*`", "", prose(page))
    for link in re.findall(r'(?:\]\(|src="|href=")([^)"\s]+)', text):
        if not re.match("https?:", link):
            file, _, anchor = unquote(link).partition("#")
            target = (ROOT / page).parent / file if file else ROOT / page
            assert target.exists(), link
            if anchor:
                headings = re.findall("(?m)^#+ (.*)", prose(target))
                assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], link


@pytest.mark.parametrize("page", PAGES)
def test_the_source_files_that_are_named_exist(page):
    for name in re.findall(r"`(\w+/[\w/]+\.(?:py|smk))`", prose(page)):
        assert (ROOT / name).exists() or (ROOT / "src/planted" / name).exists(), name


@pytest.mark.parametrize("page", ["README.md", "docs/results.md"])
def test_the_same_bytes_are_promised_only_on_one_type_of_processor(page):
    sentences = " ".join(prose(page).split()).split(". ")
    claims = [each for each in sentences if "byte for byte" in each]
    assert claims and all("type of processor" in each for each in claims)


def test_the_reference_has_every_key_estimator_setting_and_limit():
    text = read("config/README.md")
    found = json.loads(schema.json_schema({}, {}))
    sections = [found, *(each for name, each in found["$defs"].items() if not name.endswith("-grid"))]
    keys = {key for each in sections for key in each["properties"]} | {*METRICS}
    keys |= {*ESTIMATORS, *(name for each in ESTIMATORS.values() for name in each.options), *settings.KEYS}
    assert [key for key in keys if not re.search(rf"`{key}`|\b{key}: ", text)] == []
    stated = [
        int(x.replace(",", "")) for x in re.findall(r"(?m)\| ([\d,]+) \|$", text.partition("## Limits")[2])
    ]
    assert stated == [
        *(
            limits.MAX_FILE_BYTES,
            limits.MAX_CELLS,
            limits.MAX_ESTIMATORS,
            needs.MAX_SERIES,
            limits.MAX_TRIALS,
            needs.MAX_ROWS,
        ),
        *(base.MAX_SAMPLED_N, sdp.MAX_N, reduced.MAX_ADDED, base.MAX_SAMPLED_PAIRS, checks.MAX_COMMUNITIES),
    ]
