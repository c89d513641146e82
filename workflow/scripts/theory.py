"""Draw the figures that need no study."""

from pathlib import Path

from planted.figures.theory import draw_theory
from planted.results import publish
from planted.scheduling.snakemake import jobs


def build(manifest, _):
    with publish.building(Path(manifest.built("theory"))) as folder:
        draw_theory(folder / "figures")


jobs.main(build)
