"""Tables in, pictures and the report out.

Each function named here draws one panel from a results table, on `ax` or on new axes, and returns the axes.
What it draws is labelled, so `ax.legend()` gives the key.
"""

from planted.figures.diagrams import diagram, regions
from planted.figures.estimates import difference, scaling
from planted.figures.lines import curves, errors

__all__ = ["curves", "diagram", "difference", "errors", "regions", "scaling"]
