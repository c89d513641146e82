"""A whole study, from Python."""

import tempfile
import warnings
from collections.abc import Mapping
from contextlib import nullcontext
from graphlib import TopologicalSorter
from numbers import Integral
from pathlib import Path
from typing import Any

from joblib.externals.loky.backend import get_context

from planted import places
from planted.errors import InputError
from planted.results.loading import Results, load
from planted.scheduling import stages
from planted.scheduling.local import run_jobs
from planted.scheduling.progress import Progress, cause
from planted.scheduling.schedule import make_schedule
from planted.scheduling.settings import machine, read_for_run
from planted.study.resolved import Study


def run(
    study: str | Path | Mapping[str, Any],
    results: str | Path | None = None,
    jobs: int = 1,
    progress: bool = True,
) -> Results:
    """Run a study, and return its tables. They hold the numbers that `planted run` gives.

    Parameters
    ----------
    study : a study file, or a dict of a study's keys, in which a function may stand for `use`.
    results : a folder in which to keep the trials and the tables, so that a later run, from here or from the
        command line, computes only what is missing. By default nothing is kept. The trials of a function
        that is passed as such are never reused, since an edit cannot be seen: name it "file.py:function".
    jobs : how many processes to use. With 1, all runs in this one. It changes no number.
    progress : whether to show a bar, once the run has taken a second.

    Returns
    -------
    The same object as `planted.load` gives, with `summary`, `trials` and `boundary`.

    Examples
    --------
    >>> parameters = {"n": 200, "rho": "1/4", "a": [3, 30], "b": 2}
    >>> found = run({"model": "pds", "parameters": parameters, "estimators": ["spectral-one"], "trials": 5})
    >>> found.summary.successes.tolist()
    [0, 5]
    """
    if isinstance(jobs, bool) or not isinstance(jobs, Integral) or jobs < 1:
        raise InputError(f"jobs must be a whole number from 1, not {jobs!r}")
    (read,) = read_for_run([study])
    if results is not None:
        if places.modules_on_disk() != places.AS_IMPORTED:  # trials are stored under the code that is on disk
            raise InputError(
                "planted has been edited or upgraded since it was imported: restart Python first"
            )
        return _tables(read, Path(results).expanduser(), int(jobs), progress)
    with tempfile.TemporaryDirectory(prefix="planted-") as folder:
        return _tables(read, Path(folder), int(jobs), progress)


def _tables(study: Study, results: Path, jobs: int, progress: bool) -> Results:
    schedule = make_schedule([study], results, where := machine(jobs, cluster=False), draw=False)
    manifest = schedule.manifest

    def fail(job: str, verdict: str) -> None:
        raise InputError(cause(manifest, job, verdict).removeprefix("Error: "))

    shown = Progress(manifest, live=True).in_background() if progress else nullcontext()
    with manifest.written(schedule.orders if jobs > 1 else {}), shown:
        if jobs == 1:
            before = {name: job.after for name, job in manifest.jobs.items()}
            for job in TopologicalSorter(before).static_order():
                stages.perform(manifest, job, schedule.orders[job])
        else:  # loky's processes are safe to start from a notebook, and from a script with no main guard
            run_jobs(manifest, where, get_context("loky").Process, fail, update=lambda: None)
    for note in filter(None, (manifest.text(job, "done") for job in manifest.jobs)):
        warnings.warn(note, stacklevel=3)
    return load(manifest.results / study.name)
