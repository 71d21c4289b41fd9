"""Results that other threads make before they are asked for."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_AHEAD_FOR_A_THREAD = 4


@contextmanager
def made_ahead(make: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[Iterator[R]]:
    """As `pool.map`, which would make and hold all the results at once."""
    waiting: deque[Future[R]] = deque()

    def results() -> Iterator[R]:
        for item in items:
            waiting.append(pool.submit(make, item))
            if len(waiting) > _AHEAD_FOR_A_THREAD * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    pool = ThreadPoolExecutor(threads)
    try:
        yield results()
    finally:
        pool.shutdown(cancel_futures=True)
