"""The user's own estimator: a function `(graph, model, rng, **options) -> labels`."""

import sys
import traceback
from collections.abc import Callable
from copy import deepcopy
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from planted.arrays import Labels
from planted.errors import InputError, NotConverged
from planted.estimators.base import Estimator, Method
from planted.estimators.build import build
from planted.graphs.graph import Graph
from planted.models import BlockModel
from planted.study.resolved import EstimatorSpec
from planted.study.seeds import Stream


def method_for(spec: EstimatorSpec, model: BlockModel) -> Method:
    """The estimator of a spec for one model, whether it is ours or the user's."""
    if spec.use:
        function = getattr(_module(spec.use.path, spec.use.path.read_bytes()), spec.use.function, None)
        if not callable(function):
            raise InputError(f"{spec.name} is not a function")
        return _guarded(function, spec, model)
    return _guarded(spec.function, spec, model) if spec.function else build(spec, model)


@cache
def _module(path: Path, source: bytes) -> ModuleType:
    """The file, run once for each content. It can import the modules beside it."""
    module = ModuleType(f"planted_user_{_module.cache_info().misses}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and Numba look their module up
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise _blame(f"loading {path.name}", error) from error
    return module


def _guarded(function: Callable[..., Any], spec: EstimatorSpec, model: BlockModel) -> Estimator:
    def estimate(graph: Graph, stream: Stream) -> Labels:
        # Copies, so that it can neither change what the others see nor read the work that they share.
        own = Graph(deepcopy(graph.present), deepcopy(graph.absent))
        try:
            result = function(own, deepcopy(model), stream.generator(), **dict(spec.options))
        except NotConverged:
            raise
        except (Exception, SystemExit) as error:
            raise _blame(spec.name, error) from error
        return checked_labels(result, model, f"the result of {spec.name}")

    return Estimator(estimate)


def _blame(who: str, error: BaseException) -> InputError:
    frames = traceback.format_tb(error.__traceback__)[1:]
    return InputError(f"{who} raised {type(error).__name__}: {error}\n{''.join(frames[-5:])}".rstrip())


def checked_labels(labels: object, model: BlockModel, what: str) -> Labels:
    """A new array of the labels, or an `InputError` that says what is wrong with them."""
    meaning = "0 for the planted set, 1 for the rest" if model.planted else f"0 to {model.k - 1}"
    wanted = f"{what} must be one label for each of the {model.n} vertices ({meaning})"
    try:
        array = np.asarray(labels)
    except ValueError:
        raise InputError(f"{wanted}, but is a ragged {type(labels).__name__}") from None
    if array.shape != (model.n,):
        found = f"has shape {array.shape}" if array.ndim else f"is of type {type(labels).__name__}"
        raise InputError(f"{wanted}, but {found}")
    # A mask of the planted set would be read as its complement, and score 0 without a word.
    if array.dtype.kind not in ("iuf" if model.planted else "iufb"):
        raise InputError(f"{wanted}, but holds values of type {array.dtype}")
    valid = (array >= 0) & (array < model.k) & (array == np.floor(array))
    if not valid.all():
        vertex = int(valid.argmin())
        raise InputError(f"{wanted}, but vertex {vertex} has {array[vertex]}")
    return array.astype(np.int8)
