"""Matplotlib's settings for published figures, and a study's changes to them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from warnings import catch_warnings, filterwarnings, warn

import matplotlib
import matplotlib.style
from matplotlib.colors import is_color_like

from planted.errors import InputError
from planted.figures.drawing import looks, text
from planted.names import suggestion

Styles = Sequence[str | Mapping[str, Any]]

_SYMBOLS = "ρ₁−→∞"  # of our own labels, which a style's font may lack
_COMMENT = re.compile(r'^((?:[^#"]|"[^"]*")*)#.*')  # a # in quotes is a colour
_LAYOUT = {"figure.autolayout": False, "figure.constrained_layout.use": False, "savefig.bbox": None}


@contextmanager
def paper(styles: Styles = (), words: str = "") -> Iterator[str]:
    """The settings of published figures, whatever the user's matplotlibrc says, with fonts for the words.

    A named style gives its colours and fonts, but not its sizes, which are made for a screen. Yields what
    to tell the user if a font is missing.
    """
    named = [each for each in styles if isinstance(each, str)]
    given = [dict(each) for each in styles if not isinstance(each, str)]
    with matplotlib.style.context(["default", *named, looks.PAPER, *given, _LAYOUT]), catch_warnings():
        matplotlib.rcParams["font.family"], missing = text.families_for(words + _SYMBOLS)
        if missing:
            warn(missing, stacklevel=1)
            filterwarnings("ignore", "Glyph .* missing from")
        yield missing


def read_in(style: Any, folder: Path) -> Any:
    """A style file as its settings, in the file's own words. Any other style is returned as it is."""
    if not (isinstance(style, str) and style.endswith(".mplstyle")):
        return style
    try:
        lines = (folder / style).read_text(encoding="utf-8").splitlines()
        settings = matplotlib.rc_params_from_file(
            folder / style, fail_on_error=True, use_default_template=False
        )
    except (OSError, ValueError) as error:
        raise InputError(f"matplotlib: cannot use {style}: {getattr(error, 'strerror', error)}") from None
    pairs = (_COMMENT.sub(r"\1", line).partition(":") for line in lines)
    return {key.strip(): value.strip().strip('"') for key, _, value in pairs if key.strip() in settings}


def check(colours: Mapping[str, str], styles: Styles) -> None:
    for label, colour in colours.items():
        if not is_color_like(colour):
            raise InputError(
                f'colours.{label}: {colour} is not a colour; write a name, or "#0072b2" in quotes'
            )
    for style in styles:
        if isinstance(style, str):
            if style not in (known := ["default", *matplotlib.style.available]) and not style.endswith(
                ".mplstyle"
            ):
                raise InputError(f"matplotlib: there is no style {style}; {suggestion(style, known)}")
            continue
        for key, value in style.items():
            if key not in matplotlib.rcParams:
                raise InputError(f"matplotlib: there is no setting {key}; see Matplotlib's rcParams")
            try:
                (setting,) = matplotlib.RcParams({key: value}).values()
            except (ValueError, TypeError) as error:
                raise InputError(f"matplotlib: {error}") from None
            if key == "text.usetex" and setting:
                raise InputError(
                    "matplotlib: text.usetex is not supported; for TeX's look, set font.family: "
                    "serif and mathtext.fontset: cm"
                )
