"""Running the `planted` command from tests."""

import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

from planted.cli import main

ROOT = Path(__file__).parents[1]


def planted(folder, line, status=0):
    """What the command prints. `run` forks or becomes Snakemake, so it alone gets a process of its own."""
    words = shlex.split(line)
    if words[0] == "run":
        command = [Path(sys.executable).with_name("planted"), *words]
        done = subprocess.run(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        code, output = done.returncode, done.stdout
    else:
        with chdir(folder):
            result = CliRunner().invoke(main, words, prog_name="planted", catch_exceptions=False)
        code, output = result.exit_code, result.output
    assert code == status, output
    return output
