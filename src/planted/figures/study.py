"""Every figure of one study."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from planted.figures import style
from planted.figures.kinds import KINDS
from planted.figures.layout import requests, swept_options
from planted.figures.sheet import Sheet, save_all, write_index
from planted.figures.trials import first_failures
from planted.results.loading import Results
from planted.study.resolved import Study


def draw_figures(results: Results, out_dir: Path) -> None:
    """Write every figure of a study's results."""
    draw_study(results.study, results.summary, results.trials_path, out_dir)


def draw_study(study: Study, summary: pd.DataFrame, trials_path: Path, out_dir: Path) -> None:
    """Write the figures, and figures.json."""
    summary = summary.reset_index(drop=True)
    with style.paper():
        entries = save_all(sheets(study, summary, trials_path), out_dir)
    replay = {"failures": first_failures(trials_path, summary), "options": swept_options(study)}
    write_index(out_dir, study.title, study.caption, entries, **replay)


def sheets(study: Study, summary: pd.DataFrame, trials_path: Path) -> Iterator[Sheet]:
    for request in requests(study, summary):
        for sheet in KINDS[request.kind](request, trials_path):
            sheet.caption = f"{request.caption} {sheet.caption}".strip()
            yield sheet
