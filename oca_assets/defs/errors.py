"""Our errors and progress lines, as Dagster shows them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from oca_assets.core.errors import OcaError, machine_errors
from oca_assets.core.progress import log


@contextmanager
def as_failure() -> Iterator[None]:
    """Show a user's error as the step's failure message."""
    try:
        with machine_errors():
            yield
    except OcaError as error:
        raise dg.Failure(str(error), allow_retries=False) from None


class _RunLog(logging.Handler):
    def __init__(self, run_log: logging.Logger) -> None:
        super().__init__()
        self._run_log = run_log

    def emit(self, record: logging.LogRecord) -> None:
        self._run_log.log(record.levelno, record.getMessage())


@contextmanager
def reporting_to(run_log: logging.Logger) -> Iterator[None]:
    """As `as_failure`, and copy the package's progress lines to the run's log."""
    handler = _RunLog(run_log)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        with as_failure():
            yield
    finally:
        log.removeHandler(handler)
