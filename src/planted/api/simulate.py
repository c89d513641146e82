"""Trials of one model, in this process, with the numbers that a study would give."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from tqdm import tqdm

from planted.errors import InputError
from planted.models.base import Model
from planted.results.tables import trials_frame
from planted.study.reader import resolve_budget
from planted.study.schema import Run, validate
from planted.study.specs import python_estimators
from planted.trials.runner import run_cell

PROGRESS_AFTER = 2  # seconds
Named = str | Callable[..., Any] | Mapping[str, Any]


def simulate(
    model: Model,
    estimators: Named | Sequence[Named],
    trials: int | Mapping[str, float] = 100,
    seed: int = 0,
    jobs: int = 1,
    progress: bool = True,
) -> pd.DataFrame:
    """A row for each trial and estimator, as in a study's trials.parquet.

    `estimators` and `trials` take what a study file takes. An estimator may also be a function
    `(graph, model, rng, **options) -> labels`, alone or as `{"use": function, "label": ..., **options}`.
    `jobs` is a number of processes, and changes no result. A progress bar appears after two seconds.

    >>> import planted
    >>> table = simulate(planted.PDS(n=200, rho=0.25, a=30, b=2), ["spectral-one", "genie"], trials=5)
    >>> table.outcome.eq("success").groupby(table.estimator).sum().to_dict()
    {'genie': 5, 'spectral-one': 5}
    """
    if not isinstance(model, Model):
        raise InputError(f"model must be a PDS, CPDS, CSBM or SBM, not {model!r}")
    model.check_samplable()
    specs = python_estimators(estimators, model)
    run = validate(Run, {"trials": trials, "seed": seed, "jobs": jobs})
    with tqdm(unit="trial", delay=PROGRESS_AFTER, leave=False, disable=not progress) as bar:

        def show(done: int, expected: int) -> None:
            bar.total = expected
            bar.update(done - bar.n)

        series = run_cell(model, specs, resolve_budget(run.trials), run.seed, jobs=run.jobs, progress=show)
    return trials_frame(model, specs, series)
