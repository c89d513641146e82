"""Users' text in a figure: as typed, in any script, and within the width that there is."""

import textwrap
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Any

from matplotlib import font_manager, ft2font, rcParams
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.cbook import is_math_text
from matplotlib.font_manager import FontProperties

_RULER: Any = RendererAgg(1, 1, 300)  # type: ignore[no-untyped-call]
_CJK = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "FULLWIDTH", "IDEOGRAPHIC")


def literal(text: str) -> str:
    r"""Text that Matplotlib neither sets as mathematics nor leaves out of a legend.

    >>> literal("_a $b$")
    '\u200b_a \\$b\\$'
    """
    return "\u200b" * text.startswith("_") + text.replace("$", r"\$")


def width(text: str, font: FontProperties) -> float:
    """In inches, of the longest line."""
    lines = text.splitlines() or [""]
    pixels = max(_RULER.get_text_width_height_descent(x, font, is_math_text(x))[0] for x in lines)
    return float(pixels / _RULER.dpi)


def wrapped(text: str, font: FontProperties, inches: float) -> str:
    """The text, broken into lines that fit. Mathematics is left whole."""
    parts, letters = text.splitlines(), len(text)
    while not is_math_text(text) and (used := width(text, font)) > inches and letters > 4:
        longest = max(map(len, text.splitlines()))
        letters = max(4, min(letters - 1, int(longest * inches / used) + 1))
        text = "\n".join(x for part in parts for x in textwrap.wrap(part, letters, break_on_hyphens=False))
    return text


def families_for(text: str) -> tuple[list[str], str]:
    """The current font families, then installed ones for the characters that they lack.

    Also returns what to tell the user, if some characters are in no installed font.
    """
    families = list(rcParams["font.family"])
    lacking = {letter for letter in text if letter.isprintable() and not letter.isascii()}
    for family in families:
        lacking -= _letters(font_manager.findfont(FontProperties(family=[family])))
    own = font_manager.findfont("DejaVu Sans")
    # The system is asked afresh, since Matplotlib's list lacks the fonts installed after its first run.
    for path in (own, *sorted(font_manager.findSystemFonts(), key=_plain_first)) if lacking else ():
        if lacking and lacking & _letters(path):
            lacking -= _letters(path)
            font_manager.fontManager.addfont(path)
            families.append(ft2font.FT2Font(path).family_name)
    if not lacking:
        return families, ""
    fonts = " and ".join(sorted(set(map(_font_with, lacking))))
    return families, f"No installed font has {''.join(sorted(lacking)[:12])}. Install {fonts}."


@cache
def _letters(path: str) -> frozenset[str]:
    with suppress(OSError, RuntimeError):  # not a font that FreeType reads
        if (font := ft2font.FT2Font(path)).scalable:
            return frozenset(map(chr, font.get_charmap()))
    return frozenset()


def _plain_first(path: str) -> tuple[bool, str]:
    return "Sans" not in path, path


def _font_with(letter: str) -> str:
    script = unicodedata.name(letter, "").partition(" ")[0].partition("-")[0]
    if script in _CJK:
        return "Noto Sans CJK"
    return f"Noto Sans {script.title()}" if unicodedata.category(letter)[0] in "LMN" else "Noto Emoji"
