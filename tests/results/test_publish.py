import errno
import shutil
from pathlib import Path

import pytest
from scheduling.driver import plan, run, write_study

from planted.results import publish


def built(folder, **files):
    with publish.building(folder) as new:
        for name, text in files.items():
            (new / name).write_text(text)
    return folder


def shown(folder):
    return {path.name: path.read_text() for path in folder.glob("[!.]*")}


def test_publishing_replaces_our_files_and_leaves_the_users(tmp_path):
    publish.publish({"s": built(tmp_path / "first", a="1", b="1")}, tmp_path)
    (tmp_path / "s" / "notes").write_text("mine")
    publish.publish({"s": built(tmp_path / "second", a="2", c="2")}, tmp_path)
    assert shown(tmp_path / "s") == {"a": "2", "c": "2", "notes": "mine"}


def test_a_disk_that_fills_while_publishing_changes_nothing(tmp_path, monkeypatch):
    def copy(source, target):
        if source.name == "b":
            raise OSError(errno.ENOSPC, "No space left on device")
        target.write_bytes(source.read_bytes())

    publish.publish({"s": built(tmp_path / "first", a="1", b="1")}, tmp_path)
    monkeypatch.setattr(shutil, "copyfile", copy)
    with pytest.raises(OSError, match="No space"):
        publish.publish({"s": built(tmp_path / "second", a="2", b="2")}, tmp_path)
    assert shown(tmp_path / "s") == {"a": "1", "b": "1"}


def test_a_built_folder_that_a_kill_left_half_removed_is_built_again(tmp_path):
    run(path := write_study(tmp_path), tmp_path)
    folder = Path(plan(path, tmp_path)[1].built("small"))
    (folder / "trials.parquet").unlink()
    plan(path, tmp_path)
    assert not folder.exists()
