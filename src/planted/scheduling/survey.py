"""What some studies still need, given the store: the start of every run, and all of `planted check`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from planted.errors import InputError
from planted.scheduling import cost
from planted.scheduling.settings import machine
from planted.scheduling.shards import Machine, Shard, Task, divide
from planted.store.index import Holdings, Pinned
from planted.store.segments import STORE
from planted.study.resolved import Study
from planted.trials.series import MISSING
from planted.trials.stopping import schedule, trials_needed

MAX_SERIES = 10**6  # cells × estimators: the rows of one summary.csv
MAX_ROWS = 10**9  # cells × estimators × trials: the rows of one trials.parquet
RESERVED_NAMES = ("theory", "report.html", "readme.md")


@dataclass
class Balance:
    """One study's account. A trial counts once for each estimator, as in trials.parquet."""

    pinned: Pinned
    tasks: list[Task] = field(default_factory=list)
    guessed: bool = False  # whether the time of a user's function is unknown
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

    @property
    def seconds(self) -> float:
        """The CPU time of the whole run, with its tables and figures."""
        trials = sum(shard.seconds + shard.threads * cost.JOB_SECONDS for shard in self.shards)
        return 2 * cost.JOB_SECONDS + trials + sum(balance.tables_seconds for balance in self.balances)

    @property
    def peak_memory(self) -> float:
        return max([*map(self.memory, self.shards), *(balance.tables_memory for balance in self.balances)])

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
        by_cause: dict[str, Counter[str]] = defaultdict(Counter)
        for balance in self.balances:
            for (label, cause), count in balance.stale.items():
                by_cause[cause][label] += count
        return lines + [
            f"{counts.total():,} stored trials of {_listed([*counts])} cannot be reused: {cause} changed."
            for cause, counts in by_cause.items()
        ]

    def outline(self) -> str:
        stored = sum(balance.stored for balance in self.balances)
        expected = sum(balance.expected for balance in self.balances)
        if not expected:
            return f"All {stored:,} trials are in the store."
        jobs = counted(len(self.shards), "job")
        guessed = any(balance.guessed for balance in self.balances)
        time = "" if guessed else f", about {duration(self.seconds)} on one core"
        return f"About {expected:,} trials to run ({stored:,} stored): {jobs}{time}."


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
        if balance.guessed:
            lines.append("  Your own estimator's time is a guess until some of its trials are stored.")
    return "\n".join(
        [
            *lines,
            f"jobs of trials         {len(found.shards):,}",
            f"core-hours             {found.seconds / 3600:.3g} ({duration(found.seconds)} on one core)",
            f"peak memory of a job   {found.peak_memory / 1e9:.2f} GB",
            *found.notes(),
        ]
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def duration(seconds: float) -> str:
    """In the unit that reads best.

    >>> duration(4.2), duration(1000), duration(1e5)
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
    study, budget = pinned.study, pinned.study.trials
    fixed, names = budget.half_width is None, [spec.name for spec in study.estimators]
    factors = _measured_factors(pinned, held)
    balance = Balance(pinned, guessed=None in factors)
    causes: dict[tuple[str, str], str] = {}
    for index, cell in enumerate(study.cells):
        guess = cost.expected_trials(cell, budget)
        sampling, *paces = cost.trial_seconds(cell, [cost.SAMPLING, *names])
        seconds, graphs, first, last = 0.0, 0, budget.max, 0
        for spec, key, pace, factor in zip(study.estimators, pinned.keys(cell), paces, factors, strict=True):
            series = held.series[key]
            needed = trials_needed(series, budget)
            lacking = np.flatnonzero(series.lacks(0, needed)) if len(series.rows) else range(needed)
            balance.stored += needed - len(lacking)
            if len(lacking) == 0:
                continue
            trials = len(lacking) + max(guess - needed, 0)
            balance.expected += trials
            seconds += cost.cell_seconds(cell, spec.name) + trials * pace * (factor or 1)
            graphs, first, last = max(graphs, trials), min(first, lacking[0]), max(last, lacking[-1] + 1)
            for other, count in held.stale.get(key[:3], ()):
                pair = (key.fingerprint, other.digest)
                if pair not in causes:
                    causes[pair] = _listed(sorted(other.differences(pinned.code[key.estimator])))
                balance.stale[spec.label, causes[pair]] += count
        predict = held.series[pinned.prediction(cell)].constants is None
        if graphs or predict:
            seconds += predict * cost.cell_seconds(cell, cost.PREDICTION) + graphs * sampling
            span = (int(first), int(last) if fixed else budget.max) if graphs else (0, 0)
            memory = cost.trial_bytes(cell, study.estimators)
            balance.tasks.append(Task(number, index, *span, graphs, seconds, memory, fixed, balance.guessed))
    return balance


def _measured_factors(pinned: Pinned, held: Holdings) -> list[float | None]:
    """Each estimator's stored time over its modelled time: 1 for ours, and None if nothing is stored."""
    specs = pinned.study.estimators
    measured, modelled = np.zeros((2, len(specs)))
    for cell in pinned.study.cells if any(spec.use for spec in specs) else ():
        paces = cost.trial_seconds(cell, (spec.name for spec in specs))
        for column, key in enumerate(pinned.keys(cell)):
            rows = held.series[key].rows
            seconds = rows["seconds"][rows["outcome"] != MISSING]
            measured[column] += seconds.sum()
            modelled[column] += len(seconds) * paces[column]
    return [
        float(x / y) if spec.use and y else None if spec.use else 1.0
        for spec, x, y in zip(specs, measured, modelled, strict=True)
    ]


def _listed(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
