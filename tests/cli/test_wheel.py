import os
import subprocess
import sys
import zipfile

from command import ROOT
from scheduling.driver import write_study


def test_the_wheel_carries_all_that_a_run_under_snakemake_needs(tmp_path):
    """It is unpacked ahead of the checkout, beside this environment's libraries."""
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(*tmp_path.glob("planted-*.whl")) as wheel:
        wheel.extractall(site := tmp_path / "site")
        modes = {each.filename: each.external_attr >> 16 for each in wheel.infolist()}
    for script in ("workflow/bin/sacct", "profiles/cluster-generic/status.sh"):
        assert modes[f"planted/pipeline/{script}"] & 0o100

    def planted(*words):
        program = "from planted.cli import main; main()"
        env = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": ""}  # bytecode shows what ran
        return subprocess.check_output(
            [sys.executable, "-c", program, *words], cwd=tmp_path, env=env, text=True
        )

    planted("init")
    assert planted("run", write_study(tmp_path), "--", "--retries=0").endswith("results/report.html\n")
    (log,) = tmp_path.glob(".snakemake/log/*")
    assert (tmp_path / "results/small/figures/curves.pdf").exists()
    assert list(site.glob("planted/scheduling/stages/__pycache__/trials.*")), log.read_text()
