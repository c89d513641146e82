"""`planted merge`."""

from pathlib import Path

import click

from planted.cli.arguments import FOLDER, results_option


@click.command()
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
@results_option
def merge(folders: tuple[Path, ...], results: Path) -> None:
    """Add the stored trials of other results folders to yours.

    Each trial is added once, however often you merge, and FOLDERS are not changed.

    \b
    Example:
      planted merge theirs/ --results mine/
    """
    from planted.store.merge import merge as merge_stores

    click.echo(merge_stores(folders, results))
