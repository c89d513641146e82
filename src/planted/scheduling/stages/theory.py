"""The figures that need no study."""

from planted.figures.theory import draw_theory
from planted.results import publish
from planted.scheduling.manifest import Manifest


def run(manifest: Manifest, job: str, order: None, threads: int) -> list[str]:
    return publish.publish(manifest.results / job, publish.FIGURES, manifest.code, draw_theory)
