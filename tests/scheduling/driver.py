"""Studies for tests, and the workflow's jobs run one after another in this process, without figures."""

import json
from pathlib import Path

from planted.results import publish
from planted.scheduling.planning import write_manifest
from planted.scheduling.settings import Settings
from planted.scheduling.shards import Machine
from planted.scheduling.survey import survey
from planted.scheduling.tables_job import study_tables
from planted.scheduling.trials_job import run_shard
from planted.store.segments import STORE, read_store
from planted.study.reader import read_study

ADAPTIVE = {"half_width": 0.15, "max": 60}


def write_study(folder, name="small", a=(4, 9, 20), estimators=("spectral-one",), trials=12, **keys):
    """Its cells lie below, on and above the transition."""
    parameters = {"n": 120, "rho": "1/3", "a": list(a), "b": 1}
    study = {"model": "pds", "parameters": parameters, "estimators": list(estimators), "trials": trials}
    folder.mkdir(parents=True, exist_ok=True)
    (path := folder / f"{name}.yaml").write_text(json.dumps(study | keys))
    return path


def plan(path, results, cores=1, shard_seconds=120):
    found = survey([read_study(path)], results, Machine(cores, 16e9, shard_seconds))
    return found, write_manifest(found, Settings((path,), results, False, None))


def modelled_seconds(path):
    """For a test that wants a certain number of jobs, whatever the rates are."""
    return survey([read_study(path)], path.parent / "nothing", Machine(1, 16e9, 1e9)).shards[0].seconds


def trial_jobs(manifest):
    jobs = [job for job, each in manifest.jobs.items() if "name" not in each]
    return sorted(jobs, key=lambda job: job.startswith("trials"))  # the pilot first


def finish(manifest):
    """Make and publish the tables, and return summary.csv."""
    ((name, job),) = manifest.plan["built"].items()
    with study_tables(manifest, job):
        pass
    publish.publish({name: Path(manifest.built(name))}, manifest.results)
    return summary(manifest.results, name)


def run(path, results, **machine):
    """summary.csv, and how many trials were computed for it."""
    _, manifest = plan(path, results, **machine)
    for job in trial_jobs(manifest):
        run_shard(manifest, job)
    return finish(manifest), manifest.spent()["rows"]


def summary(results, name="small"):
    return (results / name / "summary.csv").read_bytes()


def stored_trials(results):
    """Counting a trial again each time that it was computed."""
    return sum(len(run.rows) for segment in read_store(results / STORE) for run in segment.runs)


def segment_files(results):
    return sorted((results / STORE).glob("*/*.parquet"))
