"""Draw the figures that need no study."""

from pathlib import Path

from planted.experiment import jobs, publish
from planted.figures.theory import draw_theory


def build(manifest, _):
    with publish.building(Path(manifest.built("theory"))) as folder:
        draw_theory(folder / "figures")


jobs.main(build)
