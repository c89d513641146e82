"""Dividing the work that is left into jobs. No choice made here affects a number."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

MAX_SHARDS = 10_000  # beyond this, shards grow instead
CLUSTER_THREADS = 8  # the most that one job asks a scheduler for
SHORTEST_SECONDS = 0.5  # of work that is worth a process of its own
SMALL_BYTES = 2e9  # cells up to this size share jobs freely


@dataclass(frozen=True)
class Machine:
    """Where a run takes place. A cluster has no number of cores; `memory` is in bytes."""

    cores: int | None
    memory: float
    shard_seconds: float


@dataclass(frozen=True)
class Task:
    """What the store lacks of one search, or of one cell's trials from `first` up to `last`."""

    study: int
    place: int  # among the study's cells, and then its searches
    first: int
    last: int
    graphs: int  # how many are expected
    seconds: float
    memory: float
    divisible: bool  # a search or an adaptive cell is not: each batch depends on the ones before
    guessed: bool = False  # it runs a user's function that has never been timed


@dataclass(frozen=True)
class Shard:
    """One job. Its `seconds` are summed over its threads."""

    tasks: tuple[Task, ...]
    threads: int

    @property
    def seconds(self) -> float:
        return sum(task.seconds for task in self.tasks)

    @property
    def memory(self) -> float:
        processes = self.threads + (self.threads > 1)
        return max(task.memory for task in self.tasks) * processes


def divide(tasks: Iterable[Task], machine: Machine) -> list[Shard]:
    """Shards of equal cost: on a workstation, a whole number of them for each core.

    Each gets a like mix of cheap and dear cells, so that errors of the cost model fall on all alike.
    """
    tasks = list(tasks)
    total = sum(task.seconds for task in tasks)
    length = max(machine.shard_seconds, total / MAX_SHARDS)
    shortest = 1e-9 if any(task.guessed for task in tasks) else min(length, SHORTEST_SECONDS)
    groups: dict[tuple[int, int], list[Task]] = defaultdict(list)
    for task in tasks:
        size_class = math.ceil(math.log(max(task.memory / SMALL_BYTES, 1), 4))
        groups[_threads(task, machine, length, shortest, total), size_class].append(task)
    shards = []
    for (threads, _), group in sorted(groups.items(), reverse=True):
        count = _count(sum(task.seconds for task in group), threads, machine, length, shortest)
        shards += [Shard(dealt, threads) for dealt in _deal(group, count)]
    return shards


def _place(task: Task) -> tuple[int, int, int]:
    return task.study, task.place, task.first


def _threads(task: Task, machine: Machine, length: float, shortest: float, total: float) -> int:
    """More than one only for a cell that cannot be cut and would outlast the rest."""
    if task.divisible:
        return 1
    if machine.cores is None:
        return min(CLUSTER_THREADS, 1 << math.ceil(math.log2(max(task.seconds / length, 1))))
    if task.seconds < max(total / machine.cores / 4, 8 * shortest):
        return 1
    return max(1, min(machine.cores, int(machine.memory // task.memory) - 1))


def _count(seconds: float, threads: int, machine: Machine, length: float, shortest: float) -> int:
    side_by_side = max(1, (machine.cores or 1) // threads)
    rounds = math.ceil(seconds / (length * threads * side_by_side))
    return max(1, min(rounds * side_by_side, math.ceil(seconds / shortest)))


def _deal(tasks: list[Task], count: int) -> list[tuple[Task, ...]]:
    """Longest first, each to the lightest shard."""
    share = sum(task.seconds for task in tasks) / count
    pieces = [piece for task in tasks for piece in _cut(task, share / 8)] if count > 1 else tasks
    hands: list[list[Task]] = [[] for _ in range(min(count, len(pieces)))]
    loads = [(0.0, number) for number in range(len(hands))]
    for piece in sorted(pieces, key=lambda piece: -piece.seconds):
        load, number = loads[0]
        hands[number].append(piece)
        heapq.heapreplace(loads, (load + piece.seconds, number))
    return [tuple(sorted(hand, key=_place)) for hand in hands if hand]


def _cut(task: Task, longest: float) -> Iterator[Task]:
    trials = task.last - task.first
    count = max(1, min(trials, math.ceil(task.seconds / longest))) if task.divisible else 1
    for first, last in pairwise(task.first + trials * i // count for i in range(count + 1)):
        yield replace(task, first=first, last=last, graphs=task.graphs // count, seconds=task.seconds / count)
