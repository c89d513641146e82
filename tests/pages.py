"""The manual's pages, and the examples on them."""

import re
import textwrap
from typing import NamedTuple

from command import ROOT

PAGES = sorted(
    path.relative_to(ROOT).as_posix()
    for pattern in ("*.md", "config/**/*.md", "docs/**/*.md", "results/README.md")
    for path in ROOT.glob(pattern)
)
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    text: str

    @property
    def file(self):
        """The name that its first line gives it."""
        named = re.match(r"# ([\w./-]+\.(yaml|py))\n", self.text)
        return named and named[1]

    @property
    def commands(self):
        """Each shell command, with the output that is shown under it."""
        text = self.text.replace("\\\n", "")
        if self.language == "console":
            return [tuple(part.split("\n", 1)) for part in re.split(r"(?m)^\$ ", text)[1:]]
        lines = text.splitlines() if self.language in ("sh", "bash", "shell") else []
        return [(line, "") for line in lines if line.strip() and not line.startswith("#")]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page):
    return [Block(language, textwrap.dedent(text)) for _, language, text in FENCE.findall(read(page))]


def prose(page):
    return FENCE.sub("", read(page))


def shows(shown, output):
    """Whether the output is as shown, where `...` is any text. A number may be shown with fewer digits."""
    words = " ".join(shown.split())
    pattern = re.sub(r"\d\\\.\d+", lambda number: number[0] + r"\d*", re.escape(words)).replace(
        r"\.\.\.", ".*"
    )
    return not shown or re.fullmatch(
        pattern.replace(r".*\ ", ".*").replace(r"\ .*", ".*"), " ".join(output.split())
    )
