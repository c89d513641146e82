"""A study, tied to the code that its trials must come from."""

import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from planted.errors import InputError
from planted.models.users import UsersFamily
from planted.store.fingerprint import METRIC, OWN, PASSED, Fingerprint, fingerprint, fingerprints, text_digest
from planted.study.resolved import EstimatorSpec, MetricSpec, Study, functions_of
from planted.usercode import inputs
from planted.usercode.finding import UserFunction

CHANGED = "the code has changed since this run was planned; run the same command again"
OURS = "planted's "  # among the inputs of a function that imports planted, and so can reach any estimator


@dataclass(frozen=True)
class Versioned:
    study: Study
    #: By the name of each estimator, and of each metric.
    estimators: Mapping[str, Fingerprint]
    metrics: Mapping[str, Fingerprint]
    text: str  # while the package has this text, the fingerprints need not be worked out again
    token: str  # stands for the functions that were passed from Python, in this run alone

    @classmethod
    def now(cls, study: Study, token: str = "") -> Self:
        text, token = text_digest(), token or uuid.uuid4().hex  # first, so that an edit meanwhile is noticed
        model = OWN if isinstance(study.family, UsersFamily) else study.model

        def of(first: str, spec: EstimatorSpec | MetricSpec, uses: Iterable[UserFunction]) -> Fingerprint:
            found = fingerprint(first, OWN if spec.use else spec.name)
            return found if all(use.path for use in uses) else Fingerprint({**found.parts, PASSED: token})

        estimators = {spec.name: spec for spec in study.estimators}
        return cls(
            study,
            {name: of(model, spec, functions_of(study.family, [spec])) for name, spec in estimators.items()},
            {spec.name: of(METRIC, spec, functions_of(None, [spec])) for spec in study.metrics},
            text,
            token,
        )

    @property
    def behaviours(self) -> dict[str, str]:
        """By the key of each estimator, and the name of each metric."""
        estimators = {spec.key: self.estimators[spec.name] for spec in self.study.estimators}
        return {name: each.behaviour for name, each in (estimators | dict(self.metrics)).items()}

    def check_unchanged(self) -> None:
        """Stop unless our code on disk is still the code that the study was tied to."""
        if self.text != text_digest() and self.now(self.study, self.token).behaviours != self.behaviours:
            raise InputError(CHANGED)


def recorded(used: Mapping[str, str]) -> dict[str, str]:
    """What a function has used, with our behaviours in place of the import of planted."""
    ours = fingerprints() if inputs.PLANTED in used else {}
    others = {name: state for name, state in used.items() if name != inputs.PLANTED}
    return others | {OURS + name: each.behaviour for name, each in ours.items()}


def changed(used: Mapping[str, str], home: Path) -> list[str]:
    """Those of a function's recorded inputs that are no longer as they were."""
    theirs = {name: state for name, state in used.items() if not name.startswith(OURS)}
    now = recorded({inputs.PLANTED: ""}) if len(theirs) < len(used) else {}
    ours = any(now.get(name) != used[name] for name in used.keys() - theirs.keys())
    return inputs.changed(theirs, home) + ["planted's own code"] * ours
