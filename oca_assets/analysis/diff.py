"""`oca diff`: what moved between two homes, and why."""

from functools import reduce
from pathlib import Path

from oca_assets.analysis.text import find_span, short, table
from oca_assets.core.database import Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Level
from oca_assets.indicators.cohorts import cohort_rows, scored_years
from oca_assets.publishing.files import write_csv
from oca_assets.publishing.recognise import named_files
from oca_assets.publishing.reference import yardstick
from oca_assets.schema.articles import MERGED_DATA
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.observatory import TOPIC_LEADERS
from oca_assets.storage.origins import differences, name_facts
from oca_assets.storage.results import Results

_NO_CHANGE = 1e-9


def diff(
    old: Results, new: Results, level: Level, span_name: str, top: int, out: Path | None
) -> str:
    """Both read through one database."""
    for side in (old, new):
        side.require(METRICS, MERGED_DATA, if_current=[TOPIC_LEADERS])
    years = sorted(set(old.years(METRICS)) & set(new.years(METRICS)))
    if not years:
        raise OcaError("the two homes have no year of metrics in common")
    changes = _changes(old, new, level, span_name, years)
    if out:
        with named_files("oca diff", {out: ("old_mncs", "new_mncs")}).writing() as aside:
            write_csv(new.db, changes.order("publication_year, journal_id"), aside / out.name)

    minimum = new.origin["min_publications"]
    moved = changes.filter(f"abs(change) > {_NO_CHANGE}")
    shown = moved.filter(f"least(old_count, new_count) >= {minimum}").order(
        "abs(change) DESC, publication_year, journal_id"
    )
    columns = (
        "journal_id, left(journal_title, 40), publication_year::VARCHAR, old_mncs, new_mncs, "
        "change,"
        " from_works, from_citations, from_baseline, format('+{} -{}', works_gained, works_lost)"
    )
    count = new.db.count
    lines = [
        f"Release {old.origin['release_date']} to {new.origin['release_date']}. The homes differ "
        "in: "
        f"{name_facts(differences(old.origin, new.origin)) or 'nothing'}.",
        *(
            f"The {name} home's reference set is {against.kind}. {against.sentence}"
            for name, against in (("old", yardstick(old)), ("new", yardstick(new)))
        ),
        f"Of {count(changes):,} journal-years, {count(moved):,} moved, "
        f"{count(changes.filter('old_count = 0')):,} are new and "
        f"{count(changes.filter('new_count = 0')):,} are gone.",
        f"\nThe largest moves in MNCS ({level}, {span_name}), among those with {minimum} works in "
        "both",
        "change = works (gained or lost) + citations (of the works in both) + baseline (their "
        "cohorts)",
        table(
            (
                "journal",
                "title",
                "year",
                "old",
                "new",
                "change",
                "works",
                "citations",
                "baseline",
                "gained, lost",
            ),
            shown.select(columns).limit(top).fetchall(),
        ),
    ]
    if old.has(TOPIC_LEADERS) and new.has(TOPIC_LEADERS):
        lines += _leader_lines(old, new, top)
    return "\n".join(lines)


def _changes(
    old: Results, new: Results, level: Level, span_name: str, years: list[int]
) -> Relation:
    db = new.db
    span = find_span(old.periods, span_name)
    each_year = (
        db.store(
            db.query(
                "analysis/diff.sql",
                old_rows=cohort_rows(db, old.rows(MERGED_DATA, year=year), level),
                new_rows=cohort_rows(db, new.rows(MERGED_DATA, year=year), level),
                old_metrics=old.rows(METRICS, level, year),
                new_metrics=new.rows(METRICS, level, year),
                old_is_scored=year in scored_years(span, old.periods),
                new_is_scored=year in scored_years(find_span(new.periods, span_name), new.periods),
                span=span,
                year=year,
            )
        )
        for year in years
    )
    return reduce(Relation.union, each_year)


def _leader_lines(old: Results, new: Results, top: int) -> list[str]:
    moves = new.db.store(
        new.db.sql(
            """
            SELECT coalesce(new.topic, old.topic) AS topic, publication_year::VARCHAR AS year,
                entity_type,
                coalesce(new.entity_name, old.entity_name, entity_id) AS name,
                old.rank_by_top_weight AS was, new.rank_by_top_weight AS now,
                -- A difference of reciprocals, so that 9th to 2nd matters more than 24th to 17th.
                coalesce(1 / now, 0) - coalesce(1 / was, 0) AS rise,
                abs(coalesce(new.top_10pct_weight, 0) - coalesce(old.top_10pct_weight, 0)) AS weight
            FROM {{ old }} AS old FULL JOIN {{ new }} AS new
                USING (topic_id, publication_year, entity_type, entity_id)
            WHERE publication_year IN {{ years }}
            """,
            old=old.rows(TOPIC_LEADERS),
            new=new.rows(TOPIC_LEADERS),
            years=sorted(set(old.years(TOPIC_LEADERS)) & set(new.years(TOPIC_LEADERS))),
        )
    )
    lines = []
    for heading, sign in (("rose", ">"), ("fell", "<")):
        rows = moves.filter(f"rise {sign} 0").order(
            "abs(rise) DESC, weight DESC, topic, year, name"
        )
        lines += [
            f"\nTopic leaders who {heading}, in rank by top-10% weight",
            table(
                ("topic", "year", "kind", "name", "rank"),
                (
                    (*row[:4], f"{short(row[4]) or 'unranked'} to {short(row[5]) or 'unranked'}")
                    for row in rows.limit(top).fetchall()
                ),
            ),
        ]
    return lines
