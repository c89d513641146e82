"""Summarise one study and draw its figures."""

from planted.experiment import jobs
from planted.experiment.summarise import study_tables
from planted.experiment.tables import read_summary
from planted.figures.study import draw_study


def build(manifest, job):
    with study_tables(manifest, job) as (study, folder):
        draw_study(study, read_summary(folder / "summary.csv"), folder / "trials.parquet", folder / "figures")


jobs.main(build)
