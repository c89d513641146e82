"""What a stored trial depends on, hashed, so that an edit recomputes the rows it can change and no others.

The modules are found by following imports from a few roots, so none can be forgotten. Comments, docstrings
and layout are left out, and the hash is the same on every supported Python.
"""

import ast
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path

import numpy as np

from planted.errors import InputError
from planted.estimators.catalogue import ESTIMATORS
from planted.models.catalogue import MODELS
from planted.study.resolved import EstimatorSpec

PACKAGE = Path(__file__).parents[1]
TRIALS = "planted.trials.trial"  # samples, estimates and scores
PREDICTION = "planted.theory.genie.prediction"
# These two hand out builders. Their own text counts, but not all that they could hand out.
MODEL_FILES = [model.__module__ for model in MODELS.values()]
USER = "planted.trials.user"
NUMPY = ".".join(np.__version__.split(".")[:2])  # random streams may change with the minor version


@dataclass(frozen=True)
class Fingerprint:
    """A hash for each module, file or library that counts, by its name."""

    parts: Mapping[str, str]

    @cached_property
    def digest(self) -> str:
        return digest(self.parts)

    def differences(self, other: "Fingerprint") -> set[str]:
        return {name for name in {*self.parts, *other.parts} if self.parts.get(name) != other.parts.get(name)}

    def outdated(self) -> bool:
        """Whether the package or NumPy has changed since. It says nothing of a user's files."""
        modules = [name for name in self.parts if name.split(".")[0] == "planted"]
        return any(self.parts[name] != now for name, now in _parts(modules).items())


def digest(data: object) -> str:
    """80 bits of the SHA-256 of plain data."""
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:20]


def fingerprint(spec: EstimatorSpec) -> Fingerprint:
    """The code behind an estimator's rows, as it is on disk now."""
    if spec.use is None:
        return Fingerprint(_parts(closure([TRIALS, ESTIMATORS[spec.name].__module__, *MODEL_FILES])))
    home = spec.use.path.parent
    files, own, ours = [spec.use.path, *spec.use.depends], {}, set[str]()
    for path in files:  # which grows by the modules beside it that it imports
        source = _user_source(path)
        own[f"the file {os.path.relpath(path, home)}"] = source.digest
        ours.update(_in_package(source))
        beside = {_path(home, name) for names in source.imports for name in names} - {None, *files}
        files += [each for each in beside if each and not each.is_relative_to(PACKAGE)]
    if ours:  # through `planted.recover` it can reach any estimator
        ours.update(method.__module__ for method in ESTIMATORS.values())
    return Fingerprint(_parts({USER, *closure([TRIALS, *ours])}) | own)


def fingerprints(specs: Iterable[EstimatorSpec]) -> dict[str, Fingerprint]:
    """By each spec's key. The values of a swept option share one fingerprint."""
    specs = list(specs)
    distinct = {(spec.name, spec.use): spec for spec in specs}
    found = {which: fingerprint(spec) for which, spec in distinct.items()}
    return {spec.key: found[spec.name, spec.use] for spec in specs}


def prediction_fingerprint() -> Fingerprint:
    """The code behind the `predicted` column."""
    return Fingerprint(_parts(closure([PREDICTION, *MODEL_FILES])))


def text_digest() -> str:
    """The package's modules letter for letter, and NumPy's version: far quicker than any fingerprint."""
    return digest(
        [NUMPY, *(sha256(path.read_bytes()).hexdigest() for path in sorted(PACKAGE.rglob("[!.]*.py")))]
    )


def closure(roots: Iterable[str]) -> set[str]:
    """The package's modules that `roots` import, at any depth and from anywhere in their text."""
    found: set[str] = set()
    waiting = list(roots)
    while waiting:
        name = waiting.pop()
        if name not in found and (source := _module(name)):
            found.add(name)
            waiting += _in_package(source)
    return found


def _parts(modules: Iterable[str]) -> dict[str, str]:
    sources = {name: _module(name) for name in sorted(modules)}
    return {name: source.digest if source else "" for name, source in sources.items()} | {"NumPy": NUMPY}


@dataclass(frozen=True)
class _Source:
    digest: str
    #: For `import a`, ("a",). For `from a import b`, ("a.b", "a"): the first that is a module is meant.
    imports: frozenset[tuple[str, ...]]


def _in_package(source: _Source) -> Iterator[str]:
    for names in source.imports:
        if names[-1].split(".")[0] == "planted":
            yield next((name for name in names if _path(PACKAGE.parent, name)), names[-1])


def _user_source(path: Path) -> _Source:
    try:
        content = path.read_bytes()
        return _parse(content) if path.suffix == ".py" else _Source(sha256(content).hexdigest(), frozenset())
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}") from None


def _module(name: str) -> _Source | None:
    path = _path(PACKAGE.parent, name)
    return _parse(path.read_bytes()) if path else None


def _path(root: Path, name: str) -> Path | None:
    base = root.joinpath(*name.split("."))
    return next((path for path in (base / "__init__.py", base.with_suffix(".py")) if path.is_file()), None)


@cache
def _parse(content: bytes) -> _Source:
    tree = ast.parse(content)
    return _Source(digest(_canonical(tree)), frozenset(_imports(tree)))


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
        if isinstance(node, ast.JoinedStr):  # some versions pad a format with empty strings
            fields["values"] = [part for part in map(_canonical, node.values) if part != "''"]
        return [type(node).__name__, {name: x for name, x in fields.items() if x not in (None, [])}]
    if isinstance(node, list):
        return [_canonical(each) for each in node if not _is_docstring(each)]
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
