"""Trials of one model, in this process, with the numbers that a study would give."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from planted import machine
from planted.errors import InputError
from planted.models.base import Model
from planted.results.tables import Row, as_frame, trial_groups
from planted.scheduling import cost
from planted.study.reader import resolve_stopping
from planted.study.resolved import Cell, Study
from planted.study.schema import listed
from planted.study.specs import (
    check_applicable,
    check_names,
    python_arguments,
    resolve_estimators,
    resolve_metrics,
)
from planted.trials.runner import CellRunner, complete, workers
from planted.trials.series import Series, row_type
from planted.trials.stopping import trials_needed

PROGRESS_AFTER = 2  # seconds
Named = str | Callable[..., Any] | Mapping[str, Any]


def simulate(
    model: Model,
    estimators: Named | Sequence[Named],
    trials: int | Mapping[str, float] = 100,
    seed: int = 0,
    jobs: int = 1,
    progress: bool = True,
    metrics: Named | Sequence[Named] = (),
) -> pd.DataFrame:
    """Run trials of one model. Nothing is stored.

    Parameters
    ----------
    model : a model such as `planted.PDS(...)`.
    estimators, trials, seed, metrics : what a study file takes. An estimator may also be a function
        `(graph, model, rng, **options) -> labels`, alone or as `{"use": function, "label": ..., **options}`,
        and a metric may be a function `(labels, truth) -> float`.
    jobs : the number of processes. It changes no result.
    progress : whether to show a bar, once the work has taken two seconds.

    Returns
    -------
    A row for each trial and estimator, as in a study's trials.parquet. `planted.summarise` counts them.

    Examples
    --------
    >>> import planted
    >>> table = simulate(planted.PDS(n=200, rho=0.25, a=30, b=2), ["spectral-one", "genie"], trials=5)
    >>> table.outcome.eq("success").groupby(table.estimator).sum().to_dict()
    {'genie': 5, 'spectral-one': 5}
    """
    if not isinstance(model, Model):
        raise InputError(
            f"model must be one such as planted.PDS(...), not {model!r}; planted.run takes your own"
        )
    model.check_samplable()
    given = python_arguments(estimators=estimators, metrics=metrics, trials=trials, seed=seed, jobs=jobs)
    specs, cell = resolve_estimators(listed(given.estimators), Path()), Cell(model)
    measures, stopping = resolve_metrics(listed(given.metrics), Path()), resolve_stopping(given.trials)
    family = getattr(model, "family", type(model))
    study = Study("", "", family, (cell,), specs, stopping, given.seed, metrics=measures)
    check_applicable(specs, [model])
    check_names(study, [cell])
    cost.check_memory(model, specs, machine.memory() / given.jobs)

    series = [Series(np.empty(0, row_type(each.name for each in measures))) for _ in specs]
    runner = CellRunner(model, specs, measures, given.seed)
    with (
        tqdm(unit="trial", delay=PROGRESS_AFTER, leave=False, disable=not progress) as bar,
        workers(given.jobs) as pool,
    ):
        for chunk in complete(runner, dict(enumerate(series)), stopping, range(stopping.max), pool):
            bar.total = max(bar.n + len(chunk.rows), *(trials_needed(each, stopping) for each in series))
            bar.update(len(chunk.rows))
    rows = [
        Row(cell, spec, each.head(trials_needed(each, stopping)))
        for spec, each in zip(specs, series, strict=True)
    ]
    return as_frame(pa.concat_tables(trial_groups(study, rows)))
