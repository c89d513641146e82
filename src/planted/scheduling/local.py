"""Running a schedule on this machine without Snakemake, which would take longer than a small study does."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import nullcontext, suppress
from multiprocessing import get_context
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil
from joblib.externals.loky import get_reusable_executor

from planted.scheduling import forecast, stages
from planted.scheduling.manifest import Manifest
from planted.scheduling.progress import Progress
from planted.scheduling.schedule import Schedule
from planted.scheduling.shards import Machine

# A forked job starts with all that this process has loaded. Only on Linux is that safe.
_JOBS = get_context("fork") if sys.platform == "linux" else get_context("spawn")


def run_here(schedule: Schedule, machine: Machine, began: float) -> bool:
    """All of `planted run` on a workstation. Returns whether every job has finished."""
    manifest = schedule.manifest
    with manifest.written(schedule.orders) if manifest.jobs else nullcontext():
        print(*forecast.in_brief(schedule), sep="\n", flush=True)
        if not manifest.jobs:
            return True
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        progress = Progress(manifest, sys.stderr.isatty(), began)
        with suppress(KeyboardInterrupt):
            run_jobs(manifest, machine, _JOBS.Process, progress.failed, progress.update)
        return progress.conclude(sys.stdout)


def run_jobs(
    manifest: Manifest,
    machine: Machine,
    process: Callable[..., BaseProcess],
    failed: Callable[[str, str], None],
    update: Callable[[], None],
) -> None:
    """Give each job a process once those before it are done and there is room. A failure stops no other.

    `process` is a class like `multiprocessing.Process`. `failed` gets a job, and the signal that killed it.
    """
    jobs = manifest.jobs
    waiting, finished = list(jobs), set[str]()
    running: dict[str, BaseProcess] = {}

    def fits(name: str) -> bool:
        together = [jobs[each] for each in (*running, name)]
        return not running or (
            sum(job.threads for job in together) <= (machine.cores or 1)
            and sum(job.memory for job in together) <= machine.memory
        )

    try:
        while True:
            for name in [name for name in waiting if finished.issuperset(jobs[name].after)]:
                if fits(name):
                    stages.load(jobs[name].stages[0])
                    running[name] = process(target=_job, args=(manifest.folder, name, os.getpid()))
                    running[name].start()
                    waiting.remove(name)
            if not running:
                return
            for stage in {stage for name in waiting for stage in jobs[name].stages}:
                with suppress(Exception):  # ahead of time. If it will not load, its job says so
                    stages.load(stage)
            wait([each.sentinel for each in running.values()], timeout=0.5)
            for name in [name for name, each in running.items() if not each.is_alive()]:
                code = running.pop(name).exitcode or 0
                if manifest.done(name):
                    finished.add(name)
                else:
                    failed(name, f"({signal.strsignal(-code)})" if code < 0 else "")
            update()
    finally:
        _stop(list(running.values()))


def _stop(processes: list[BaseProcess]) -> None:
    """Let the jobs save their trials. Another Ctrl-C does not wait for that."""
    try:
        for each in processes:
            each.terminate()
        for each in processes:
            each.join()
    finally:
        for each in processes:
            if each.is_alive() and each.pid:
                os.kill(each.pid, signal.SIGKILL)


def _job(folder: Path, name: str, parent: int) -> None:
    def follow_parent() -> None:
        psutil.Process(parent).wait()
        os.kill(os.getpid(), signal.SIGTERM)

    gc.freeze()  # a forked job shares what is loaded, and need not search it for garbage
    gc.enable()
    manifest = Manifest.read(folder)
    with manifest.file(name, "log").open("w") as log:
        for stream in (1, 2):
            os.dup2(log.fileno(), stream)
    # joblib's tracker clears up after a process that ends as this one does, and would warn that it has.
    os.environ["PYTHONWARNINGS"] = f"ignore:resource_tracker,{os.getenv('PYTHONWARNINGS', '')}"
    threading.Thread(target=follow_parent, daemon=True).start()
    try:
        stages.main(manifest, name, threads := manifest.jobs[name].threads)
    finally:
        if threads > 1:  # or this process would wait for its idle workers
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)
