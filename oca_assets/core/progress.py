"""Progress of long work, as log lines: they suit a terminal, a CI log and Dagster's run log."""

import logging
import threading
import time
from datetime import timedelta
from typing import Self

from oca_assets.core.errors import without_passwords


def _hide_passwords(record: logging.LogRecord) -> bool:
    record.msg, record.args = without_passwords(record.getMessage()), None
    return True


log = logging.getLogger("oca_assets")
log.addFilter(_hide_passwords)

SECONDS_BETWEEN_LINES = 5
_SECONDS_OF_SILENCE = 30


class Progress:
    def __init__(self, task: str, bytes_left: int, files: int = 1, files_done: int = 0) -> None:
        self._task = task
        self._bytes_left, self._bytes_done = bytes_left, 0
        self._files, self._files_done = files, files_done
        self._started = self._last_line = time.monotonic()
        self._lock = threading.Lock()

    def advance(self, size: int, files: int = 0) -> None:
        with self._lock:
            self._bytes_done += size
            self._bytes_left -= size
            self._files_done += files
            if time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
                self.report()

    def report(self) -> None:
        self._last_line = time.monotonic()
        rate = max(self._bytes_done, 1) / max(self._last_line - self._started, 1e-6)
        left = _duration(self._bytes_left / rate)
        files = f"{self._files_done:,} of {self._files:,} files, " if self._files > 1 else ""
        log.info(f"{self._task}: {files}{rate / 1e6:,.1f} MB/s, {left} left")


class Steps:
    """Work in a known number of like parts. It says that it is alive while a query runs."""

    def __init__(self, task: str, count: int) -> None:
        self._task, self._count = task, count
        self._begun, self._part = 0, ""
        self._started = self._part_started = time.monotonic()
        self._ended = threading.Event()
        self._ticker = threading.Thread(target=self._tick, daemon=True)

    def __enter__(self) -> Self:
        if self._count:
            log.info(self._task)
        self._ticker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._ticker.join()

    def begin(self, part: object = None) -> None:
        self._begun, self._part_started = self._begun + 1, time.monotonic()
        self._part = f" {part} ({self._begun} of {self._count})," if part is not None else ""

    def _tick(self) -> None:
        while not self._ended.wait(_SECONDS_OF_SILENCE):
            now, done = time.monotonic(), self._begun - 1
            line = f"{self._task}:{self._part} {_duration(now - self._started)} so far"
            if done > 0:
                expected = (self._part_started - self._started) / done * self._count
                if (left := self._started + expected - now) > 0:
                    line += f", about {_duration(left)} left"
            log.info(line)


def _duration(seconds: float) -> timedelta:
    return timedelta(seconds=round(seconds))
