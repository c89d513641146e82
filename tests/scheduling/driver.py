"""Studies for tests, and the workflow's jobs run one after another in this process, without figures."""

import json

from planted.scheduling import forecast
from planted.scheduling.schedule import make_schedule
from planted.scheduling.shards import Machine
from planted.scheduling.stages import perform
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


def scheduled(path, results, cores=1, shard_seconds=120):
    return make_schedule([read_study(path)], results, Machine(cores, 16e9, shard_seconds), draw=False)


def check(studies, results):
    """What `planted check` prints."""
    return "\n".join(forecast.in_full(make_schedule(studies, results, Machine(1, 16e9, 120))))


def plan(path, results, **machine):
    """The schedule, and its manifest with the orders written."""
    schedule = scheduled(path, results, **machine)
    with schedule.manifest.written(schedule.orders):
        return schedule, schedule.manifest


def modelled_seconds(path):
    """For a test that wants a certain number of jobs, whatever the rates are."""
    return sum(job.seconds for job in scheduled(path, path.parent / "nothing").trial_jobs.values())


def trial_jobs(manifest):
    return [name for name, job in manifest.jobs.items() if "trials" in job.stages]


def run_shard(manifest, job):
    perform(manifest, job, manifest.order(job), manifest.jobs[job].threads)


def finish(manifest, name="small"):
    """Make and publish the tables, and return summary.csv."""
    for job in manifest.jobs.keys() - trial_jobs(manifest):
        run_shard(manifest, job)
    return summary(manifest.results, name)


def run(path, results, **machine):
    """summary.csv, and how many trials were computed for it."""
    _, manifest = plan(path, results, **machine)
    for job in trial_jobs(manifest):
        run_shard(manifest, job)
    return finish(manifest, path.stem), manifest.usage()["rows"]


def summary(results, name="small"):
    return (results / name / "summary.csv").read_bytes()


def stored_trials(results):
    """Counting a trial again each time that it was computed."""
    return sum(len(each.rows) for segment in read_store(results / STORE) for each in segment.stretches)


def segment_files(results):
    return sorted((results / STORE).glob("*/*.parquet"))
