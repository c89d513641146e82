"""Give what was built its fixed names, and write the report."""

from pathlib import Path

from planted.figures.report import write_report
from planted.files import replacing
from planted.results import publish
from planted.scheduling.snakemake import jobs


def finish(manifest, _):
    names = list(manifest.plan["built"])
    publish.publish({name: Path(manifest.built(name)) for name in names}, manifest.results)
    with replacing(manifest.results / publish.REPORT) as path:
        write_report(manifest.results, path, order=names)
    manifest.stamp.write_text(publish.state(manifest.results))


jobs.main(finish)
