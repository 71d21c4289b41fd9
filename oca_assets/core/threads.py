"""Tasks on all cores, for work outside DuckDB."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")


def on_threads(task: Callable[[T], None], items: Iterable[T], threads: int) -> None:
    """An item is taken only when it can soon be worked on. `pool.map` would hold them all."""
    started: set[Future[None]] = set()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            started.add(pool.submit(task, item))
            if len(started) > threads:
                done, started = wait(started, return_when=FIRST_COMPLETED)
                for future in done:
                    future.result()
        for future in started:
            future.result()
