"""Rebuilding one trial of a published study, to see who was misclassified."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import mmwrite
from threadpoolctl import threadpool_limits

from planted.arrays import Array, Labels
from planted.errors import InputError
from planted.estimators.base import Oracle, Verdict
from planted.files import replacing
from planted.graphs.graph import Graph
from planted.graphs.weighted import WeightedGraph
from planted.metrics.matching import aligned, count_errors
from planted.models.base import Model
from planted.models.numbers import exact
from planted.names import suggestion
from planted.results.loading import Results, load
from planted.results.provenance import inputs_changed
from planted.results.tables import identities
from planted.seeds import estimator_stream, trial_stream
from planted.store.versioned import Versioned
from planted.study.resolved import EstimatorSpec, functions_of
from planted.trials.trial import Trial, answer_of
from planted.usercode.finding import UserFunction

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
    rows = _select(results, chosen, estimator)
    model, allowed = results.cells[rows.index[0]].model, results.cells[rows.index[0]].allowed_errors
    specs = [results.specs[place] for place in rows.index]
    recorded = [_recorded(results, row) for _, row in rows.iterrows()]
    if trial is None:
        failures = [trials.index[trials.outcome == "failure"] for trials in recorded]
        trial = int(min((each.min() for each in failures if len(each)), default=0))
    missing = {use.name: use for use in study.functions if not (use.path and use.path.exists())}
    for use in functions_of(model, []):
        if use.name in missing:
            raise InputError(f"{use.name} {_absence(use)}")
    graph, truth = model.draw(trial_stream(model, study.seed, trial))
    signal = results.summary["signal"][rows.index[0]]
    yield f"{model}, {f'signal {signal:.4g}, ' * bool(pd.notna(signal))}seed {study.seed}, trial {trial}"
    sizes = " and ".join(f"{size:,}" for size in np.bincount(truth, minlength=model.k))
    yield f"Communities of {sizes} vertices; {_pairs(graph)}."
    if save:
        yield _save(graph, truth, save, f"{model}, seed {study.seed}, trial {trial}")
    behaviours, edited = Versioned.now(study).behaviours, inputs_changed(folder, study)
    with threadpool_limits(1):  # as in the jobs
        for spec, trials in zip(specs, recorded, strict=True):
            yield ""
            if spec.name in missing:
                yield f"{spec.label} {_absence(missing[spec.name])}."
                continue
            if behaviours[spec.key] != results.provenance["fingerprints"][spec.key] or (
                edited and functions_of(model, [spec])
            ):
                yield f"The code behind {spec.label} has changed, so this may not be the trial that ran."
            yield from _rerun(spec, Trial(model, study.seed, trial), graph, truth, allowed, trials, show)


def _absence(use: UserFunction) -> str:
    return (
        f"cannot be replayed: {f'{use.path} is no longer there' if use.path else 'it was passed from Python'}"
    )


def _pairs(graph: Graph) -> str:
    if isinstance(graph, WeightedGraph):
        return "a weight on every pair"
    absent = "" if graph.absent is None else f" and {graph.absent.count:,} absent"
    return f"{graph.present.count:,} present{absent} pairs"


def _select(results: Results, chosen: Mapping[str, str], estimator: str | None) -> pd.DataFrame:
    """The first columns of the summary's rows for one cell."""
    options = list(results.study.option_columns.values())
    own = identities(results.study, results.cells, results.specs, signals=results.summary["signal"].tolist())
    rows = pd.DataFrame(own, dtype=object)
    for name, text in {**({"estimator": estimator} if estimator else {}), **chosen}.items():
        if name not in rows:
            raise InputError(f"these results have no {name}; {suggestion(name, rows.columns)}")
        # The summary also shows the value of an option that an estimator chose for itself.
        column = rows[name].where(rows[name].notna(), results.summary[name].astype(object))
        matches = column == text if name == "estimator" else column.map(lambda x, t=text: _same(x, t))
        if not matches.any():
            raise InputError(f"there is no {name}={text} here; {_listing(column)}")
        rows = rows[matches]
    if len({(results.cells[i].model, results.cells[i].allowed_errors) for i in rows.index}) > 1:
        varying = [
            name
            for name in rows.columns
            if name not in ("estimator", *options) and rows[name].nunique(dropna=False) > 1
        ]
        name = next((name for name in results.study.swept if name in varying), varying[0])
        raise InputError(f"say which cell with {name}=VALUE; {_listing(rows[name])}")
    return rows.drop_duplicates(["estimator", *options])


def _same(printed: Any, text: str) -> bool:
    """Whether a table's value is the one typed: 1/4 is 0.25, and spaces in a matrix do not count."""
    if isinstance(printed, int | float) and not isinstance(printed, bool):
        with suppress(InputError):
            return math.isclose(printed, exact(text), rel_tol=1e-12)
    if isinstance(printed, str) and printed.startswith("["):
        with suppress(ValueError):
            return bool(json.loads(printed) == json.loads(text))
    return str(printed) == text or (isinstance(printed, bool) and str(printed).lower() == text)


def _listing(column: pd.Series[Any]) -> str:
    values = [str(value).removesuffix(".0") for value in column.dropna().unique()]
    if len(values) > LISTED_VALUES:
        values[LISTED_VALUES - 2 : -1] = ["…"]
    return f"choose from {', '.join(values)}"


def _recorded(results: Results, row: pd.Series[Any]) -> pd.DataFrame:
    """One row of the summary as its trials, without holding those of the whole study."""
    numbers = [
        str(name)
        for name, x in row[:"estimator"].items()
        if name not in ("model", "signal") and x is not None
    ]
    trials = pd.read_parquet(BytesIO(results.parquet), filters=[(name, "==", row[name]) for name in numbers])
    for option, value in row["estimator":].iloc[1:].dropna().items():
        trials = trials[
            trials[option].map(lambda x, v=value: _same(x, str(v)) or str(x) == str(v).removesuffix(".0"))
        ]
    return trials.set_index("trial")


def _rerun(
    spec: EstimatorSpec,
    place: Trial,
    graph: Graph,
    truth: Labels,
    allowed: int,
    recorded: pd.DataFrame,
    show: int,
) -> Iterator[str]:
    model, trial = place.model, place.number
    method, stream = spec.build(model), estimator_stream(*place, spec.key)
    answer = answer_of(method, graph, truth, stream)
    labels = None if isinstance(answer, str) else answer
    outcome = (
        answer
        if isinstance(answer, str)
        else "failure"
        if count_errors(model, answer, truth) > allowed
        else "success"
    )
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
    model: Model, graph: Graph, truth: Labels, given: Array, vertices: Sequence[int]
) -> Iterator[str]:
    """Each vertex's counts towards the true communities, above the means of this graph's communities."""
    weighted = isinstance(graph, WeightedGraph)
    kinds = ["weight"] if weighted else ["present"] if graph.absent is None else ["present", "absent"]
    counts = (
        graph.sums(truth, model.k).round(1)
        if weighted
        else np.hstack(graph.profiles(truth, model.k)[: len(kinds)])
    )
    table = [["vertex", "truth", "given", *(f"{kind}→{r}" for kind in kinds for r in range(model.k))]]
    table += [list(map(str, (v, truth[v], given[v], *counts[v]))) for v in vertices]
    table += [
        ["mean", str(r), "", *(f"{mean:.1f}" for mean in counts[truth == r].mean(axis=0))]
        for r in np.unique(truth)
    ]
    widths = [max(map(len, column)) + 2 for column in zip(*table, strict=True)]
    yield from ("".join(map(str.rjust, row, widths, strict=True)) for row in table)


def _save(graph: Graph, truth: Labels, path: Path, comment: str) -> str:
    path = path if path.suffix == ".mtx" else path.with_name(f"{path.name}.mtx")
    present, absent = graph.to_matrices()
    signed = present if absent is None else present - absent
    weighted = isinstance(graph, WeightedGraph)
    with replacing(path) as new, new.open("wb") as file:
        mmwrite(
            file, signed if weighted else signed.astype(np.int32), comment=f" {comment}", symmetry="symmetric"
        )
    with replacing(labels := path.with_suffix(".truth.txt")) as new:
        np.savetxt(new, truth, fmt="%d")
    return f"Wrote {path} and {labels}."
