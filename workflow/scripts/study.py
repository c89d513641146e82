"""Summarise one study and draw its figures."""

from planted.figures.study import draw_study
from planted.results.tables import read_summary
from planted.scheduling.snakemake import jobs
from planted.scheduling.tables_job import study_tables


def build(manifest, job):
    with study_tables(manifest, job) as (study, folder):
        draw_study(study, read_summary(folder / "summary.csv"), folder / "trials.parquet", folder / "figures")


jobs.main(build)
