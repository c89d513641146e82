"""The `planted` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import shlex
from importlib.resources import files
from pathlib import Path
from typing import Any

import click

from planted.errors import InputError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            raise click.ClickException(str(error)) from None


class _PassesOn(click.Command):
    """A command that hands whatever follows `--` to its function untouched, as `passed`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:cut])
        ctx.params["passed"] = args[cut + 1 :]
        return rest


_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_results = click.option(
    "--results", type=_FOLDER, default="results", show_default=True, help="The folder of results and trials."
)
_cores = click.option(
    "--cores", "-c", type=click.IntRange(min=1), metavar="N", help="How many cores to use.  [default: all]"
)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="planted")
def main() -> None:
    """Measure when planted structure in a random graph can be recovered exactly.

    \b
    To begin:
      planted init              writes study.yaml
      planted run study.yaml    runs it, and makes results/report.html
    """


@main.command()
@click.argument("study", type=_FILE, default="study.yaml")
def init(study: Path) -> None:
    """Write a commented study to start from.

    STUDY is the file to write, study.yaml by default. Its name becomes the name of its results.
    """
    study = study if study.suffix in (".yaml", ".yml") else study.with_name(f"{study.name}.yaml")
    if study.exists():
        raise InputError(f"{study} exists already; give another name")
    study.parent.mkdir(parents=True, exist_ok=True)
    study.write_bytes(files(__name__).joinpath("starter.yaml").read_bytes())
    click.echo(f"Wrote {study}. Next: planted run {shlex.quote(str(study))}")


@main.command()
@click.argument("studies", nargs=-1, required=True, type=_FILE)
@_results
@_cores
@click.option("--cluster", is_flag=True, help="Size the jobs for a cluster.")
def check(studies: tuple[Path, ...], results: Path, cores: int | None, cluster: bool) -> None:
    """Validate studies, and say what running them would cost.

    Prints the cells, jobs, expected trials, core-hours and peak memory, and how much of the work is in the
    store already. Writes nothing.
    """
    from planted.study.reader import read_studies

    valid = read_studies(studies)
    from planted.scheduling import survey

    click.echo(survey.check(valid, results, cores, cluster))


@main.command(cls=_PassesOn)
@click.argument("studies", nargs=-1, type=_FILE, metavar="[STUDIES]... [-- SNAKEMAKE OPTIONS]")
@_results
@_cores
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

    \b
    Examples:
      planted run study.yaml
      planted run a.yaml b.yaml --cores 8 --results out
      planted run study.yaml --profile slurm -- --jobs 200
    """
    if papers == bool(studies):
        raise click.UsageError("give either study files (`planted init` writes one) or --papers")
    from planted.study.reader import read_studies

    read_studies(studies)  # a slip is reported at once, under the name that was typed
    from planted.scheduling.snakemake.launch import launch

    launch(studies, results, cores, profile, passed)


@main.command()
@click.argument("folder", type=_FOLDER)
@click.argument("cell", nargs=-1, metavar="[NAME=VALUE]...")
@click.option(
    "--trial", type=click.IntRange(min=0), metavar="N", help="From 0.  [default: the first failure]"
)
@click.option("--estimator", metavar="LABEL", help="Show this estimator alone.")
@click.option("--save", type=_FILE, metavar="GRAPH.mtx", help="Write the graph, in Matrix Market format.")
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

    for line in replay_trial(folder, _assignments(cell), trial, estimator, save, show):
        click.echo(line)


@main.command()
@click.argument("model", metavar="{pds|cpds|csbm|sbm}")
@click.argument("parameters", nargs=-1, metavar="NAME=VALUE...")
@click.option("--solve", metavar="NAME", help="What signal=VALUE stands in place of.  [default: t, or a]")
@click.option("--side", type=click.Choice(["above", "below"]), default="above", help="Which root to take.")
def threshold(model: str, parameters: tuple[str, ...], solve: str | None, side: str) -> None:
    """Print the signal, the thresholds and the predicted success.

    Nothing is simulated, so n may be as large as 1e15. Without n, it prints the limits alone.

    \b
    Examples:
      planted threshold pds n=1000 rho=1/4 a=10 b=1
      planted threshold cpds n=1000 rho=1/4 t=100 q=0.4 signal=1 --solve p --side below
      planted threshold csbm n=3000 rho=1/2 t=10 p1=0.9 p2=0.1 q=0.5
      planted threshold sbm n=900 rho=[1/3,1/3,1/3] Q=[[12,1,1],[1,12,1],[1,1,12]]
    """
    from planted.cli.thresholds import describe, one_model

    typed = _assignments(parameters)
    click.echo(describe(one_model(model, typed, solve, side), finite="n" in typed))


@main.command()
@click.argument("studies", nargs=-1, type=_FILE)
@_results
@click.option("--dry-run", "-n", is_flag=True, help="Say what would be removed, and remove nothing.")
def prune(studies: tuple[Path, ...], results: Path, dry_run: bool) -> None:
    """Remove stored trials that are of no more use.

    Alone, it removes damaged files and the trials of code that has since changed. Given STUDIES, it keeps
    only the trials that they can use. Tables, figures and the report stay.
    """
    from planted.store.prune import prune as prune_store
    from planted.study.reader import read_studies

    click.echo(prune_store(results, read_studies(studies), dry_run))


@main.command()
def schema() -> None:
    """Print the JSON Schema of a study file, for editors.

    \b
    Save it, and begin a study with a line that names it:
      planted schema > study.schema.json
      # yaml-language-server: $schema=study.schema.json
    """
    from planted.study.schema import json_schema

    click.echo(json_schema())


def _assignments(words: tuple[str, ...]) -> dict[str, str]:
    values: dict[str, str] = {}
    for word in words:
        name, _, value = word.partition("=")
        if not name or not value:
            raise InputError(f"expected NAME=VALUE with no spaces, such as a=10, not {word}")
        if name in values:
            raise InputError(f"{name} is given twice")
        values[name] = value
    return values
