import time

import pytest
from scheduling.driver import modelled_seconds, run, scheduled, write_study

from planted.estimators.catalogue import ESTIMATORS
from planted.scheduling.schedule import make_schedule
from planted.scheduling.shards import Machine
from planted.study.reader import read_study


def test_a_short_study_does_not_wait_for_a_long_one(tmp_path):
    long, *short = (
        write_study(tmp_path, name, trials=trials, seed=seed)
        for seed, (name, trials) in enumerate([("long", 10**5), ("a", 10), ("b", 10)])
    )
    machine = Machine(2, 16e9, modelled_seconds(long) / 10)
    schedule = make_schedule([read_study(path) for path in (long, *short)], tmp_path / "results", machine)
    after = {name.rpartition("-")[2]: job.after for name, job in schedule.manifest.jobs.items()}
    assert after["a"] == after["b"] == (next(iter(schedule.trial_jobs)),)
    assert len(after["long"]) >= 10 and not set(after["long"]) & set(after["a"])


@pytest.mark.parametrize("a", [9, 10], ids=["the same cell", "another cell"])
def test_stored_timings_correct_the_cost_of_our_own_estimators(tmp_path, monkeypatch, a):
    def seconds():
        path = write_study(tmp_path, a={9, a}, estimators=["degree"], trials=1002)
        return sum(job.seconds for job in scheduled(path, tmp_path).trial_jobs.values())

    real = ESTIMATORS["degree"].estimate
    monkeypatch.setattr(ESTIMATORS["degree"], "estimate", lambda *given: time.sleep(0.05) or real(*given))
    assert seconds() < 1
    run(write_study(tmp_path, a=[9], estimators=["degree"], trials=2), tmp_path)
    assert seconds() > 0.045 * 1000 * len({9, a})
