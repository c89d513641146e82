"""The computed sentences are true of data whose answer is known."""

import re

import pytest
from figures.made_up import tables

from planted.figures.study import sheets
from planted.results.tables import read_summary

MODEL = "model: pds\ntrials: 400\nestimators: [spectral-one, mle]\n"


def said(tmp_path, parameters, **halves):
    study, folder = tables(tmp_path, MODEL + parameters, halves=halves)
    summary = read_summary(folder / "summary.csv")
    (sheet,) = sheets(study, summary, folder / "trials.parquet")
    return summary, " ".join(sheet.findings), sheet.caption


def numbers(pattern, text):
    return [float(each.replace(",", "")) for each in re.search(pattern, text).groups()]


def test_a_diagram(tmp_path):
    grid = "parameters: {n: 1000, rho: 0.25, a: {from: 10, to: 40, steps: 25}, b: [2, 3, 4, 5]}"
    summary, text, caption = said(tmp_path, grid, **{"spectral-one": 1.3})
    spectral, mle = (summary[summary.estimator == name].reset_index() for name in ("spectral-one", "mle"))
    middle = r"spectral-one: the 50% line lies at a median signal of (\S+) .*? a prediction of (\d\.\d+)"
    assert numbers(middle, text) == pytest.approx([1.3, 0.7], abs=0.02)
    early, late = numbers(r"mle: the 50% line lies at a median signal of (\S+) to (\S+) ", text)
    assert early == pytest.approx(0.7, abs=0.02) and early < late

    failing = spectral.query("signal > 1 and ci_high < 0.5")
    found = numbers(
        r"fails more often than not in (\d+) cells above the threshold, up to signal ([\d.]+);", text
    )
    assert found == [len(failing), round(failing.signal.max(), 2)]
    gaps = (mle.success_rate - spectral.success_rate > 0.3).sum()
    assert numbers(r"trails mle .* in (\d+) cells; .* in (\d+) of them", text) == [gaps, gaps]
    assert numbers(r"mle leaves (\S+) of (\S+) trials", text) == [mle.undecided.sum(), mle.trials.sum()]
    assert "Diamonds" in caption and "split" in caption


def test_curves(tmp_path):
    sweep = "parameters: {n: 1000, rho: 0.25, b: 2, signal: {from: 0.4, to: 1.4, steps: 21}}"
    _, text, _ = said(tmp_path, sweep, **{"spectral-one": 1.1})
    found = numbers(r"spectral-one passes 50% at signal ([\d.]+);.* predicted to pass it at (\d\.\d+)", text)
    assert found == pytest.approx([1.1, 0.7], abs=0.02)


def test_nothing_is_claimed_of_a_line_that_is_not_there(tmp_path):
    _, text, caption = said(tmp_path, "parameters: {n: 1000, rho: 0.25, a: [2, 3], b: [2, 3]}")
    assert "spectral-one succeeds in 0% of trials" in text and "No trial is undecided" in text
    assert not re.search("50%|Diamonds|split|solid black", text + caption)
