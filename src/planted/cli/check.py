"""`planted check`."""

from pathlib import Path

import click

from planted.cli.arguments import FILE, cores_option, results_option


@click.command()
@click.argument("studies", nargs=-1, required=True, type=FILE)
@results_option
@cores_option
@click.option("--cluster", is_flag=True, help="Size the jobs for a cluster.")
def check(studies: tuple[Path, ...], results: Path, cores: int | None, cluster: bool) -> None:
    """Validate studies, and say what running them would cost.

    Prints the cells, jobs, expected trials, core-hours and peak memory, and how much of the work is in the
    store already. Writes nothing.
    """
    from planted.scheduling import forecast
    from planted.scheduling.schedule import make_schedule
    from planted.scheduling.settings import machine, read_for_run

    schedule = make_schedule(read_for_run(studies), results, machine(cores, cluster))
    click.echo("\n".join(forecast.in_full(schedule)))
