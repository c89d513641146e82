"""The exceptions that the package raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """The user asked for something impossible. The message is complete without a traceback."""


class NotConverged(RuntimeError):
    """A solver stopped short of its tolerance, so the trial is undecided."""


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put the place, such as a file or a key, before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
