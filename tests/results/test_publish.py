import errno
import json
from pathlib import Path

import pytest

from planted import InputError
from planted.results.publish import FIGURES, RECORD, TABLES, is_current, publish


def put(folder, part=TABLES, source="source", **files):
    return publish(
        folder, part, source, lambda new: [(new / name).write_text(x) for name, x in files.items()]
    )


def shown(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_new_tables_replace_our_files_withdraw_the_old_figures_and_leave_the_users(tmp_path):
    put(tmp_path, a="1", b="1")
    put(tmp_path, FIGURES, f="1")
    assert shown(tmp_path) == {"a": "1", "b": "1", "figures/f": "1"}
    assert is_current(tmp_path, TABLES, "source") and is_current(tmp_path, FIGURES, "source")
    (tmp_path / "figures/notes").write_text("mine")
    put(tmp_path, a="2", c="2")
    assert shown(tmp_path) == {"a": "2", "c": "2", "figures/notes": "mine"}
    assert not is_current(tmp_path, FIGURES, "source")


@pytest.mark.parametrize("part", [TABLES, FIGURES])
def test_a_file_that_we_did_not_write_is_never_overwritten(tmp_path, part):
    (tmp_path / part).mkdir(exist_ok=True)
    (tmp_path / part / "b").write_text("mine")
    with pytest.raises(InputError, match="b is in the way"):
        put(tmp_path, part, a="1", b="1")
    assert shown(tmp_path) == {f"{part}b": "mine"}


def test_a_file_that_the_user_has_edited_is_kept_under_another_name(tmp_path):
    put(tmp_path, a="1")
    for number in (1, 2):
        (tmp_path / "a").write_text(f"edit {number}")
        assert not is_current(tmp_path, TABLES, "source")
        (note,) = put(tmp_path, a="1")
        assert note.endswith(f"That version is now a-edited-{number}.")
    assert shown(tmp_path) == {"a": "1", "a-edited-1": "edit 1", "a-edited-2": "edit 2"}


def test_a_record_of_names_alone_still_says_what_is_ours(tmp_path):
    (tmp_path / RECORD).write_text(json.dumps({"built": "s.0123", "files": ["a"]}))
    (tmp_path / "a").write_text("old")
    assert (put(tmp_path, a="new"), shown(tmp_path)) == ([], {"a": "new"})


def test_a_disk_that_fills_changes_nothing(tmp_path):
    def make(new):
        (new / "a").write_text("2")
        raise OSError(errno.ENOSPC, "No space left on device")

    put(tmp_path, a="1", b="1")
    with pytest.raises(OSError, match="No space"):
        publish(tmp_path, TABLES, "other", make)
    assert shown(tmp_path) == {"a": "1", "b": "1"} and is_current(tmp_path, TABLES, "source")


@pytest.mark.parametrize("renames", range(4))
def test_a_kill_after_any_rename_leaves_what_the_next_run_mends(tmp_path, monkeypatch, renames):
    put(tmp_path, a="1")
    real, left = Path.replace, [*range(renames)]
    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(Path, "replace", lambda self, target: (left.pop(), real(self, target))[1])
        put(tmp_path, source="other", a="2", b="2")
    assert not is_current(tmp_path, TABLES, "other")
    assert is_current(tmp_path, TABLES, "source") == (renames == 0)
    assert (put(tmp_path, source="other", a="2", b="2"), shown(tmp_path)) == ([], {"a": "2", "b": "2"})
