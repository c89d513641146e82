"""Building the estimator that the catalogue names, for one model."""

from importlib import import_module

from planted.estimators.base import Method
from planted.models import BlockModel
from planted.study.catalogue import CATALOGUE
from planted.study.resolved import EstimatorSpec


def build(spec: EstimatorSpec, model: BlockModel) -> Method:
    listing = CATALOGUE[spec.name]
    method: Method = getattr(import_module(listing.module), listing.function)(model, **dict(spec.options))
    return method
