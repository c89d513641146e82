"""The block model and its named cases: parameters only."""

from planted.models.block import BlockModel
from planted.models.cases import CPDS, CSBM, MODELS, PDS, SBM

__all__ = ["CPDS", "CSBM", "MODELS", "PDS", "SBM", "BlockModel"]
