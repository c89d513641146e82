"""A schedule in words: what `planted check` prints, and what a run begins with."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from planted.results.publish import REPORT
from planted.scheduling.schedule import Schedule


def in_full(schedule: Schedule) -> list[str]:
    lines = []
    for needs in schedule.needs:
        study = needs.study
        sizes = (len(study.cells), "cell"), (len(study.searches), "search")
        roughly = bool(needs.expected and (study.searches or not study.trials.fixed))
        lines += [
            f"{study.name}: {' and '.join(_counted(*each) for each in sizes if each[0])} × "
            f"{_counted(len(study.estimators), 'estimator')}",
            f"  trials in the store  {needs.stored:,}",
            f"  trials to run        {'about ' * roughly}{needs.expected:,}",
        ]
        if needs.guessed:
            lines.append("  The time of your own code is a guess until some of its trials are stored.")
    memory = max((job.memory for job in schedule.manifest.jobs.values()), default=0)
    return [
        *lines,
        f"jobs of trials         {len(schedule.trial_jobs):,}",
        f"core-hours             {schedule.seconds / 3600:.3g} ({duration(schedule.seconds)} on one core)",
        f"peak memory of a job   {memory / 1e9:.2f} GB",
        *unusable(schedule),
    ]


def in_brief(schedule: Schedule) -> list[str]:
    stored = sum(needs.stored for needs in schedule.needs)
    if expected := sum(needs.expected for needs in schedule.needs):
        guessed = any(needs.guessed for needs in schedule.needs)
        time = "" if guessed else f", about {duration(schedule.seconds)} on one core"
        jobs = _counted(len(schedule.trial_jobs), "job")
        return [*unusable(schedule), f"About {expected:,} trials to run ({stored:,} stored): {jobs}{time}."]
    lines = [*unusable(schedule), f"All {stored:,} trials are in the store."]
    if not schedule.manifest.jobs:
        lines.append(f"Nothing has changed. The report is {schedule.manifest.results / REPORT}")
    return lines


def unusable(schedule: Schedule) -> list[str]:
    """Why some of the store is of no use."""
    by_cause: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for needs in schedule.needs:
        for (label, cause), count in needs.stale.items():
            by_cause[cause][label] += count
    lines = [
        f"{path} is damaged, so its trials are computed again. `planted prune` removes it."
        for path in schedule.damaged
    ]
    lines += [
        f"{counts.total():,} stored trials of {_listed([*counts])} cannot be reused: {_listed(what)} changed."
        for what, counts in by_cause.items()
    ]
    if unmeasured := sum(needs.unmeasured for needs in schedule.needs):
        lines.append(f"{unmeasured:,} stored trials run again for a new metric, since labels are not stored.")
    return lines


def duration(seconds: float) -> str:
    """In the unit that reads best.

    >>> duration(4.2), duration(1000), duration(1e5)
    ('4 s', '17 min', '28 h')
    """
    size, unit = (1, "s") if seconds < 100 else (60, "min") if seconds < 6000 else (3600, "h")
    return f"{max(seconds / size, 1):,.0f} {unit}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{('es' if noun.endswith('ch') else 's') * (count != 1)}"


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
