"""Reading YAML 1.2 without losing what was typed: `0.29` stays text until its key is known."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from planted.errors import InputError

NUMERAL = re.compile(r"[-+]?(\d[\d_]*/\d[\d_]*|(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?)")


class Numeral(str):
    """An unquoted number, as it was typed. It is a number where one is wanted and text where text is."""


def load_document(path: Path) -> Any:
    """The file's mappings and lists, with every scalar as text, a `Numeral`, a bool or None."""
    try:
        # Text copied from a web page has no-break spaces, which YAML would take for letters.
        return parse(path.read_bytes().replace("\N{NO-BREAK SPACE}".encode(), b" "))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def parse(text: str | bytes) -> Any:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    try:
        return yaml.load(text)
    except MarkedYAMLError as error:
        raise InputError(_syntax(error)) from None
    except YAMLError as error:
        raise InputError(f"is not UTF-8 text: {str(error).splitlines()[0]}") from None


def _syntax(error: MarkedYAMLError) -> str:
    problem = str(error.problem)
    if "'\\t'" in problem:
        problem = "indent with spaces, not tabs"
    elif problem.startswith(("mapping values", "found character", "expected <block end>")):
        problem += "; check the indentation, and quote text that holds a colon or starts with a symbol"
    elif error.context_mark and error.context_mark.line != error.problem_mark.line:
        problem += f", {error.context} that starts on line {error.context_mark.line + 1}"
    return f"line {error.problem_mark.line + 1}: {problem}"


class _Constructor(SafeConstructor):
    def construct_text(self, node: ScalarNode) -> str:
        return (
            Numeral(node.value) if node.style is None and NUMERAL.fullmatch(node.value) else str(node.value)
        )

    def construct_mapping(self, node: MappingNode, deep: bool = False) -> Any:
        lines: dict[str, int] = {}
        for key, _ in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, ScalarNode):
                raise InputError(f"line {line}: a key must be a plain name")
            if key.value in lines:
                raise InputError(
                    f"line {line}: {key.value} is given twice (first on line {lines[key.value]})"
                )
            lines[key.value] = line
        for (_, value), (key, _) in pairwise(node.value):
            if _glued(value, key):
                raise _comma(value, key)
        return super().construct_mapping(node, deep)

    def construct_sequence(self, node: SequenceNode, deep: bool = False) -> Any:
        # Seldom meant, [0,5, 1,5] is valid YAML for four numbers, and [1,000] for two.
        pairs = list(pairwise(node.value))
        spaced = any(after.start_mark.index - before.end_mark.index > 1 for before, after in pairs)
        for before, after in pairs:
            if _glued(before, after) and (spaced or re.match(r"0\d", after.value)):
                raise _comma(before, after)
        return super().construct_sequence(node, deep)


for _tag in ("str", "int", "float", "timestamp", "value"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_tag}", _Constructor.construct_text)


def _glued(before: Node, after: Node) -> bool:
    """Whether two runs of digits have only a comma between them."""
    return (
        after.start_mark.index - before.end_mark.index == 1
        and str(before.value).isdigit()
        and str(after.value).isdigit()
    )


def _comma(before: Node, after: Node) -> InputError:
    return InputError(
        f"line {before.start_mark.line + 1}: {before.value},{after.value} is ambiguous; "
        "write one number with no comma (0.25, 1000), or two with a space after the comma"
    )
