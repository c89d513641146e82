"""The number of misclassified vertices against one axis."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Literal

from planted.figures.kinds.curves import Curves, curves

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from planted.results.loading import Results


class Errors(Curves):
    """The mean number of misclassified vertices against x."""

    name: ClassVar[str] = "errors"

    show: Literal["mean_errors"] = "mean_errors"


def errors(
    summary: DataFrame | Results, x: str, by: str = "estimator", ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw the mean number of misclassified vertices against the column `x`: a line for each value of `by`.

    The axis is logarithmic, except next to 0. Returns the axes.

        errors(summary.query("estimator == 'polished'"), "signal", by="n").legend()
    """
    return curves(summary, x, by, ax, show="mean_errors", **style)
