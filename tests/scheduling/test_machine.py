import psutil
import pytest
from command import planted
from study_files import write_study

from planted import machine

GB = 10**9


def control_groups(monkeypatch, root, own, files):
    monkeypatch.setattr(machine, "ROOT", root)
    for name, text in {
        "proc/self/cgroup": own,
        **{f"sys/fs/cgroup/{x}": y for x, y in files.items()},
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")


@pytest.mark.parametrize(
    ("own", "files", "limit"),
    [
        ("0::/", {"memory.max": GB}, GB),
        ("0::/job/step", {"job/memory.max": GB, "job/step/memory.max": "max"}, GB),
        ("0::/job", {"job/memory.max": "max", "other/memory.max": GB}, None),
        ("5:cpu:/x\n4:memory:/docker/abc", {"memory/memory.limit_in_bytes": GB}, GB),
        ("4:memory:/job", {"memory/job/memory.limit_in_bytes": 2**63 - 4096}, None),
    ],
    ids=["docker", "salloc", "none", "version 1", "version 1, none"],
)
def test_memory_is_the_least_limit_above_the_process(tmp_path, monkeypatch, own, files, limit):
    control_groups(monkeypatch, tmp_path, own, files)
    assert machine.memory() == (limit or psutil.virtual_memory().total)


def test_a_study_is_checked_against_that_limit(tmp_path, monkeypatch):
    control_groups(monkeypatch, tmp_path, "0::/", {"memory.max": GB})
    write_study(tmp_path, {"n": "1e6"})
    assert "the limit here is 1.0 GB" in planted(tmp_path, "check study.yaml", status=1)
