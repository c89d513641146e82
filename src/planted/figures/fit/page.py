"""The page itself, which works offline and runs no script."""

import base64
import io
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np
from matplotlib.figure import Figure

from planted.arrays import Array
from planted.figures.drawing.styling import paper
from planted.figures.fit import panels
from planted.graphs.graph import Graph

LISTED = 12  # of the least certain vertices


def report(facts: panels.Facts, graph: Graph, probabilities: Array) -> str:
    """The HTML of a fit, from the facts of fit.json and each vertex's probabilities."""
    labels = probabilities.argmax(axis=1)
    pictures = {"matrix": _picture(3.4, panels.matrix, graph, labels, facts["k"])}
    if facts["structured"]:
        pictures["blocks"] = _picture(3.4, panels.blocks, facts)
        pictures["check"] = _picture(1.9, panels.check, facts)
        if facts["signal"] is not None:
            pictures["threshold"] = _picture(1.9, panels.threshold, facts)
    degrees = np.sum(graph.degrees(repeats=True), axis=0)
    certainty = np.where(degrees > 0, probabilities.max(axis=1), np.inf)
    doubtful = [
        {
            "name": graph.names[v],
            "degree": degrees[v],
            "choices": [(r, probabilities[v, r]) for r in np.argsort(-probabilities[v], kind="stable")[:2]],
        }
        for v in np.argsort(certainty, kind="stable")[:LISTED]
        if degrees[v]
    ]
    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    page: jinja2.Template = jinja2.Template(
        source, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    return page.render(pictures=pictures, doubtful=doubtful, **facts)


def _picture(height: float, draw: Callable[..., None], *arguments: Any) -> str:
    with paper():
        figure, content = Figure((3.6, height), layout="constrained"), io.BytesIO()
        draw(figure.subplots(), *arguments)
        figure.savefig(content, format="png", dpi=240)
    return base64.b64encode(content.getvalue()).decode()
