"""Which code a stored trial came from, so that only a change that could alter it computes it again.

behaviours.json gives a name to the behaviour of each model with each estimator, and of each metric, and
holds the hashes of the sources that were seen to have it. While the sources match, that name is the
fingerprint, so it outlasts every upgrade that changes no number. Once they are edited, their hash is.
The sources are found by following imports, so none can be forgotten. Its "other names" are the hashes that
the sources of format version 1 had under Python 3.15.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from planted.digests import Source, digest, parse_source
from planted.estimators.catalogue import ESTIMATORS
from planted.metrics.catalogue import METRICS
from planted.models.catalogue import MODELS
from planted.places import PACKAGE

BEHAVIOURS = Path(__file__).with_name("behaviours.json")
NUMPY = ".".join(np.__version__.split(".")[:2])  # random streams may change with the minor version
STREAMS = {"2.5": "2.4"}  # a version of NumPy, and the earliest that was seen to give the same trials
HASHED_AS = {"NumPy": "2.4"}  # a name is the hash that its first sources had with this version
OWN = "own"  # in place of the name of a user's model, estimator or metric
METRIC = "metric"  # in place of the name of a model
PASSED = "a function passed from Python"  # nothing says whether it is the one that ran before


@dataclass(frozen=True)
class Fingerprint:
    """NumPy's version, and either the name of a behaviour or a hash for each module."""

    parts: Mapping[str, str]

    @cached_property
    def digest(self) -> str:
        return digest(self.parts)

    @cached_property
    def behaviour(self) -> str:
        named = "behaviour" in self.parts and PASSED not in self.parts
        name = self.parts["behaviour"] if named else digest({**self.parts, **HASHED_AS})
        return str(shipped()["other names"].get(name, name))

    @property
    def streams(self) -> str:
        return STREAMS.get(self.parts["NumPy"], self.parts["NumPy"])

    def matches(self, stored: Fingerprint) -> bool:
        return (self.behaviour, self.streams) == (stored.behaviour, stored.streams)

    def keeps_verdicts_of(self, stored: Fingerprint) -> bool:
        """Whether it differs only in deciding trials that were undecided, so that the other trials hold."""
        earlier = shipped()["decides more than"].get(self.behaviour, ())
        return stored.behaviour in earlier and self.streams == stored.streams

    def causes(self, stored: Fingerprint) -> tuple[str, ...]:
        """What has changed since."""
        if PASSED in (*self.parts, *stored.parts):
            return (PASSED,)
        if self.streams != stored.streams:
            return ("NumPy",)
        old = shipped()["sources"] if "behaviour" in stored.parts else stored.parts
        edited = [
            name for name, now in self.parts.items() if name.startswith("planted") and old.get(name) != now
        ]
        return tuple(edited) or ("planted's own code",)


def fingerprint(model: str, estimator: str) -> Fingerprint:
    """Of our code behind a model's trials with an estimator, or behind a `METRIC`, as it is on disk now."""
    return _fingerprint(model, estimator, text_digest())


def fingerprints() -> dict[str, Fingerprint]:
    """Of every model with every estimator."""
    text = text_digest()
    pairs = ((model, estimator) for model in (*MODELS, OWN) for estimator in (*ESTIMATORS, OWN))
    return {" ".join(pair): _fingerprint(*pair, text) for pair in pairs}


def text_digest() -> str:
    """All the code that a trial can reach, letter for letter: far quicker than parsing it."""
    later = ("api", "cli", "figures", "pipeline", "results", "scheduling", "store", "study")
    roots = [path for path in PACKAGE.iterdir() if path.name not in later and path.name != "__init__.py"]
    files = [file for root in roots for file in ([root] if root.suffix == ".py" else root.rglob("[!.]*.py"))]
    return sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:20]


@lru_cache(maxsize=1)
def shipped() -> Any:
    return json.loads(BEHAVIOURS.read_bytes())


@lru_cache(maxsize=4096)
def _fingerprint(model: str, estimator: str, text: str) -> Fingerprint:
    table = shipped()
    entry = table["behaviours"].get(f"{model} {estimator}")
    if not entry or text != table["text"]:
        found = sources(model, estimator)
        if not entry or found.items() - table["sources"].items():
            return Fingerprint(found | {"NumPy": NUMPY, "subject": f"{model} {estimator}"})
    return Fingerprint({"behaviour": entry["name"], "NumPy": NUMPY})


def sources(model: str, estimator: str) -> dict[str, str]:
    """The hash of each module that counts."""
    if model == METRIC:
        roots = [METRICS[estimator].__module__] if estimator != OWN else []
        return _closure(roots)
    return _closure(
        [
            "planted.trials.trial",
            MODELS[model].__module__ if model != OWN else "planted.models.users",
            ESTIMATORS[estimator].__module__ if estimator != OWN else "planted.estimators.users",
        ]
    )


def _closure(roots: Iterable[str]) -> dict[str, str]:
    """The package's modules that `roots` import, at any depth and from anywhere in their text."""
    found: dict[str, str] = {}
    waiting = list(roots)
    while waiting:
        if (name := waiting.pop()) not in found and (path := _path(name)):
            source = parse_source(path.read_bytes())
            found[name] = source.digest
            waiting += _imported(source)
    return dict(sorted(found.items()))


def _imported(source: Source) -> Iterator[str]:
    for names in source.imports:
        if names[-1].split(".")[0] == "planted":
            yield next((name for name in names if _path(name)), names[-1])


@lru_cache(maxsize=4096)
def _path(name: str) -> Path | None:
    base = PACKAGE.parent.joinpath(*name.split("."))
    return next((path for path in (base / "__init__.py", base.with_suffix(".py")) if path.is_file()), None)
