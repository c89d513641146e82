"""Whatever passes `planted check` draws, and every replay command in its report works."""

import json
import random
import shlex
from dataclasses import replace

import pytest
from click.testing import CliRunner
from figures.drawn import MINE, sheets
from figures.odd import SAMPLE, odd_figure, odd_study

import planted
from planted.cli import main
from planted.errors import InputError
from planted.figures.report import write_report
from planted.figures.study import check_figures, draw_figures, kinds

QUICK, THOROUGH = range(3), range(3, 23)


def accepted(rng, typed, study):
    """For each kind, the first of many random entries that passes the check, if any does."""
    for kind in kinds():
        for _ in range(60):
            entry = odd_figure(rng, typed, kind)
            try:
                check_figures(replace(study, figures=(entry,)))
            except InputError:
                continue
            yield entry
            break


def check(seed, folder, most_replays):
    (folder / "mine.py").write_text(MINE + SAMPLE)
    (folder / "odd.yaml").write_text(json.dumps(typed := odd_study(seed)))
    results, rng = (
        planted.run(folder / "odd.yaml", results=folder / "results", progress=False),
        random.Random(seed),
    )
    cards = []
    for entry in accepted(rng, typed, results.study):
        print(entry)
        asked = sheets(replace(results, study=replace(results.study, figures=(entry,))))
        assert asked, "nothing was drawn"
        asked[0].arrange("odd")
        cards += [sheet.cards for sheet in asked]

    (out := folder / "results" / "odd" / "figures").mkdir()
    draw_figures(results, out)
    assert write_report(folder / "results", folder / "report.html") == []
    commands = {each for table in cards if "replay" in table for each in table["replay"] if each}
    for figure in json.loads((out / "figures.json").read_text())["figures"]:
        found = [dict(zip(figure["cards"]["columns"], row, strict=True)) for row in figure["cards"]["data"]]
        assert {card["replay"] for card in found if card.get("replay")} <= commands
    for command in rng.sample(sorted(commands), min(most_replays, len(commands))):
        words = shlex.split(command)
        done = CliRunner().invoke(main, ["replay", str(out.parent), *words, "--show", "0"])
        assert done.exit_code == 0, (command, done.output)
        (line,) = (line for line in done.output.splitlines() if line.startswith(words[-1]) and ": " in line)
        assert ": failure" in line and "but the study" not in line, (command, done.output)


@pytest.mark.parametrize("seed", QUICK)
def test_an_odd_study(seed, tmp_path):
    check(seed, tmp_path, most_replays=5)


@pytest.mark.thorough
@pytest.mark.parametrize("seed", THOROUGH)
def test_more_odd_studies(seed, tmp_path):
    check(seed, tmp_path, most_replays=30)
