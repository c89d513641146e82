"""The user's own estimator: a function `(graph, model, rng, **options) -> labels`."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from hashlib import sha256
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from planted.arrays import Labels
from planted.errors import InputError, NotConverged
from planted.estimators.base import Estimator, Method
from planted.estimators.catalogue import ESTIMATORS
from planted.graphs.graph import Graph
from planted.models.base import Model
from planted.seeds import Stream
from planted.study.resolved import EstimatorSpec


def method_for(spec: EstimatorSpec, model: Model) -> Method:
    """The estimator of a spec for one model, whether it is ours or the user's."""
    if spec.use is None:
        if spec.function:
            return _Guarded(spec.function, spec, model)
        return ESTIMATORS[spec.name](model, **dict(spec.options))
    stamps = [path.stat() for path in (spec.use.path, *spec.use.depends)]
    file = _loaded(spec.use.path, tuple((stamp.st_mtime_ns, stamp.st_size) for stamp in stamps))
    function = getattr(file.module, spec.use.function, None)
    if not callable(function):
        raise InputError(f"{spec.name} is not a function")
    return _Guarded(file.at_home()(function), spec, model)


class _UserFile:
    """A module that sees the modules beside it, even if another study's folder has the same names."""

    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        self.beside: dict[str, ModuleType] = {}
        self.module = ModuleType(f"planted_user_{sha256(bytes(path)).hexdigest()[:12]}")
        self.module.__file__ = str(path)
        sys.modules[self.module.__name__] = self.module  # dataclasses and Numba look their module up
        try:
            with self.at_home():
                exec(compile(path.read_bytes(), path, "exec"), vars(self.module))
        except (Exception, SystemExit) as error:
            raise _blame(f"loading {path.name}", error) from error

    @contextmanager
    def at_home(self) -> Iterator[None]:
        sys.path.insert(0, str(self.folder))
        sys.modules.update(self.beside)
        known = len(sys.modules)
        try:
            yield
        finally:
            sys.path.remove(str(self.folder))
            for name in islice(reversed(sys.modules), max(len(sys.modules) - known, 0)):
                top = self.folder / name.partition(".")[0]
                spec = getattr(sys.modules[name], "__spec__", None)
                origin = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
                file = Path(origin or "")
                if top.name != "planted" and (file == top.with_suffix(".py") or file.is_relative_to(top)):
                    self.beside[name] = sys.modules[name]
            for name in self.beside:
                del sys.modules[name]


@cache
def _loaded(path: Path, stamps: object) -> _UserFile:
    """Run once for each state of the file and of those that it depends on."""
    return _UserFile(path)


class _Guarded(Estimator):
    def __init__(self, function: Callable[..., Any], spec: EstimatorSpec, model: Model) -> None:
        self.function, self.spec, self.model = function, spec, model

    def estimate(self, graph: Graph, stream: Stream) -> Labels:
        function, spec, model = self.function, self.spec, self.model
        # Copies, so that it can neither change what the others see nor read the work that they share.
        own = Graph(deepcopy(graph.present), deepcopy(graph.absent))
        try:
            result = function(own, model, stream.generator(), **dict(spec.options))
        except NotConverged:
            raise
        except (Exception, SystemExit) as error:
            raise _blame(spec.name, error) from error
        return checked_labels(result, model, f"the result of {spec.name}")


def _blame(who: str, error: BaseException) -> InputError:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if frame.filename != __file__ and "contextlib" not in frame.filename]
    trace = "".join(traceback.format_list(theirs[:1] + theirs[1:][-4:]))
    return InputError(f"{who} raised {type(error).__name__}: {error}\n{trace}".rstrip())


def checked_labels(labels: object, model: Model, what: str) -> Labels:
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
