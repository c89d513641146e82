"""Hashes of data and of Python source. A source's hash ignores comments, docstrings and layout, and is the
same on every supported Python.
"""

import ast
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256


def digest(data: object) -> str:
    """80 bits of the SHA-256 of plain data."""
    return sha256(json.dumps(data, sort_keys=True, default=str).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Source:
    digest: str
    #: For `import a`, ("a",). For `from a import b`, ("a.b", "a"): the first that is a module is meant.
    imports: frozenset[tuple[str, ...]]


@cache
def parse_source(content: bytes) -> Source:
    tree = ast.parse(content)
    return Source(digest(_canonical(tree)), frozenset(_imports(tree)))


def _imports(tree: ast.AST) -> Iterator[tuple[str, ...]]:
    """The package has no relative imports: a test sees to that."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name,) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from ((f"{node.module}.{alias.name}", node.module) for alias in node.names)


def _canonical(node: object) -> object:
    """A syntax tree as plain data, without the empty fields that newer Pythons add."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.AST):
        fields = {name: _canonical(value) for name, value in ast.iter_fields(node)}
        fields["is_lazy"] = fields.get("is_lazy") or None  # Python 3.15 gives every import this flag
        if isinstance(node, ast.JoinedStr):  # some versions pad a format with empty strings
            fields["values"] = [part for part in map(_canonical, node.values) if part != "''"]
        return [type(node).__name__, {name: x for name, x in fields.items() if x not in (None, [])}]
    if isinstance(node, list):
        return [_canonical(each) for each in node if not _is_docstring(each)]
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
