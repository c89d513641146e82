"""`planted prune`."""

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
    only the trials that they can use. Tables, figures and the report stay.
    """
    from planted.store.prune import prune as prune_store
    from planted.study.reader import read_studies

    click.echo(prune_store(results, read_studies(studies), dry_run))
