"""What to say of a name that is not known."""

from collections.abc import Iterable
from difflib import get_close_matches


def suggestion(name: object, known: Iterable[str]) -> str:
    """The nearest known name, or all of them if none is near.

    >>> suggestion("trails", ["title", "trials"]), suggestion("x", ["a", "b"])
    ('did you mean trials?', 'choose from a, b')
    """
    known = list(known)
    names = {each.lower(): each for each in reversed(known)}
    near = get_close_matches(str(name).lower(), names, n=1, cutoff=0.65)
    return f"did you mean {names[near[0]]}?" if near else f"choose from {', '.join(known)}"
