"""The three kinds of thing that a study can run on a graph. Only two of them are ever handed the truth.

Each is built once per cell, by a function `(model, **options)` that the catalogue names.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from planted.arrays import Labels
from planted.graphs.graph import Graph
from planted.seeds import Stream

Outcome = Literal["success", "failure", "undecided"]


@dataclass(frozen=True)
class Estimator:
    """Labels from the graph alone. None is a failure without a labelling; `NotConverged` is undecided."""

    estimate: Callable[[Graph, Stream], Labels | None]
    constants: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Oracle:
    """Labels with the help of the truth: a yardstick, not a method."""

    estimate: Callable[[Graph, Labels, Stream], Labels]
    constants: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Verdict:
    """Whether an estimator that is too costly to run would return the truth, by proof.

    `estimate` is the best that can be done for it where no truth is known.
    """

    decide: Callable[[Graph, Labels, Stream], Outcome]
    estimate: Callable[[Graph, Stream], Labels]
    constants: Mapping[str, float] = field(default_factory=dict)


Method = Estimator | Oracle | Verdict
