"""Exact recovery of planted structure in (censored) random graphs."""

from planted import theory
from planted.models import CPDS, CSBM, PDS, SBM

__all__ = ["CPDS", "CSBM", "PDS", "SBM", "theory"]
