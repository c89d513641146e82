"""`planted replay`."""

from pathlib import Path

import click

from planted.cli.arguments import FILE, FOLDER, assignments


@click.command()
@click.argument("folder", type=FOLDER)
@click.argument("cell", nargs=-1, metavar="[NAME=VALUE]...")
@click.option(
    "--trial", type=click.IntRange(min=0), metavar="N", help="From 0.  [default: the first failure]"
)
@click.option("--estimator", metavar="LABEL", help="Show this estimator alone.")
@click.option("--save", type=FILE, metavar="GRAPH.mtx", help="Write the graph, in Matrix Market format.")
@click.option(
    "--show", type=click.IntRange(min=0), default=10, show_default=True, metavar="N", help="Vertices to list."
)
def replay(
    folder: Path,
    cell: tuple[str, ...],
    trial: int | None,
    estimator: str | None,
    save: Path | None,
    show: int,
) -> None:
    """Rebuild one trial, and show who was misclassified.

    FOLDER holds one study's results. NAME=VALUE picks the cell by its swept parameters, as summary.csv
    prints them, and picks among an estimator's swept options too. A misclassified vertex is shown with its
    counts of present and absent pairs towards each true community.

    --save writes +1 for a present pair and −1 for an absent one, and the true labels to GRAPH.truth.txt.

    \b
    Example:
      planted replay results/pds --trial 3 a=10 b=1.25
    """
    from planted.results.replay import replay_trial

    for line in replay_trial(folder, assignments(cell), trial, estimator, save, show):
        click.echo(line)
