"""`planted init`."""

import shlex
from importlib.resources import files
from pathlib import Path

import click

from planted.cli.arguments import FILE
from planted.errors import InputError


@click.command()
@click.argument("study", type=FILE, default="study.yaml")
def init(study: Path) -> None:
    """Write a commented study to start from.

    STUDY is the file to write, study.yaml by default. Its name becomes the name of its results.
    """
    study = study if study.suffix in (".yaml", ".yml") else study.with_name(f"{study.name}.yaml")
    if study.exists():
        raise InputError(f"{study} exists already; give another name")
    study.parent.mkdir(parents=True, exist_ok=True)
    study.write_bytes(files("planted.cli").joinpath("starter.yaml").read_bytes())
    click.echo(f"Wrote {study}. Next: planted run {shlex.quote(str(study))}")
