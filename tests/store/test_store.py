import errno
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted.store import segments as store
from planted.store.fingerprint import Fingerprint
from planted.store.segments import Key, Stretch, merge_shelf, read_segment, read_store, write_segment
from planted.trials.series import Series, row_type

CODE = Fingerprint({"planted.errors": "0", "NumPy": "2.4"})

keys = st.builds(Key, st.sampled_from(["x", "é,\n", ""]), st.sampled_from("01"), st.just("e"))
batches = st.lists(st.lists(st.tuples(keys, st.integers(0, 30), st.integers(0, 12)), min_size=1), max_size=5)


def run_of(key, first, count):
    """Rows that are a function of the key and the trial, as real ones are."""
    trials = np.arange(first, first + count) + len(key.cell) + int(key.seed)
    metrics = {"ari": "1", "mine.py:score": "2"} if key.seed == "1" else {}
    values = [
        (trial % 3, trial - 1, trial / 8, 1 / (trial + 1), -trial)[: 3 + len(metrics)] for trial in trials
    ]
    rows = np.array(values, row_type(metrics))
    return Stretch(key, CODE, first, rows, {"y": 1 / 3}, "cpu", metrics=metrics)


def contents(runs):
    return {(run.key, run.first + i, row) for run in runs for i, row in enumerate(run.rows.tolist())}


def everything(folder, **choice):
    return [run for segment in read_store(folder, **choice) for run in segment.stretches]


@pytest.fixture
def path(tmp_path):
    return write_segment(tmp_path / "shelf", [run_of(Key("x", "0", "e"), 0, 50)])


@given(batches, st.booleans())
def test_what_is_written_is_read_back_with_or_without_merging(tmp_path_factory, batches, merge):
    folder = tmp_path_factory.mktemp("store") / "a [folder]"
    written = [[run_of(*shape) for shape in batch] for batch in batches]
    for number, runs in enumerate(written):
        write_segment(folder / str(number % 2), runs)
    if merge:
        merge_shelf(folder / "0")
        assert len(list(folder.glob("0/*"))) <= 1
    runs = [run for batch in written for run in batch]
    assert contents(everything(folder)) == contents(runs)
    assert contents(everything(folder, wanted=lambda cell, *_: cell == "x")) == contents(
        run for run in runs if run.key.cell == "x"
    )
    assert all(run.constants == {"y": 1 / 3} for run in everything(folder))


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 12))), st.integers(0, 40), st.integers(0, 40))
def test_a_series_lacks_exactly_what_was_not_added(spans, first, count):
    series = Series()
    for span in spans:
        series.add(span[0], run_of(Key("", "0", ""), *span).rows)
    lacking = [not any(a <= trial < a + n for a, n in spans) for trial in range(first, first + count)]
    assert series.lacks(first, first + count).tolist() == lacking


@given(st.floats(0, 1, exclude_max=True), st.booleans())
def test_a_cut_or_a_flipped_bit_anywhere_is_seen(tmp_path_factory, place, cut):
    runs = [run_of(Key("x", "0", "e"), 0, 50)]
    path = write_segment(tmp_path_factory.mktemp("shelf"), runs)
    content = bytearray(path.read_bytes())
    content[at := int(place * len(content))] ^= 1
    path.write_bytes(content[:at] if cut else content)
    segment = read_segment(path)
    assert segment.damaged and not segment.stretches


def test_a_file_that_cannot_be_opened_is_an_error_and_not_damage(path, monkeypatch):
    def fail(_):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(type(path), "read_bytes", fail)
    with pytest.raises(OSError, match="Input/output"):
        everything(path.parents[1])


def test_a_reader_misses_nothing_while_a_job_merges_its_shelf(tmp_path):
    runs = [run_of(Key("x", "0", "e"), first, 10) for first in (0, 10, 20)]
    for run in runs:
        write_segment(tmp_path / "shelf", [run])
    reading = read_store(tmp_path)
    found = next(reading).stretches
    merge_shelf(tmp_path / "shelf")
    assert contents(found + [run for segment in reading for run in segment.stretches]) == contents(runs)


def test_a_merge_onto_a_full_disk_loses_nothing(path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_segment(path.parent, [run_of(Key("y", "0", "e"), 0, 5)])
    before = sorted(path.parent.iterdir())
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        merge_shelf(path.parent)
    assert sorted(path.parent.iterdir()) == before


def test_merging_keeps_segments_to_a_size(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "SEGMENT_ROWS", 15)
    runs = [run_of(Key("x", "0", "e"), first, 10) for first in range(0, 50, 10)]
    for run in runs:
        write_segment(tmp_path / "shelf", [run])
    merge_shelf(tmp_path / "shelf")
    assert len(list(tmp_path.glob("shelf/*"))) == 3
    assert contents(everything(tmp_path)) == contents(runs)
