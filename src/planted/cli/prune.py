"""`planted prune`."""

import sys
from pathlib import Path

import click

from planted.cli.arguments import FILE, results_option


@click.command()
@click.argument("studies", nargs=-1, type=FILE)
@results_option
@click.option("--dry-run", "-n", is_flag=True, help="Say what would be removed, and remove nothing.")
def prune(studies: tuple[Path, ...], results: Path, dry_run: bool) -> None:
    """Remove stored trials that are of no more use.

    Alone, it removes damaged files and the trials of code that has since changed. Given STUDIES, it keeps
    only the trials that they can use, and at a terminal it asks first. Tables, figures and the report stay.
    """
    from planted.store.prune import prune as prune_store
    from planted.study.reader import read_studies

    keep = read_studies(studies)
    if keep and not dry_run and sys.stdin.isatty():  # a person may have meant to remove these studies' trials
        click.confirm(f"{prune_store(results, keep, dry_run=True)} Go on?", abort=True)
    click.echo(prune_store(results, keep, dry_run))
