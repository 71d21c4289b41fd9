"""The connections of one database."""

import threading
import time

import pytest

from oca_assets.core.shards import budget
from oca_assets.sources.titles import normal_title


def test_any_threads_connection_can_define_a_function_and_all_keep_it(db):
    def normalised(title):
        own = db.for_thread()
        with own.connection:
            own.define(normal_title)
            return own.row("SELECT normal_title({{ title }})", title=title)[0]

    assert db.side_by_side(normalised, ["Ação", "B b", "C"]) == ["acao", "bb", "c"]
    db.define(normal_title)
    assert db.row("SELECT normal_title('É')") == ("e",)


def test_a_kept_query_runs_once_for_all_scopes_and_connections(db):
    def kept(query):
        own = db.for_thread()
        with own.connection, own.scope():
            return own.keep(own.sql(query)).fetchall()

    first, *others = db.side_by_side(kept, ["SELECT uuid()"] * 4)
    assert others == [first] * 3
    assert kept("SELECT uuid() AS another") != first


def test_a_connection_that_is_one_of_two_has_half_the_budget(db):
    assert budget(db.for_thread(one_of=2)) == budget(db) / 2


def test_the_last_task_gets_the_cores_of_those_that_are_done(db):
    db.execute("SET threads = 4")
    both_started = threading.Barrier(2, timeout=60)

    def threads_seen(is_last):
        own = db.for_thread()
        at_first, deadline = own.threads, time.monotonic() + 60
        both_started.wait()
        while is_last and own.threads == at_first and time.monotonic() < deadline:
            time.sleep(0.01)
        return (at_first, own.threads) if is_last else at_first

    assert db.side_by_side(threads_seen, [True, False], at_once=2) == [(3, 4), 3]


def test_of_several_errors_side_by_side_the_first_items_is_raised(db):
    db.execute("SET threads = 2")
    second_has_failed = threading.Event()

    def fail(item):
        if item == "first":
            second_has_failed.wait(60)
        second_has_failed.set()
        raise ValueError(item)

    with pytest.raises(ValueError, match="first"):
        db.side_by_side(fail, ["first", "second", "third"])
    assert db.threads == 2
