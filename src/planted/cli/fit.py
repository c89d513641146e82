"""`planted fit`."""

import textwrap
from pathlib import Path
from typing import Any

import click

from planted.cli.arguments import FILE, FOLDER


@click.command()
@click.argument("file", type=FILE)
@click.option("--k", "-k", type=int, metavar="K", help="How many communities.  [default: chosen by the fit]")
@click.option("--out", type=FOLDER, metavar="DIR", help="Where to write.  [default: NAME-fit, for NAME.csv]")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same answer.")
@click.option(
    "--kind", metavar="plain|censored", help="Whether an unlisted pair is a non-edge, or unobserved."
)
@click.option("--threshold", type=float, metavar="X", help="Pairs with a value above X are present.")
@click.option("--columns", metavar="A,B[,C]", help="Those of the vertices and the value: names, or from 1.")
@click.option("--header", type=bool, metavar="yes|no", help="Whether the first row names the columns.")
@click.option("--separator", metavar="CHARACTER", help="What parts the columns.")
@click.option("--comments", metavar="CHARACTERS", help="What starts a comment line.  [default: #%]")
@click.option("--mirrored", type=bool, metavar="yes|no", help="Whether an answer listed both ways is one.")
@click.option("--encoding", metavar="NAME", help="The file's encoding.  [default: UTF-8]")
@click.option("--format", metavar="NAME", help="edges, matrix, gml, graphml, pajek or mtx.")
def fit(file: Path, k: int | None, out: Path | None, seed: int, **options: Any) -> None:
    """Find the communities of a real graph, and say how far to trust them.

    FILE is an edge list, or a GML, GraphML, Pajek or Matrix Market file. A third column of +1 and −1, or of 1
    and 0, says whether each pair is present or absent, and a pair may have several answers. The options from
    --kind on are needed only where the file is ambiguous.

    Writes communities.csv, fit.json, report.html, and study.yaml, which simulates the fitted model.

    \b
    Examples:
      planted fit friends.csv
      planted fit answers.tsv --k 5 --out birds
    """
    from planted.api import fit as fitting
    from planted.results.fitted import check_folder

    out = out or Path(f"{Path(file.name.removesuffix('.gz')).stem}-fit")
    check_folder(out)
    found = fitting.fit(
        file, k, seed, **{name: value for name, value in options.items() if value is not None}
    )
    written = found.save(out)
    for paragraph in str(found).splitlines():
        click.echo(textwrap.fill(paragraph, 100))
    click.echo(f"Wrote {', '.join(map(str, written))}.")
