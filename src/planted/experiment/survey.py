"""What some studies still need, given the store: the start of every run, and all of `planted check`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from planted.errors import InputError
from planted.experiment.holdings import Holdings, Pinned
from planted.experiment.settings import machine
from planted.experiment.stopping import schedule, trials_needed
from planted.experiment.store import STORE
from planted.study import cost
from planted.study.plan import Machine, Shard, Task, divide
from planted.study.resolved import Study

MAX_SERIES = 10**6  # cells × estimators: the rows of one summary.csv
MAX_ROWS = 10**9  # cells × estimators × trials: the rows of one trials.parquet
RESERVED_NAMES = ("theory", "report.html", "readme.md")


@dataclass
class Balance:
    """One study's account. A trial counts once for each estimator, as in trials.parquet."""

    pinned: Pinned
    tasks: list[Task] = field(default_factory=list)
    stored: int = 0
    expected: int = 0  # still to run
    stale: Counter[tuple[str, str]] = field(default_factory=Counter)  # by label and cause

    @property
    def series(self) -> int:
        return len(self.pinned.study.cells) * len(self.pinned.study.estimators)

    @property
    def most_rows(self) -> int:
        budget = self.pinned.study.trials
        return self.series * (
            schedule(budget.max, budget.half_width)[0][-1] if budget.half_width else budget.max
        )

    @property
    def tables_memory(self) -> float:
        return cost.tables_bytes(self.series, self.most_rows)

    @property
    def tables_seconds(self) -> float:
        return cost.tables_seconds(self.series, self.stored + self.expected)


@dataclass(frozen=True)
class Survey:
    balances: list[Balance]
    shards: list[Shard]
    held: Holdings

    def memory(self, shard: Shard) -> float:
        """A job holds a trial in each process, and the rows of its cells."""
        shares = Counter(task.study for task in shard.tasks)
        rows = sum(
            self.balances[study].most_rows * min(1, count / len(self.balances[study].pinned.study.cells))
            for study, count in shares.items()
        )
        return shard.memory + cost.ROW_BYTES * rows

    def notes(self) -> list[str]:
        """Why some of the store is of no use."""
        lines = [
            f"{path} is damaged, so its trials are computed again. `planted prune` removes it."
            for path in self.held.damaged
        ]
        for balance in self.balances:
            lines += [
                f"{balance.pinned.study.name}: {count:,} stored trials of {label} cannot be reused: "
                f"{cause} changed."
                for (label, cause), count in balance.stale.items()
            ]
        return lines

    def outline(self) -> str:
        stored = sum(balance.stored for balance in self.balances)
        expected = sum(balance.expected for balance in self.balances)
        if not expected:
            return f"All {stored:,} trials are in the store."
        return (
            f"About {expected:,} trials to run ({stored:,} stored): "
            f"{counted(len(self.shards), 'job')}, about "
            f"{duration(sum(shard.seconds for shard in self.shards))} on one core."
        )


def check_limits(studies: Sequence[Study], where: Machine) -> None:
    for study in studies:
        try:
            _check_limits(study, where)
        except InputError as error:
            raise InputError(f"{study.name}: {error}") from None


def survey(studies: Sequence[Study], results: Path, where: Machine) -> Survey:
    pinned = [Pinned.now(study) for study in studies]
    held = Holdings.of(pinned).read(results / STORE)
    balances = [_balance(number, each, held) for number, each in enumerate(pinned)]
    return Survey(balances, divide((task for each in balances for task in each.tasks), where), held)


def check(studies: Sequence[Study], results: Path, cores: int | None = None, cluster: bool = False) -> str:
    """What a run would do, as text. It writes nothing."""
    check_limits(studies, where := machine(cores, cluster))
    found = survey(studies, results, where)
    lines = []
    for balance in found.balances:
        study = balance.pinned.study
        lines += [
            f"{study.name}: {counted(len(study.cells), 'cell')} × "
            f"{counted(len(study.estimators), 'estimator')}",
            f"  trials in the store  {balance.stored:,}",
            f"  trials to run        {'about ' * (study.trials.half_width is not None)}{balance.expected:,}",
        ]
    seconds = sum(shard.seconds for shard in found.shards) + sum(b.tables_seconds for b in found.balances)
    memory = max([found.memory(shard) for shard in found.shards] + [b.tables_memory for b in found.balances])
    return "\n".join(
        [
            *lines,
            f"jobs of trials         {len(found.shards):,}",
            f"core-hours             {seconds / 3600:.3g} (about {duration(seconds)} on one core)",
            f"peak memory of a job   {memory / 1e9:.2f} GB",
            *found.notes(),
        ]
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def duration(seconds: float) -> str:
    """>>> duration(4.2), duration(1000), duration(1e5)
    ('4 s', '17 min', '28 h')
    """
    size, unit = (1, "s") if seconds < 100 else (60, "min") if seconds < 6000 else (3600, "h")
    return f"{max(seconds / size, 1):,.0f} {unit}"


def _check_limits(study: Study, where: Machine) -> None:
    if study.name.lower() in RESERVED_NAMES or study.name.startswith("."):
        raise InputError("the results folder keeps this name for itself; rename the study's file")
    series = len(study.cells) * len(study.estimators)
    for count, what, limit in (
        (series, "cells × estimators", MAX_SERIES),
        (series * study.trials.max, "cells × estimators × trials", MAX_ROWS),
    ):
        if count > limit:
            raise InputError(f"{what} is {count:,}, and the limit for one study is {limit:,}")
    for cell in study.cells:
        cost.check_memory(cell, study.estimators, where.memory)


def _balance(number: int, pinned: Pinned, held: Holdings) -> Balance:
    balance = Balance(pinned)
    study, budget = pinned.study, pinned.study.trials
    fixed = budget.half_width is None
    causes: dict[tuple[str, str], str] = {}
    for index, cell in enumerate(study.cells):
        guess = cost.expected_trials(cell, budget)
        seconds, graphs, first, last = 0.0, 0, budget.max, 0
        for spec, key in zip(study.estimators, pinned.keys(cell), strict=True):
            series = held.series[key]
            needed = trials_needed(series, budget)
            lacking = np.flatnonzero(series.lacks(0, needed)) if len(series.rows) else range(needed)
            balance.stored += needed - len(lacking)
            if len(lacking) == 0:
                continue
            trials = len(lacking) + max(guess - needed, 0)
            balance.expected += trials
            seconds += cost.CELL_SECONDS + trials * cost.estimator_seconds(cell, spec)
            graphs, first, last = max(graphs, trials), min(first, lacking[0]), max(last, lacking[-1] + 1)
            for other, count in held.stale.get(key[:3], ()):
                pair = (key.fingerprint, other.digest)
                if pair not in causes:
                    causes[pair] = _listed(sorted(other.differences(pinned.code[key.estimator])))
                balance.stale[spec.label, causes[pair]] += count
        if graphs or held.series[pinned.prediction(cell)].constants is None:
            seconds += cost.CELL_SECONDS + graphs * cost.sampling_seconds(cell)
            span = (int(first), int(last) if fixed else budget.max) if graphs else (0, 0)
            memory = cost.trial_bytes(cell, study.estimators)
            balance.tasks.append(Task(number, index, *span, graphs, seconds, memory, divisible=fixed))
    return balance


def _listed(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
