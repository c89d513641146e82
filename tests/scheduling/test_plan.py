from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted.scheduling.shards import MAX_SHARDS, Machine, Task, divide

WORKSTATION, CLUSTER = Machine(8, 64e9, 120), Machine(None, 2e12, 900)

machines = st.builds(Machine, st.none() | st.integers(1, 64), st.just(64e9), st.floats(5, 1000))
shapes = st.tuples(
    st.integers(0, 50), st.integers(1, 200), st.floats(1e-5, 3), st.floats(5e8, 6e10), st.booleans()
)


@st.composite
def task_lists(draw):
    return [
        Task(cell % 3, cell, first, first + count, count, count * pace, memory, divisible)
        for cell, (first, count, pace, memory, divisible) in enumerate(draw(st.lists(shapes, max_size=25)))
    ]


def trials_of(tasks):
    return Counter(
        (task.study, task.place, trial) for task in tasks for trial in range(task.first, task.last)
    )


def one_cell(seconds, divisible, guessed=False):
    return [Task(0, 0, 0, 1000, 1000, seconds, 1e9, divisible, guessed)]


@given(task_lists(), machines)
def test_every_trial_is_in_one_shard_and_no_adaptive_cell_is_cut(tasks, machine):
    shards = divide(tasks, machine)
    pieces = [task for shard in shards for task in shard.tasks]
    assert trials_of(pieces) == trials_of(tasks)
    assert {task for task in pieces if not task.divisible} == {task for task in tasks if not task.divisible}
    assert sum(shard.seconds for shard in shards) == pytest.approx(sum(task.seconds for task in tasks))


@given(task_lists(), machines)
def test_every_shard_fits_the_workstation(tasks, machine):
    for shard in divide(tasks, machine) if machine.cores else ():
        assert 1 <= shard.threads <= machine.cores
        assert shard.memory <= machine.memory


def test_each_core_gets_the_same_number_of_equal_shards():
    tasks = [Task(0, cell, 0, 100, 100, 0.1 + cell % 7, 1e9, False) for cell in range(1000)]
    seconds = [shard.seconds for shard in divide(tasks, WORKSTATION)]
    assert len(seconds) % 8 == 0
    assert max(seconds) <= min(120, 1.01 * min(seconds))


@pytest.mark.parametrize("divisible", [True, False])
def test_one_dear_cell_uses_every_core(divisible):
    assert sum(shard.threads for shard in divide(one_cell(600, divisible), WORKSTATION)) == 8


@pytest.mark.parametrize("divisible", [True, False])
def test_little_work_is_one_job_unless_its_cost_is_a_guess(divisible):
    assert [shard.threads for shard in divide(one_cell(0.5, divisible), WORKSTATION)] == [1]
    assert sum(shard.threads for shard in divide(one_cell(0.5, divisible, True), WORKSTATION)) == 8


def test_one_dear_cell_of_fixed_trials_spreads_over_a_cluster():
    assert len(divide(one_cell(90_000, True), CLUSTER)) == 100


def test_shards_grow_when_there_would_be_too_many():
    tasks = [Task(0, cell, 0, 1, 1, 1e4, 1e9, True) for cell in range(2 * MAX_SHARDS)]
    assert len(divide(tasks, CLUSTER)) <= MAX_SHARDS + 1
