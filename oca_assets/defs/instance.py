"""The Dagster instance that a command reports to.

A refresh has some thousand events, and storing them the usual way takes a third of a small run.
Both remedies replace methods of Dagster's own, which is why its minor version is pinned.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import dagster as dg
import sqlalchemy
from dagster._core.storage.event_log import SqliteEventLogStorage  # noqa: TID251

_SECONDS_TO_WAIT_FOR_THE_UI = 30


@contextmanager
def local_instance() -> Iterator[dg.DagsterInstance]:
    """With DAGSTER_HOME set, a command's runs show in the UI like any other."""
    is_kept = bool(os.environ.get("DAGSTER_HOME"))
    with ExitStack() as stack:
        instance = dg.DagsterInstance.get() if is_kept else dg.DagsterInstance.ephemeral()
        stack.enter_context(instance)
        if not is_kept:  # nobody will read the steps' events, and the caller gets them anyway
            instance.should_store_event = _is_of_a_run  # type: ignore[method-assign]
        elif isinstance(instance.event_log_storage, SqliteEventLogStorage):
            _stay_connected(instance.event_log_storage, stack)
        yield instance


def _is_of_a_run(event: dg.EventLogEntry) -> bool:
    return event.dagster_event is not None and event.dagster_event.is_job_event


def _stay_connected(storage: SqliteEventLogStorage, stack: ExitStack) -> None:
    """Dagster opens, synchronises and closes each of its databases again for every event."""
    connect_once, lock = storage._connect, threading.Lock()

    @cache
    def connection_to(shard: str) -> sqlalchemy.Connection:
        with connect_once(shard):  # which creates its tables
            pass
        engine = sqlalchemy.create_engine(
            storage.conn_string_for_shard(shard),
            poolclass=sqlalchemy.NullPool,
            connect_args={"timeout": _SECONDS_TO_WAIT_FOR_THE_UI, "check_same_thread": False},
        )
        connection = stack.enter_context(engine.connect())
        with connection.begin():
            # With its write-ahead log, a power cut then costs at most the last events.
            connection.exec_driver_sql("PRAGMA synchronous = NORMAL")
        return connection

    @contextmanager
    def connect(shard: str) -> Iterator[Any]:
        with lock, (connection := connection_to(shard)).begin():
            yield connection

    storage._connect = connect  # type: ignore[method-assign]
    storage.has_table = cache(storage.has_table)  # type: ignore[method-assign]
