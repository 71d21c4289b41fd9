"""The steps of an import. Each reads the tables before it, and gives the rows of its own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from oca_assets.imports import months
from oca_assets.imports.deposit import rest
from oca_assets.imports.deposit.ledger import ledger_of
from oca_assets.imports.deposit.offers import load_offers, with_history
from oca_assets.imports.deposit.package import write_package
from oca_assets.imports.dspace.holdings import read_holdings
from oca_assets.imports.dspace.people import read_people
from oca_assets.imports.enrich.open_access import NO_EMAIL, UNANSWERED, with_access
from oca_assets.imports.enrich.publications import publications_of
from oca_assets.imports.enrich.staff import StaffList, load_staff
from oca_assets.imports.gaps import (
    MISSING,
    missing,
    outdated_months,
    queries,
    staff_orcids,
    warnings_of,
)
from oca_assets.imports.matching.works import find_works
from oca_assets.imports.review.decisions import load_decisions
from oca_assets.imports.review.follow import follow_workbook, unread_copies
from oca_assets.imports.review.workbook import Extras
from oca_assets.imports.sources.collect import joined
from oca_assets.imports.sources.config import source_of
from oca_assets.imports.sources.exports.folder import read_exports
from oca_assets.imports.sources.harvest import harvest_apis
from oca_assets.imports.workspace import Workspace, row_of
from oca_assets.schema import imports as tables
from oca_assets.schema.columns import Table
from oca_assets.schema.import_records import Harvest, Person, Publication, Record, Work
from oca_assets.storage.loaded import Loaded

_YEARS_INDEXED_LATE = 3  # a work may be this much older than the month in which a source adds it
_REJECTS = {"file": "VARCHAR", "position": "BIGINT", "reason": "VARCHAR"}


def harvested_records(space: Workspace, month: str, max_age_days: int | None) -> Loaded:
    now = datetime.now(UTC)
    harvest = harvest_apis(
        space.config.sources,
        space.config.institution,
        space.settings,
        months.first_day(month),
        months.last_day(month),
        space.replies,
        months.kept_since(month, max_age_days, now),
        staff_orcids(space),
    )
    if failed := {source_of(name) for name in harvest.failures}:  # what they gave before stays
        earlier = space.objects(tables.HARVESTED_RECORDS, Record, month)
        kept = [record for record in earlier if record.source in failed]
        harvest = joined([Harvest(kept, len(kept)), harvest])
    rows = (row_of(record, month=month) for record in harvest.records)
    # Each fact is the month's own, since a view hides the partitions that disagree on one.
    facts = {
        f"queries:{month}": queries(space),
        f"had_ended:{month}": months.last_day(month) < now.date(),
        f"{MISSING}:{month}": list(harvest.failures.values()),
    }
    return _accounted(space, tables.HARVESTED_RECORDS, rows, harvest, facts)


def exported_records(space: Workspace) -> Loaded:
    harvest = read_exports(space.config.sources.files, space.export_copies)
    facts = {MISSING: list(harvest.failures.values())}
    return _accounted(space, tables.EXPORTED_RECORDS, map(row_of, harvest.records), harvest, facts)


def repository_records(space: Workspace) -> Loaded:
    repository = space.config.repository
    harvest = read_holdings(repository, space.settings)
    if not repository.is_named:
        harvest.warnings.append("[repository] names none, so what it has already is not set aside")
    return _accounted(space, tables.REPOSITORY_RECORDS, map(row_of, harvest.records), harvest)


def staff(space: Workspace) -> Loaded:
    items = read_people(space.config.repository, space.settings)
    listed = load_staff(space.config.staff.file, items)
    return _accounted(space, tables.STAFF, map(row_of, listed.people), listed)


def record_groups(space: Workspace) -> Loaded:
    not_followed = follow_workbook(space)
    held = space.objects(tables.REPOSITORY_RECORDS, Record)
    records, preference = _all_records(space), space.config.sources.preference
    matched = find_works(list(records.values()), held, preference, space.pairs)
    joins = defaultdict(list)
    for key, other_key, rule in matched.pairs:
        of_work = key if key in records else other_key  # one may be the repository's item
        joins[of_work].append({"key": key, "other_key": other_key, "rule": rule})
    rows = (
        row_of(work, group_id=group_id, joins=[join for m in work.members for join in joins[m.key]])
        for work, group_id in zip(matched.works, matched.group_ids, strict=True)
    )
    warnings = [*not_followed, *unread_copies(space.review), *outdated_months(space)]
    return Loaded(space.relation(tables.RECORD_GROUPS, rows), warnings=warnings)


def publications(space: Workspace) -> Loaded:
    works, people = space.objects(tables.RECORD_GROUPS, Work), space.objects(tables.STAFF, Person)
    follow_workbook(space)
    harvested = space.stored(tables.HARVESTED_RECORDS)
    usual_first_year = int(harvested[0].key[:4]) - _YEARS_INDEXED_LATE if harvested else None
    first_year = space.config.sources.first_year or usual_first_year
    prepared = publications_of(
        works, people, space.config, load_decisions(space.decisions), first_year
    )
    enriched = with_access(
        _with_histories(space, prepared),
        space.config,
        space.settings.unpaywall_api_url,
        space.replies / "unpaywall",
        space.pdfs,
        space.home.is_synthetic,
    )
    warnings = [NO_EMAIL] if any(each.access.note == NO_EMAIL for each in enriched) else []
    notes = [note for each in enriched if (note := each.access.note or "").startswith(UNANSWERED)]
    facts = {MISSING: [f"the open access of {len(notes):,} works. {note}" for note in notes[:1]]}
    rows = space.relation(tables.PUBLICATIONS, map(row_of, enriched))
    return Loaded(rows, facts=facts, warnings=warnings)


def _with_histories(space: Workspace, prepared: list[Publication]) -> list[Publication]:
    url, items = space.config.repository.url, set(_items(space, "source_id"))
    offers, entries = (
        load_offers(space.ledger).of(prepared),
        ledger_of(space.ledger, url).entries_of(prepared),
    )
    return [with_history(*each, items, url) for each in zip(prepared, offers, entries, strict=True)]


def _items(space: Workspace, column: str) -> dict[str, str | None]:
    """The address of each of the repository's items."""
    return dict(space.rows(tables.REPOSITORY_RECORDS).select(f"{column}, url").fetchall())


def publication_authors(space: Workspace) -> Loaded:
    rows = space.rows(tables.PUBLICATIONS)
    return Loaded(space.db.query("imports/enrich/publication_authors.sql", publications=rows))


def repository_coverage(space: Workspace) -> Loaded:
    rows, is_named = space.rows(tables.PUBLICATIONS), space.config.repository.is_named
    query = "imports/enrich/repository_coverage.sql"
    return Loaded(space.db.query(query, publications=rows, has_repository=is_named))


def review_package(space: Workspace) -> list[Path]:
    prepared = space.objects(tables.PUBLICATIONS, Publication)
    follow_workbook(space)  # for what was saved during this run, which the next one acts on
    harvested = [each.key for each in space.stored(tables.HARVESTED_RECORDS)]
    batch = harvested[-1] if harvested else months.today().strftime(months.FORMAT), len(harvested)
    coverage = space.rows(tables.REPOSITORY_COVERAGE).select(
        "* REPLACE (round(in_repository_pct, 1) AS in_repository_pct,"
        " round(open_pct, 1) AS open_pct)"
    )
    extras = Extras(
        load_decisions(space.decisions),
        list(space.config.types),
        list(space.pairs.rows().values()),
        _items(space, "record_key"),
        coverage.order(
            "unit != '(all)', unit, year != 'all', year = 'unknown', year DESC"
        ).fetchall(),
        missing(space),
        warnings_of(space),
    )
    repository = space.config.repository
    return write_package(
        prepared, repository, space.pdfs, space.ledger, space.review, batch, extras
    )


def deposit(space: Workspace, limit: int | None) -> rest.Outcome:
    prepared = space.objects(tables.PUBLICATIONS, Publication)
    return rest.deposit(
        prepared,
        space.config.repository,
        space.settings,
        space.pdfs,
        space.ledger,
        limit,
        _items(space, "source_id"),
    )


def _accounted(
    space: Workspace,
    table: Table,
    rows: Iterable[Mapping[str, Any]],
    counted: Harvest | StaffList,
    facts: Mapping[str, object] | None = None,
) -> Loaded:
    return Loaded(
        space.relation(table, rows),
        read=counted.read,
        filtered=counted.filtered,
        rejects=space.db.from_records(map(asdict, counted.rejects), _REJECTS),
        facts=dict(facts or {}),
        warnings=counted.warnings,
    )


def _all_records(space: Workspace) -> dict[str, Record]:
    """Of a record that was read twice, the later copy, unless only the earlier has affiliations."""

    def has_affiliations(record: Record) -> bool:
        return bool(record.affiliations) or any(each.affiliations for each in record.authors)

    copies = space.objects(tables.EXPORTED_RECORDS, Record)
    copies += space.objects(tables.HARVESTED_RECORDS, Record)
    by_key = {record.key: record for record in sorted(copies, key=has_affiliations)}
    for key in {record.key for record in copies if record.is_retracted}:
        by_key[key] = replace(by_key[key], is_retracted=True)
    return dict(sorted(by_key.items()))
