"""Any study gets figures that show all of its rows, with nothing cut off or overlapping."""

import pytest
from figures.drawn import assert_tidy, run, sheets
from figures.shapes import PDS, SHAPES

from planted.figures.drawing.axes import label


def outline(sheet):
    """The kind, the axes that are columns, and the number of panels."""
    ax, names = sheet.panels[-1].ax, {label(name): name for name in sheet.data.columns}
    first = sheet.panels[0].ax.get_ylabel() if sheet.kind in ("diagram", "boundary", "scaling") else ""
    return " ".join(
        filter(None, (sheet.kind, names.get(ax.get_xlabel()), names.get(first), str(len(sheet.panels))))
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_study(tmp_path, shape):
    text, expected = SHAPES[shape]
    results = run(tmp_path, text)
    found = sheets(results, assert_tidy)
    assert list(map(outline, found)) == expected
    for sheet in found:
        marked = {row for panel in sheet.panels for _, _, row, _ in panel.marks}
        assert set(sheet.data.index) <= marked <= set(sheet.cards.index)
        assert "nan" not in " ".join([sheet.setting, sheet.result, *sheet.table.to_numpy().flat]).split()
    if "figures" not in text:
        table = results.summary if results.boundary is None else results.boundary
        assert {row for sheet in found for row in sheet.data.index} == set(table.index)


def test_the_order_of_keys_does_not_choose_the_axes(tmp_path):
    sweeps = ["n: 200", "rho: [0.2, 0.5]", "a: [5, 10]", "b: [1, 2, 3]"]
    for name, keys in (("forward", sweeps), ("backward", sweeps[::-1])):
        results = run(tmp_path, f"{PDS}style: {{overlays: []}}\nparameters: {{{', '.join(keys)}}}", name)
        assert list(map(outline, sheets(results))) == ["diagram a b 4"]


def test_a_figure_states_what_is_fixed_what_follows_and_the_trials(tmp_path):
    (sheet,) = sheets(run(tmp_path, PDS + "parameters: {n: 199, rho: 1/3, b: [1, 2], a: 5*b}"))
    assert sheet.setting.replace("\xa0", " ") == "pds: n = 199, ρ = 1/3; a = 5*b; 4 trials a cell"
