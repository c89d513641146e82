"""Every figure of one study."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd

from planted.figures import style
from planted.figures.kinds import KINDS
from planted.figures.layout import requests, swept_options
from planted.figures.sheet import write_index
from planted.figures.trials import first_failures
from planted.study.resolved import Study


def draw_study(study: Study, summary: pd.DataFrame, trials_path: Path, out_dir: Path) -> None:
    """Write the figures, and figures.json. They are named by kind: diagram, curves, curves-2 and so on."""
    summary = summary.reset_index(drop=True)
    entries, drawn = [], Counter[str]()
    with style.paper():
        for request in requests(study, summary):
            for sheet in KINDS[request.kind](
                replace(request, title=request.title or study.title), trials_path
            ):
                drawn[request.kind] += 1
                number = f"-{drawn[request.kind]}" * (drawn[request.kind] > 1)
                sheet.caption = f"{request.caption} {sheet.caption}".strip()
                entries.append(sheet.save(out_dir / f"{request.kind}{number}"))
    replay = {"failures": first_failures(trials_path, summary), "options": swept_options(study)}
    write_index(out_dir, study.title, study.caption, entries, **replay)
