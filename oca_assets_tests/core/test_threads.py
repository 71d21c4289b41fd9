"""Tasks on all cores."""

import pytest

from oca_assets.core.shards import tasks_at_once
from oca_assets.core.threads import on_threads


def test_items_are_taken_no_faster_than_they_are_done():
    done, waiting = [], []

    def items():
        for number in range(200):
            waiting.append(number - len(done))
            yield number

    on_threads(done.append, items(), threads=3)
    assert sorted(done) == list(range(200))
    assert max(waiting) <= 3


@pytest.mark.parametrize("failing", [0, 9])
def test_an_error_in_any_task_is_raised(failing):
    with pytest.raises(ZeroDivisionError):
        on_threads(lambda number: 1 / (number - failing), range(10), threads=2)


@pytest.mark.parametrize(("size", "tasks"), [(1e6, 16), (3.5e8, 3), (5e9, 1)])
def test_many_cores_do_not_multiply_the_memory(db, size, tasks):
    db.execute("SET threads = 16; SET memory_limit = '2.8GB'")  # of 4, which leaves 1.2
    assert tasks_at_once(db, size) == tasks
