"""A fetch during which OpenAlex moves a topic to another field."""

from pathlib import Path

import pyarrow.parquet as pq
import pytest

from oca_assets.core.errors import OcaError
from oca_assets.sources.baselines import read_baselines
from oca_assets_tests.sources.fetch.world import fetch, saved, stopped
from oca_assets_tests.support.inputs import URL, topic, work
from oca_assets_tests.support.method import Method
from oca_assets_tests.support.web import Reply


def works_of_two_fields():
    """Our journal's topic is in field 1 with topic 2, and topic 3 is in field 2."""
    return [
        *(work(n, 2020 + n % 2, cited=1) for n in (1, 2)),
        *(work(n, 2020 + n % 2, 2, 2, primary_topic=topic(2)) for n in (3, 4)),
        *(work(n, 2020 + n % 2, 2, 3, primary_topic=topic(3, field=2)) for n in (5, 6)),
    ]


def move(works, number, field):
    for each in works:
        if each["primary_topic"]["id"] == f"{URL}T{number}":
            each["primary_topic"] = topic(number, field=field)


def citations_by_year():
    rows = pq.read_table("out/baselines.parquet").to_pylist()
    return [[r["citations"] for r in rows if r["publication_year"] == y] for y in (2020, 2021)]


@pytest.mark.parametrize(
    ("number", "field", "cohort"), [(1, 2, [1, 3]), (3, 1, [1, 2, 3])], ids=["ours", "another"]
)
def test_a_fetch_that_resumes_after_a_move_begins_anew(serve, number, field, cohort):
    openalex, _ = serve(works := works_of_two_fields())
    stopped(openalex, at="=publication_year%3A2021")  # with one of its two cohorts counted
    move(works, number, field)
    assert "has moved topics" in fetch().err
    assert citations_by_year() == [cohort, cohort]


@pytest.mark.parametrize(
    ("number", "field", "topics_lag"),
    [(3, 1, False), (1, 2, True)],
    ids=["another topic", "ours, before the list of topics shows it"],
)
def test_a_move_during_a_fetch_stops_it(serve, number, field, topics_lag):
    openalex, _ = serve(works := works_of_two_fields())
    topics = {}

    def move_among_the_cohorts(request):
        if "=publication_year%3A2021" in request.target:
            move(works, number, field)
        if topics_lag and request.path == "/topics":
            return Reply(topics.setdefault(request.target, openalex.answer(request).body))
        return None

    openalex.fault = move_among_the_cohorts
    assert "has moved topics" in fetch(status=1).err
    fetch()
    cohort = [1, 3] if number == 1 else [1, 2, 3]
    assert citations_by_year() == [cohort, cohort]
    assert [each["primary_topic"] for each in saved("works")] == [works[0]["primary_topic"]] * 2


def test_a_work_that_gets_another_topic_is_no_move(serve):
    openalex, _ = serve(works := [*works_of_two_fields(), work(7, journal=2)])
    stopped(openalex)
    works[0]["primary_topic"] = topic(3, field=2)
    assert "Resuming" in fetch().err


def test_fetched_baselines_are_refused_for_works_from_after_a_move(serve, db):
    serve(works := works_of_two_fields())
    fetch()
    baselines = read_baselines(Path("out/baselines.parquet"))
    baselines.refuse_moved_topics(db, Method(db, works).works)
    move(works, 1, 2)
    with pytest.raises(OcaError, match="under another subfield or field"):
        baselines.refuse_moved_topics(db, Method(db, works).works)
