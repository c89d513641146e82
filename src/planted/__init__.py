"""Recovery of planted structure in (censored) random graphs. Each name loads what it needs on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from planted import places  # noqa: F401  (which notes the state of the code as it is imported)
from planted.errors import InputError, NotConverged

_HOMES = {
    "BlockModel": "models.block",
    "CPDS": "models.cpds",
    "CSBM": "models.csbm",
    "Graph": "graphs.graph",
    "PDS": "models.pds",
    "SBM": "models.sbm",
    "Submatrix": "models.submatrix",
    "WeightedGraph": "graphs.weighted",
    "fit": "api.fit",
    "load": "results.loading",
    "mle_verdict": "api.recover",
    "proved_optimal": "api.recover",
    "read_graph": "graphs.reading",
    "recover": "api.recover",
    "run": "api.run",
    "simulate": "api.simulate",
    "summarise": "api.summarise",
}
__all__ = ["InputError", "NotConverged", "figures", "theory", *_HOMES]

if TYPE_CHECKING:
    from planted import figures as figures
    from planted import theory as theory
    from planted.api.fit import fit as fit
    from planted.api.recover import mle_verdict as mle_verdict
    from planted.api.recover import proved_optimal as proved_optimal
    from planted.api.recover import recover as recover
    from planted.api.run import run as run
    from planted.api.simulate import simulate as simulate
    from planted.api.summarise import summarise as summarise
    from planted.graphs.graph import Graph as Graph
    from planted.graphs.reading import read_graph as read_graph
    from planted.graphs.weighted import WeightedGraph as WeightedGraph
    from planted.models.block import BlockModel as BlockModel
    from planted.models.cpds import CPDS as CPDS
    from planted.models.csbm import CSBM as CSBM
    from planted.models.pds import PDS as PDS
    from planted.models.sbm import SBM as SBM
    from planted.models.submatrix import Submatrix as Submatrix
    from planted.results.loading import load as load
else:

    def __getattr__(name):
        if name in ("figures", "theory"):
            return import_module(f"planted.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'planted' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"planted.{_HOMES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__
