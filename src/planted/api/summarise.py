"""From a table of trials to the summary that the figures draw."""

import numpy as np
import pandas as pd

from planted.errors import InputError
from planted.estimators.catalogue import ESTIMATORS
from planted.models.catalogue import MODELS
from planted.results.tables import measurements, model_of
from planted.study.resolved import MetricSpec
from planted.trials.series import MISSING, OUTCOMES, SUCCESS, Series, row_type

_OF_A_TRIAL = ["seed", "trial", "outcome", "errors", "seconds"]


def summarise(trials: pd.DataFrame) -> pd.DataFrame:
    """Count the trials of each cell and estimator.

    Parameters
    ----------
    trials : a table from `planted.simulate` or `results.trials`, or several joined by `pandas.concat`.
        Trials of different seeds are pooled, and a trial that is there twice counts once.

    Returns
    -------
    The rows of summary.csv, without the estimators' constants. `planted.figures` draws from them.

    Examples
    --------
    >>> import planted
    >>> tables = [planted.simulate(planted.PDS(200, 0.25, a, 2), "genie", trials=5) for a in (3, 30)]
    >>> summarise(pd.concat(tables))[["a", "trials", "successes"]].values.tolist()
    [[3.0, 5.0, 0.0], [30.0, 5.0, 5.0]]
    """
    if not isinstance(trials, pd.DataFrame) or trials.empty or {"estimator", *_OF_A_TRIAL} - set(trials):
        raise InputError("summarise takes a table of trials, such as planted.simulate gives")
    # Metrics follow the seconds. So do the parameters and options that only a later table had.
    settings = {name for each in MODELS.values() for name in each.declared}
    settings |= {name for each in ESTIMATORS.values() for name in each.options}
    later = trials.iloc[:, list(trials).index("seconds") + 1 :].select_dtypes("float")
    metrics = [str(name) for name in later if name not in settings]
    names = [name for name in trials if name not in (*_OF_A_TRIAL, *metrics)]
    once = trials.drop_duplicates([name for name in trials if name != "seconds"])
    if once.duplicated([*names, "seed", "trial"]).any():
        raise InputError(
            "one trial is there twice with different results; give each estimator a label of its own"
        )

    rows = np.empty(len(once), row_type(metrics))
    rows["outcome"] = pd.Categorical(once["outcome"], OUTCOMES).codes
    for name in ("errors", "seconds", *metrics):
        rows[name] = once[name].fillna(MISSING) if name == "errors" else once[name]
    group = once.groupby(names, dropna=False, sort=False).ngroup().to_numpy()
    places = np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1])
    heads = once.iloc[[each[0] for each in places]][names].reset_index(drop=True)
    allowed = int(rows["errors"][rows["outcome"] == SUCCESS].max(initial=0))  # by the study's `success`
    series = [Series(rows[each], allowed_errors=allowed) for each in places]
    models = list(map(model_of, heads.to_dict("records")))
    found = measurements(series, models, [MetricSpec(name, name) for name in metrics])
    return heads.assign(**found)
