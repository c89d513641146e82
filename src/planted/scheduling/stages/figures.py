"""A study's figures, from its published tables."""

from pathlib import Path

import matplotlib.backends.backend_pdf  # noqa: F401  (the slow part of loading this stage ahead of time)

from planted.figures.study import draw_figures
from planted.results import publish
from planted.results.loading import load
from planted.scheduling.manifest import Manifest
from planted.scheduling.schedule import StudyOrder
from planted.scheduling.stages.tables import check_wanted


def run(manifest: Manifest, job: str, order: StudyOrder, threads: int) -> list[str]:
    folder = manifest.results / order.versioned.study.name

    def draw(new: Path) -> None:
        draw_figures(load(folder), new)
        check_wanted(manifest)

    return publish.publish(folder, publish.FIGURES, order.source, draw)
