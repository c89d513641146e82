"""Exact recovery of planted structure in (censored) random graphs.

The models and the theory load at once. What needs Numba, pandas or Matplotlib loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from planted import theory
from planted.errors import InputError, NotConverged
from planted.models.block import BlockModel
from planted.models.cpds import CPDS
from planted.models.csbm import CSBM
from planted.models.pds import PDS
from planted.models.sbm import SBM

_HOMES = {
    "Graph": "graphs.graph",
    "load": "results.loading",
    "mle_verdict": "api.recover",
    "proved_optimal": "api.recover",
    "recover": "api.recover",
    "simulate": "api.simulate",
}

if TYPE_CHECKING:
    from planted import figures
    from planted.api.recover import mle_verdict, proved_optimal, recover
    from planted.api.simulate import simulate
    from planted.graphs.graph import Graph
    from planted.results.loading import load
else:

    def __getattr__(name):
        if name == "figures":
            return import_module("planted.figures")
        if name not in _HOMES:
            raise AttributeError(f"module 'planted' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"planted.{_HOMES[name]}"), name)
        return globals()[name]


__all__ = [
    "CPDS",
    "CSBM",
    "PDS",
    "SBM",
    "BlockModel",
    "Graph",
    "InputError",
    "NotConverged",
    "figures",
    "load",
    "mle_verdict",
    "proved_optimal",
    "recover",
    "simulate",
    "theory",
]


def __dir__() -> list[str]:
    return __all__
