"""Rebuilding one trial of a published study, to see who was misclassified."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import mmwrite
from threadpoolctl import threadpool_limits

from planted.arrays import Labels
from planted.errors import InputError
from planted.estimators.base import Oracle, Verdict
from planted.files import replacing
from planted.graphs.graph import Graph
from planted.metrics.matching import aligned
from planted.models.base import Model
from planted.models.numbers import exact
from planted.names import suggestion
from planted.results.loading import Results, load
from planted.seeds import estimator_stream
from planted.store.fingerprint import fingerprint
from planted.study.resolved import EstimatorSpec
from planted.trials.trial import judge
from planted.trials.user import method_for

LISTED_VALUES = 12  # in a message


def replay_trial(
    folder: Path,
    chosen: Mapping[str, str],
    trial: int | None = None,
    estimator: str | None = None,
    save: Path | None = None,
    show: int = 10,
) -> Iterator[str]:
    """The lines that describe one trial of the cell that `chosen` picks: by default, its first failure."""
    results = load(folder)
    study = results.study
    rows = _select(results, {**chosen, **({"estimator": estimator} if estimator else {})})
    model = study.cells[rows.index[0] // len(study.estimators)]
    specs = [study.estimators[place % len(study.estimators)] for place in rows.index]
    recorded = [_recorded(results, row) for _, row in rows.iterrows()]
    if trial is None:
        failures = [trials.index[trials.outcome == "failure"] for trials in recorded]
        trial = int(min((each.min() for each in failures if len(each)), default=0))
    graph, truth = model.sample(study.seed, trial)
    yield f"{model}, signal {model.signal:.4g}, seed {study.seed}, trial {trial}"
    sizes = " and ".join(f"{size:,}" for size in np.bincount(truth, minlength=model.k))
    absent = "" if graph.absent is None else f" and {graph.absent.count:,} absent"
    yield f"Communities of {sizes} vertices; {graph.present.count:,} present{absent} pairs."
    if save:
        yield _save(graph, truth, save, f"{model}, seed {study.seed}, trial {trial}")
    with threadpool_limits(1):  # as in the jobs
        for spec, trials in zip(specs, recorded, strict=True):
            yield ""
            if spec.use and not spec.use.path.exists():
                yield f"{spec.label} cannot be replayed: {spec.use.path} is no longer there."
                continue
            if fingerprint(spec).digest != results.provenance["fingerprints"][spec.key]:
                yield f"The code behind {spec.label} has changed, so this may not be the trial that ran."
            yield from _rerun(spec, model, graph, truth, study.seed, trial, trials, show)


def _select(results: Results, chosen: Mapping[str, str]) -> pd.DataFrame:
    """The summary's rows for one cell. They are in the order of the study's cells, then of its estimators."""
    rows = results.summary.loc[:, :"trials"].drop(columns="trials")
    parameters = list(results.study.cells[0].parameters)
    for name, text in chosen.items():
        if name not in rows:
            raise InputError(f"these results have no {name}; {suggestion(name, rows.columns)}")
        column = rows[name]
        matches = column == text if name == "estimator" else column.map(lambda x, t=text: _same(x, t))
        if not matches.any():
            raise InputError(f"there is no {name}={text} here; {_listing(column)}")
        rows = rows[matches]
    varying = [name for name in ("signal", *parameters) if rows[name].nunique() > 1]
    if varying:
        name = next((name for name in results.study.swept if name in varying), varying[0])
        raise InputError(f"say which cell with {name}=VALUE; {_listing(rows[name])}")
    return rows


def _same(printed: Any, text: str) -> bool:
    """Whether a table's value is the one typed: 1/4 is 0.25, and spaces in a matrix do not count."""
    if isinstance(printed, int | float) and not isinstance(printed, bool):
        with suppress(InputError):
            return math.isclose(printed, exact(text), rel_tol=1e-12)
    if isinstance(printed, str) and printed.startswith("["):
        with suppress(ValueError):
            return bool(json.loads(printed) == json.loads(text))
    return str(printed) == text or (isinstance(printed, bool) and str(printed).lower() == text)


def _listing(column: "pd.Series[Any]") -> str:
    values = [str(value).removesuffix(".0") for value in column.dropna().unique()]
    if len(values) > LISTED_VALUES:
        values[LISTED_VALUES - 2 : -1] = ["…"]
    return f"choose from {', '.join(values)}"


def _recorded(results: Results, row: "pd.Series[Any]") -> pd.DataFrame:
    """One row of the summary as its trials, without holding those of the whole study."""
    model = results.study.cells[0]
    filters = [(name, "==", row[name]) for name in (*model.parameters, "estimator")]
    trials = pd.read_parquet(results.trials_path, filters=filters)
    for option, value in row["estimator":].iloc[1:].dropna().items():
        trials = trials[trials[option].map(lambda x, v=value: _same(x, str(v)))]
    return trials.set_index("trial")


def _rerun(
    spec: EstimatorSpec,
    model: Model,
    graph: Graph,
    truth: Labels,
    seed: int,
    trial: int,
    recorded: pd.DataFrame,
    show: int,
) -> Iterator[str]:
    method, stream = method_for(spec, model), estimator_stream(model, seed, trial, spec.key)
    outcome, labels = judge(method, model, graph, truth, stream)
    name = " ".join([spec.label, *(f"{option}={value}" for option, value in spec.options)])
    line = f"{name}{' (an oracle)' * isinstance(method, Oracle)}: {outcome}"
    if isinstance(method, Verdict) and outcome == "failure":
        labels = method.estimate(graph, stream)
        line += "; in the best labelling found"
    given = truth if labels is None else aligned(model, labels, truth)
    wrong = np.flatnonzero(given != truth)
    line += f", {wrong.size:,} misclassified" if wrong.size else ""
    if trial not in recorded.index:
        line += f" (the study stopped before this trial, after {len(recorded):,})"
    elif (stored := recorded.outcome[trial]) != outcome:
        line += f" (but the study recorded {stored})"
    yield line
    if wrong.size and show:
        yield from _profiles(model, graph, truth, given, wrong[:show].tolist())
        if wrong.size > show:
            yield f"  and {wrong.size - show:,} more (--show {wrong.size} lists them)"


def _profiles(
    model: Model, graph: Graph, truth: Labels, given: Labels, vertices: Sequence[int]
) -> Iterator[str]:
    """Each vertex's counts towards the true communities, above the means of this graph's communities."""
    kinds = ("present", "absent") if model.censored else ("present",)
    counts = np.hstack(graph.profiles(truth, model.k)[: len(kinds)])
    table = [["vertex", "truth", "given", *(f"{kind}→{r}" for kind in kinds for r in range(model.k))]]
    table += [list(map(str, (v, truth[v], given[v], *counts[v]))) for v in vertices]
    table += [
        ["mean", str(r), "", *(f"{mean:.1f}" for mean in counts[truth == r].mean(axis=0))]
        for r in np.unique(truth)
    ]
    widths = [max(map(len, column)) + 2 for column in zip(*table, strict=True)]
    yield from ("".join(map(str.rjust, row, widths)) for row in table)


def _save(graph: Graph, truth: Labels, path: Path, comment: str) -> str:
    path = path if path.suffix == ".mtx" else path.with_name(f"{path.name}.mtx")
    present, absent = graph.to_matrices()
    signed = (present if absent is None else present - absent).astype(np.int32)
    with replacing(path) as new, new.open("wb") as file:
        mmwrite(file, signed, comment=f" {comment}", field="integer", symmetry="symmetric")
    with replacing(labels := path.with_suffix(".truth.txt")) as new:
        np.savetxt(new, truth, fmt="%d")
    return f"Wrote {path} and {labels}."
