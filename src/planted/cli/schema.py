"""`planted schema`."""

import click


@click.command()
def schema() -> None:
    """Print the JSON Schema of a study file, for editors.

    \b
    Save it, and begin a study with a line that names it:
      planted schema > study.schema.json
      # yaml-language-server: $schema=study.schema.json
    """
    from planted.figures.study import figure_schema, style_schema
    from planted.study.schema import json_schema

    click.echo(json_schema(figure_schema(), style_schema()))
