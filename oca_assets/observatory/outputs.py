"""Research outputs of every type, with their versions merged. `output_steps/` has the queries."""

from collections.abc import Mapping, Sequence

from oca_assets.core.database import Database, Relation
from oca_assets.indicators.cohorts import Reference, cohorts
from oca_assets.linking.outputs import lone_works, output_versions
from oca_assets.schema.columns import Periods
from oca_assets.schema.observatory import ACCESS_CLASSES

_COUNTING_SOURCES = ("crossref", "opencitations", "crossref_events", "orcid")


def versions_in_full(db: Database, live_works: Relation, links: Relation) -> Relation:
    """Set aside once, so that each year then reads the scan's wide columns only once."""
    return live_works.join(output_versions(db, live_works, links), "work_number")


def outputs(
    db: Database,
    live_works: Relation,
    lone: Relation,
    versions: Relation,
    links: Relation,
    merged: Relation,
    reference: Reference,
    dumps: Mapping[str, Relation],
    years: Sequence[int],
    periods: Periods,
) -> Relation:
    """`lone` has the `lone_works` of those years.

    `dumps` holds `crossref`, `unpaywall`, `opencitations`, `crossref_events` and `orcid`.
    """

    def query(name: str, **values: object) -> Relation:
        return db.query(f"observatory/output_steps/{name}.sql", periods=periods, **values)

    wanted = db.sql("FROM {{ rows }} WHERE output_year IN {{ years }}", rows=versions, years=years)
    from_dumps = _from_dumps(db, live_works, versions, dumps, years)
    gathered = query(
        "gathered",
        versions=query("judged", works=wanted, from_dumps=from_dumps),
        links=links,
        classes=list(ACCESS_CLASSES),
    )
    subfields = cohorts(db, merged, "subfield", periods, reference)
    numbered = db.store(subfields.figures.select("*, row_number() OVER ()::INTEGER AS cohort"))
    scored_rows = query("scored_rows", rows=subfields.rows, cohorts=numbered, versions=wanted)
    return query(
        "outputs",
        alone=query("alone", works=query("judged", works=lone, from_dumps=from_dumps)),
        gathered=db.store(gathered),
        scored_rows=db.store(scored_rows),
        cohorts=numbered,
        reference_set=reference.kind,
    )


def reference_set_of(outputs: Relation) -> str | None:
    first = outputs.select("reference_set").limit(1).fetchall()
    return first[0][0] if first else None


def _from_dumps(
    db: Database,
    live_works: Relation,
    versions: Relation,
    dumps: Mapping[str, Relation],
    years: Sequence[int],
) -> Relation:
    # An empty dump is refused when it is read, so an empty table means that none was given.
    given = [name for name, rows in dumps.items() if rows.select("1").limit(1).fetchall()]
    narrow = "work_number, doi, output_year, citations_total"
    works = lone_works(db, live_works, versions).select(narrow).union(versions.select(narrow))
    dois = db.sql(
        """
        SELECT work_number, doi FROM {{ works }}
        WHERE output_year IN {{ years }} AND doi IS NOT NULL AND {{ is_any_given }}
        """,
        works=works,
        years=years,
        is_any_given=bool(given),
    )
    dois = db.store(dois)
    by_doi = {name: rows for name, rows in dumps.items() if name != "orcid"}
    rows = db.query(
        "observatory/output_steps/from_dumps.sql",
        dois=dois,
        of_all_years=works,
        given=[name for name in given if name in _COUNTING_SOURCES],
        **{name: dump.join(dois, "doi", "semi") for name, dump in by_doi.items()},
    )
    return db.store(rows)
