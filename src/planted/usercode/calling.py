"""Calling a function of the user's so that it gives the same numbers every time, and its faults are named."""

import os
import random
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import lru_cache
from io import FileIO
from pathlib import Path
from typing import Any

import numpy as np

from planted.errors import InputError, NotConverged
from planted.seeds import Stream
from planted.usercode.finding import UserFunction
from planted.usercode.inputs import Inputs
from planted.usercode.loading import UserModule

WATCH = "PLANTED_WATCH"
NO_STREAM = Stream(bytes(32))  # for code that runs outside any trial

#: Whatever prints as the trial that is under way.
current_trial: ContextVar[object] = ContextVar("trial", default="")

_modules: dict[tuple[Path, tuple[Path, ...]], UserModule] = {}


def prepared(use: UserFunction) -> Callable[..., Any]:
    """The function as `call(stream, *arguments, **keywords)`. Its file is run again if it has changed."""
    module, function = None, use.passed
    if use.path:
        module = _modules.get((use.path, use.depends))
        if module is None or module.outdated():
            module = UserModule(use.path, use.depends)
            with _guarded(f"loading {use.path.name}", module, NO_STREAM):
                module.load()
            _modules[use.path, use.depends] = module
        function = getattr(module.module, use.function, None)
    if not callable(function):
        raise InputError(f"{use.name} is not a function")

    def call(stream: Stream, /, *arguments: Any, **keywords: Any) -> Any:
        with _guarded(use.name, module, stream):
            return function(*arguments, **keywords)

    return call


def inputs_of(functions: Iterable[UserFunction]) -> Inputs:
    """What these functions have used so far in this process."""
    loaded = {use.name: _modules.get((use.path, use.depends)) for use in functions if use.path}
    return {name: (str(module.home), module.used) for name, module in loaded.items() if module}


@contextmanager
def watching(path: Path) -> Iterator[None]:
    """Meanwhile, this process and its children note each call beside `path`, in case it kills them."""
    os.environ[WATCH] = str(path.absolute())
    try:
        yield
    finally:
        del os.environ[WATCH]


def in_flight(path: Path) -> list[str]:
    """The calls that were under way when the processes that watched `path` ended."""
    notes = (each.read_text() for each in sorted(path.parent.iterdir()) if each.stem == path.name)
    return [note for note in notes if note]


@contextmanager
def _guarded(who: str, module: UserModule | None, stream: Stream) -> Iterator[None]:
    folder, python_state, numpy_state = Path.cwd(), random.getstate(), np.random.get_state()  # noqa: NPY002
    # Many libraries draw from the global generators.
    random.seed(stream.child("random").key)
    np.random.seed(stream.child("numpy").state().view(np.uint32))  # noqa: NPY002
    _note(who)
    try:
        with module.active() if module else nullcontext():
            yield
    except NotConverged:
        raise
    except (Exception, SystemExit) as error:
        raise _blame(who, error) from error
    finally:
        _note("")
        os.chdir(folder)
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002


def _note(who: str) -> None:
    if watched := os.environ.get(WATCH):
        text = f"{who}, in {current_trial.get()}" if who and current_trial.get() else who
        with suppress(FileNotFoundError):  # a worker may outlive the run that started it
            file = _notes(f"{watched}.{os.getpid()}")
            file.truncate(os.pwrite(file.fileno(), text.encode(), 0))


@lru_cache(maxsize=1)
def _notes(path: str) -> FileIO:
    return FileIO(path, "w")


def _blame(who: str, error: BaseException) -> InputError:
    frames = traceback.extract_tb(error.__traceback__)
    ours = (str(Path(__file__).parent), "contextlib", "importlib._bootstrap")
    theirs = [frame for frame in frames if not any(part in frame.filename for part in ours)]
    trace = "".join(traceback.format_list(theirs[:1] + theirs[1:][-4:]))
    return InputError(f"{who} raised {type(error).__name__}: {error}\n{trace}".rstrip())
