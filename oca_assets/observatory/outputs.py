"""Research outputs of every type, with their versions merged. `output_steps/` has the queries."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from oca_assets.core.database import Database, Relation
from oca_assets.indicators.cohorts import Reference, cohorts, row_scores
from oca_assets.schema.columns import Periods
from oca_assets.schema.observatory import ACCESS_CLASSES
from oca_assets.sources.titles import normal_title

_COUNTING_SOURCES = ("crossref", "opencitations", "crossref_events")


def outputs(
    db: Database,
    live_works: Relation,
    links: Relation,
    merged: Relation,
    reference: Reference,
    dumps: Mapping[str, Relation],
    years: Sequence[int],
    periods: Periods,
) -> Relation:
    """`dumps` holds `crossref`, `unpaywall`, `opencitations` and `crossref_events`."""

    def query(name: str, **values: object) -> Relation:
        return db.query(
            f"observatory/output_steps/{name}.sql", years=years, periods=periods, **values
        )

    linked = db.store(query("linked_works", links=links))
    other_works = query("other_works", live_works=live_works, linked=linked)
    keys = db.store(
        db.sql(
            "SELECT work_number, publication_year, doi, access_facts(works) AS facts"
            " FROM {{ works }} AS works",
            works=other_works,
        )
    )
    candidates = db.store(query("candidates", live_works=live_works, linked=linked, keys=keys))
    db.define(normal_title)
    titles = db.store(
        candidates.filter("article_id IS NULL").select(
            "work_number, normal_title(title) AS title_key"
        )
    )
    versions = query("versions", candidates=candidates, titles=titles)
    members = query("members", keys=keys, versions=versions)

    access = query(
        "access", members=members, unpaywall=dumps["unpaywall"], classes=list(ACCESS_CLASSES)
    )
    # An empty dump is refused when it is read, so an empty table means that none was given.
    given = [name for name in _COUNTING_SOURCES if dumps[name].select("1").limit(1).fetchall()]
    other_citations = query(
        "other_citations",
        live_works=live_works,
        linked=linked,
        members=members,
        given=given,
        **dumps,
    )
    subfields = cohorts(db, merged, "subfield", periods, reference)
    scored = replace(subfields, rows=query("scored_rows", rows=subfields.rows, versions=versions))
    figures = query(
        "figures",
        access=db.store(access),
        other_citations=db.store(other_citations),
        scores=row_scores(db, scored, periods),
    )
    return query(
        "outputs",
        other_works=other_works,
        versions=versions,
        links=links,
        figures=db.store(figures),
        reference_set=reference.kind,
    )
