"""The arguments and options that several commands take."""

from pathlib import Path

import click

from planted.errors import InputError

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
results_option = click.option(
    "--results", type=FOLDER, default="results", show_default=True, help="The folder of results and trials."
)
cores_option = click.option(
    "--cores", "-c", type=click.IntRange(min=1), metavar="N", help="How many cores to use.  [default: all]"
)


def assignments(words: tuple[str, ...]) -> dict[str, str]:
    """NAME=VALUE words as a mapping."""
    values: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not name or not equals:
            raise InputError(f"expected NAME=VALUE with no spaces, such as a=10, not {word}")
        if name in values:
            raise InputError(f"{name} is given twice")
        values[name] = value
    return values
