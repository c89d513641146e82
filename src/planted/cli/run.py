"""`planted run`."""

import atexit
import gc
from pathlib import Path
from time import monotonic

import click

from planted.cli.arguments import FILE, cores_option, results_option


class _PassesOn(click.Command):
    """A command that hands whatever follows `--` to its function untouched, as `passed`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:cut])
        ctx.params["passed"] = args[cut + 1 :]
        return rest


@click.command(cls=_PassesOn)
@click.argument("studies", nargs=-1, type=FILE, metavar="[STUDIES]... [-- SNAKEMAKE OPTIONS]")
@results_option
@cores_option
@click.option("--profile", metavar="NAME", help="Run on a cluster: slurm, cluster-generic, or a folder.")
@click.option("--papers", is_flag=True, help="Run the shipped studies, which redraw the papers' figures.")
def run(
    studies: tuple[Path, ...],
    results: Path,
    cores: int | None,
    profile: str | None,
    papers: bool,
    passed: list[str],
) -> None:
    """Run studies, and make their tables, figures and report.

    Trials are kept, so a run that is stopped or extended computes only what is missing.
    With --profile, or with options after --, Snakemake runs the jobs.

    \b
    Examples:
      planted run study.yaml
      planted run a.yaml b.yaml --cores 8 --results out
      planted run study.yaml --profile slurm -- --jobs 200
    """
    if papers == bool(studies):
        raise click.UsageError("give either study files (`planted init` writes one) or --papers")
    began = monotonic()
    # This process only loads libraries and hands out jobs. It need not be searched for garbage.
    gc.disable()
    atexit.register(gc.freeze)
    from planted.scheduling.settings import machine, read_for_run, read_settings

    paths = read_settings({}).studies if papers else studies
    valid = read_for_run(paths)  # a slip is reported at once, under the name that was typed
    if profile or passed:
        from planted.scheduling.snakemake.launch import launch

        launch(studies, results, cores, profile, passed)
    from planted.scheduling.local import run_here
    from planted.scheduling.schedule import make_schedule

    where = machine(cores, cluster=False)
    if not run_here(make_schedule(valid, results.expanduser(), where, theory=papers), where, began):
        raise SystemExit(1)
