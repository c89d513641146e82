"""Tables in, pictures and the report out.

Each function named here draws one panel on `ax`, or on new axes, and returns the axes. What it draws is
labelled, so `ax.legend()` gives the key. It follows Matplotlib's current `rcParams`, and takes the keys of a
study's `style`: `width`, `matplotlib`, `colours`, `names`, `overlays` and `title`.

Give it a study's results, or some rows of their tables. With `results=` beside the rows, its lines of theory
follow the study's formulas, and its colours are those of the study's own figures.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["boundary", "curves", "diagram", "difference", "errors", "failures", "latex", "regions", "scaling"]

if TYPE_CHECKING:
    from planted.figures.kinds.boundary import boundary
    from planted.figures.kinds.curves import curves
    from planted.figures.kinds.diagram import diagram, regions
    from planted.figures.kinds.difference import difference
    from planted.figures.kinds.errors import errors
    from planted.figures.kinds.failures import failures
    from planted.figures.kinds.scaling import scaling
    from planted.figures.reading.digest import latex
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'planted.figures' has no attribute {name!r}")
        home = {"regions": "kinds.diagram", "latex": "reading.digest"}.get(name, f"kinds.{name}")
        return getattr(import_module(f"planted.figures.{home}"), name)


def __dir__() -> list[str]:
    return __all__
