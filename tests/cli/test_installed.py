"""The product as a new user gets it: in a new environment outside the checkout, from a package index."""

import os
import re
import shlex
import subprocess
import sys
import zipfile

import pytest
from command import ROOT
from pages import blocks, shows

pytestmark = pytest.mark.thorough
DOCTEST = "python -m doctest -o NORMALIZE_WHITESPACE session.txt"


def shell(script, folder):
    """Run with no trace of this environment but its Python."""
    here = (sys.prefix, str(ROOT))
    path = [each for each in os.environ["PATH"].split(os.pathsep) if not each.startswith(here)]
    env = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "PYTHONPATH")}
    env |= {"PATH": os.pathsep.join([f"{sys.base_prefix}/bin", *path]), "MPLBACKEND": "agg"}
    done = subprocess.run(["bash", "-euc", script], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_init_and_run(tmp_path, source):
    shell("python3 -m venv env", tmp_path)
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        shell(f"env/bin/pip wheel --no-deps {shlex.quote(str(ROOT))}", tmp_path)
        (wheel,) = tmp_path.glob("planted-*.whl")
        names = set(zipfile.ZipFile(wheel).namelist())
        tracked = shell("git ls-files Snakefile config profiles workflow", ROOT).splitlines()
        assert names >= {"planted/py.typed", *(f"planted/pipeline/{name}" for name in tracked)}
        assert not [name for name in names if "__pycache__" in name]
        requirement = wheel.name
    shell(f"env/bin/pip install --no-compile {shlex.quote(requirement)}", tmp_path)
    output = shell(
        "mkdir work; cd work; ../env/bin/planted init; ../env/bin/planted run study.yaml", tmp_path
    )
    results = tmp_path / "work/results"
    assert output.endswith(f"The report is {results / 'report.html'}\n")
    assert {path.suffix for path in (results / "study/figures").iterdir()} >= {".png", ".pdf"}
    assert "Planted dense subgraph" in (results / "report.html").read_text(encoding="utf-8")
    if source == "git":
        assert shell("git rev-parse HEAD", ROOT).strip() in (results / "study/provenance.json").read_text()


def test_the_tutorial_word_for_word(tmp_path):
    script, shown = [f"git clone -q {shlex.quote(str(ROOT))} planted; cd planted"], []
    for block in blocks("docs/tutorial.md"):
        if block.file or block.language == "python":
            script += [f"{f'cat > {block.file}' if block.file else 'python'} <<'END'\n{block.text}END"]
        if block.language == "pycon":
            script += [f"cat > session.txt <<'END'\n>>> import planted\n{block.text}END", DOCTEST]
        for line, output in block.commands:
            script += [f"echo '<<<'; {line} 2>&1; echo '>>>'"]
            shown += [output]
    outputs = [part.partition(">>>")[0] for part in shell("\n".join(script), tmp_path).split("<<<")[1:]]
    assert [real for text, real in zip(shown, outputs, strict=True) if not shows(text, real)] == []
    pdf = (tmp_path / "first-study/results/refine/figures/boundary.pdf").read_bytes()
    assert float(re.search(rb"/MediaBox \[ ?0 0 ([\d.]+)", pdf)[1]) == pytest.approx(3.3 * 72, abs=8)
