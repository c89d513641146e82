"""The exceptions that the package raises on purpose."""


class InputError(ValueError):
    """The user asked for something impossible. The message is complete without a traceback."""


class NotConverged(RuntimeError):
    """A solver stopped short of its tolerance, so the trial is undecided."""
