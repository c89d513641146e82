"""The `planted` command. The subcommand NAME is the function NAME in the file NAME.py of this folder.

Each imports what it needs when it runs, so that `--help` is quick.
"""

import os
from importlib import import_module
from typing import Any

import click

from planted.errors import InputError

# In the order of use.
COMMANDS = [
    "init",
    "check",
    "run",
    "replay",
    "threshold",
    "fit",
    "merge",
    "prune",
    "schema",
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            raise click.ClickException(str(error)) from None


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
    os.environ["MPLBACKEND"] = "agg"  # figures go to files, and a notebook's backend would not load here
