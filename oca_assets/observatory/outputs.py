"""Research outputs of every type, with their versions merged. `output_steps/` has the queries."""

from collections.abc import Mapping, Sequence

from oca_assets.core.database import Database, Relation
from oca_assets.core.matrices import indexed
from oca_assets.indicators.cohorts import Cohorts, Reference, cohorts
from oca_assets.indicators.metrics import journals_of_rows
from oca_assets.linking.journals import listed_journals
from oca_assets.linking.outputs import output_versions, output_works
from oca_assets.schema.columns import Periods
from oca_assets.schema.observatory import ACCESS_CLASSES
from oca_assets.schema.work_details import VERSION_DETAILS

_COUNTING_SOURCES = ("crossref", "opencitations", "crossref_events", "orcid")


def described_versions(db: Database, live_works: Relation, links: Relation) -> Relation:
    """With all that an output takes from its versions, but the lists of authors."""
    details = ", ".join(f"{name}: details.{name}" for name in VERSION_DETAILS)
    works = live_works.select(f"* REPLACE ({{{details}}} AS details)")
    return works.join(output_versions(db, live_works, links), "work_number")


def works_of_outputs(db: Database, live_works: Relation, versions: Relation) -> Relation:
    """Each in its output's year."""
    works = output_works(db, live_works, versions)
    return works.select("* REPLACE (output_year AS publication_year)")


def outputs(
    db: Database,
    live_works: Relation,
    works: Relation,
    versions: Relation,
    links: Relation,
    merged: Relation,
    workbook: Relation,
    reference: Reference,
    dumps: Mapping[str, Relation],
    years: Sequence[int],
    periods: Periods,
) -> Relation:
    """`works` has the `works_of_outputs` of those years.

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
    scored, figures = scored_outputs(cohorts(db, merged, "subfield", periods, reference), wanted)
    judged = query("judged", works=works, from_dumps=from_dumps)
    listed = listed_journals(db, workbook, journals_of_rows(merged), years)
    return query(
        "outputs",
        described=query(
            "described", alone=query("alone", works=judged), gathered=db.store(gathered)
        ),
        free_journals=db.store(query("free_journals", works=judged, listed=listed)),
        scored_rows=db.store(scored),
        cohorts=figures,
        reference_set=reference.kind,
    )


def scored_outputs(of: Cohorts, versions: Relation) -> tuple[Relation, Relation]:
    """Each output's citations and `cohort`, and the figures of each `cohort`."""
    figures = indexed(of.db, of.figures, "cohort")
    given = {"rows": of.rows, "cohorts": figures, "versions": versions, "periods": of.periods}
    return of.db.query("observatory/output_steps/scored_rows.sql", **given), figures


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
    works = output_works(db, live_works, versions)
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
