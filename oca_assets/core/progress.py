"""Progress of a long read, as log lines: they suit a terminal, a CI log and Dagster's run log."""

import logging
import threading
import time
from datetime import timedelta

from oca_assets.core.errors import without_passwords


def _hide_passwords(record: logging.LogRecord) -> bool:
    record.msg, record.args = without_passwords(record.getMessage()), None
    return True


log = logging.getLogger("oca_assets")
log.addFilter(_hide_passwords)

SECONDS_BETWEEN_LINES = 5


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
        left = timedelta(seconds=round(self._bytes_left / rate))
        files = f"{self._files_done:,} of {self._files:,} files, " if self._files > 1 else ""
        log.info(f"{self._task}: {files}{rate / 1e6:,.1f} MB/s, {left} left")
