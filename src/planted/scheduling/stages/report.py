"""The report, with every study that the results folder holds."""

from planted.figures.report import write_report
from planted.files import replacing
from planted.results import publish
from planted.scheduling.manifest import STAMP, Manifest


def run(manifest: Manifest, job: str, order: list[str], threads: int) -> list[str]:
    with replacing(manifest.results / publish.REPORT) as path:
        left_out = write_report(manifest.results, path, order)
        publish.check_report_free(manifest.results)
    (manifest.results / STAMP).write_text(publish.state(manifest.results))
    return left_out
