"""The figures that need no study, at small sizes."""

import pytest

from planted.figures import theory


def test_the_ranges_overlap_then_touch_then_part():
    reaches = [each.ax.patches[0].get_xy()[:, 0].min() for each in theory.dissonance(n=400)[0].panels]
    assert reaches[0] < -0.01 and reaches[1] == pytest.approx(0, abs=1e-4) and reaches[2] > 0.01


def test_the_price_of_one_matrix():
    sheet, _ = theory.price(steps=5)
    ratios = sheet.data.set_index(["rho", "p1", "p2"])["ratio"]
    assert ratios[0.5, 0.9, 0.1] == pytest.approx(11.978220 / 9.472136, rel=1e-6)
    assert ratios[0.5, 0.7, 0.7] == ratios[0.5, 0.5, 0.1] == 1
    # The second model is not symmetric, so this also pins which way the axes run.
    assert (
        sheet.panels[1].ax.collections[0].get_array()[0, 4] == ratios[0.3, 0.9, 0.1] != ratios[0.3, 0.1, 0.9]
    )


def test_the_first_order_term_is_the_better_approximation_outside_the_bulk():
    table = theory.entrywise(sizes=(1000, 2000), trials=3)[0].data
    in_bulk = (table["a"] == "15") & (table["eigenvector"] == 2)
    first_order, expectation = (
        table[~in_bulk].query(f"against == {x!r}") for x in ("first_order", "expectation")
    )
    assert (first_order["median"].to_numpy() < 0.6 * expectation["median"].to_numpy()).all()
    assert table.loc[in_bulk, "median"].min() > 3
