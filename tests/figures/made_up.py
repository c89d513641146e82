"""Results folders whose outcomes are drawn from a known law, so that no graph has to be sampled."""

import json

import numpy as np

from planted.figures.study import draw_study
from planted.results.tables import Cell, read_summary, write_summary, write_trials
from planted.study.reader import read_study
from planted.trials.series import FAILURE, MISSING, ROW, SUCCESS, UNDECIDED, Series

HALF = 0.7  # the signal of 50% success


def chance(signal, half=HALF):
    return 2 ** -np.exp(-8 * (signal - half))


def tables(tmp_path, text, name="mine", halves=None):
    """The study, and its folder. `halves` moves some estimators' transitions. mle leaves some undecided."""
    (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
    study = read_study(tmp_path / f"{name}.yaml")
    random, cells = np.random.default_rng(0), []
    for model, signal in zip(study.cells, study.signals or [m.signal for m in study.cells], strict=True):
        luck, series = random.random(study.trials.max), []
        for spec in study.estimators:
            rate = chance(signal, (halves or {}).get(spec.label, HALF))
            rows = np.zeros(len(luck), ROW)
            rows["outcome"] = np.where(luck < rate, SUCCESS, FAILURE)
            rows["errors"], rows["seconds"] = 2 * (luck >= rate), 1e-5 * model.n * (1 + luck)
            constants = {}
            if spec.name == "mle":
                rows["outcome"][(luck < rate) & (luck > rate - 0.4 * rate * (1 - rate))] = UNDECIDED
                rows["errors"] = MISSING
            elif spec.name.startswith("spectral"):
                encodings = {"y1": 0.5, "y2": 2.0} if spec.name == "spectral-two" else {"y": 1.0}
                constants = encodings | {"predicted_spectral": rate}
            series.append(Series(rows, constants))
        cells.append(Cell(model, signal, series, chance(signal)))
    folder = tmp_path / "results" / name
    (folder / "figures").mkdir(parents=True)
    write_summary(folder / "summary.csv", cells, study.estimators)
    write_trials(folder / "trials.parquet", cells, study.estimators)
    (folder / "provenance.json").write_text(json.dumps({"format_version": 1, "study": study.to_json()}))
    return study, folder


def drawn(tmp_path, text, **more):
    study, folder = tables(tmp_path, text, **more)
    draw_study(study, read_summary(folder / "summary.csv"), folder / "trials.parquet", folder / "figures")
    return folder
