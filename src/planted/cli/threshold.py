"""`planted threshold`."""

import click

from planted.cli.arguments import assignments


@click.command()
@click.argument("model", metavar="MODEL")
@click.argument("parameters", nargs=-1, metavar="NAME=VALUE...")
@click.option("--solve", metavar="NAME", help="What signal=VALUE stands in place of.  [default: t, or a]")
@click.option("--side", type=click.Choice(["above", "below"]), help="Which root to take.")
def threshold(model: str, parameters: tuple[str, ...], solve: str | None, side: str | None) -> None:
    """Print the signal, the thresholds and the predicted success.

    Nothing is simulated, so n may be as large as 1e15. Without n, it prints the limits alone.

    \b
    Examples:
      planted threshold pds n=1000 rho=1/4 a=10 b=1
      planted threshold cpds n=1000 rho=1/4 t=100 q=0.4 signal=1 --solve p --side below
      planted threshold csbm n=3000 rho=1/2 t=10 p1=0.9 p2=0.1 q=0.5
      planted threshold sbm n=900 rho=[1/3,1/3,1/3] Q=[[12,1,1],[1,12,1],[1,1,12]]
    """
    from planted.api.description import describe, one_model

    typed = assignments(parameters)
    click.echo(describe(one_model(model, typed, solve, side), finite="n" in typed))
