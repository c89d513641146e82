"""Reading YAML 1.2 without losing what was typed: `0.29` stays text until its key is known."""

import json
import math
import re
from collections.abc import Mapping
from io import StringIO
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from planted.errors import InputError
from planted.study import limits

NUMERAL = re.compile(r"[-+]?(\d[\d_]*/\d[\d_]*|(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?)")


class Numeral(str):
    """An unquoted number, as it was typed. It is a number where one is wanted and text where text is."""


def load_document(path: Path) -> tuple[Any, str]:
    """The file's mappings and lists, with every scalar as text, a `Numeral`, a bool or None; and its text."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    if len(content) > limits.MAX_FILE_BYTES:
        raise InputError(f"is larger than {limits.MAX_FILE_BYTES / 1e6:g} MB, the limit for a study")
    try:
        text = content.decode(json.detect_encoding(content))  # YAML has the same marks and encodings
    except UnicodeError as error:
        raise InputError(f"is not UTF-8 text: {error}") from None
    # Text copied from a web page has no-break spaces, which YAML would take for letters.
    return parse(text.replace("\N{NO-BREAK SPACE}", " ")), text


def parse(text: str) -> Any:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor, yaml.max_depth = _Constructor, limits.MAX_DEPTH
    try:
        return yaml.load(text)
    except MaxDepthExceededError:
        raise InputError(f"is nested more than {limits.MAX_DEPTH} deep") from None
    except MarkedYAMLError as error:
        raise InputError(_syntax(error)) from None
    except YAMLError as error:
        raise InputError(f"is not text: {str(error).splitlines()[0]}") from None


def plain(value: Any) -> Any:
    """What a Python caller gave, with NumPy's and Python's other sequences as lists."""
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, list | tuple | range):
        return list(map(plain, value))
    return str(value) if isinstance(value, Path) else value


def as_text(document: Any) -> str:
    """The study file that says the same as a Python caller's mapping."""

    def name(value: Any) -> str:
        module = str(getattr(value, "__module__", "")).rpartition(".")[2]
        return f"{module}.py:{getattr(value, '__name__', '')}" if callable(value) else str(value)

    yaml = YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(json.loads(json.dumps(document, default=name, skipkeys=True)), text := StringIO())
    return text.getvalue()


def _size(node: Node, sizes: dict[int, float]) -> float:
    """How many values there are with every alias written out. One that holds itself has no end."""
    if id(node) not in sizes and not isinstance(node, ScalarNode):
        sizes[id(node)] = math.inf
        children = chain.from_iterable(node.value) if isinstance(node, MappingNode) else node.value
        sizes[id(node)] = 1 + sum(_size(child, sizes) for child in children)
    return sizes.get(id(node), 1)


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
    def construct_document(self, node: Node) -> Any:
        if _size(node, {}) > limits.MAX_FILE_VALUES:
            raise InputError(f"its aliases stand for more than {limits.MAX_FILE_VALUES:,} values")
        return super().construct_document(node)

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
