"""The steps of an import. Each reads the tables before it, and gives the rows of its own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from oca_assets.core.files import digest
from oca_assets.imports import months
from oca_assets.imports.config import Config
from oca_assets.imports.deposit import rest
from oca_assets.imports.deposit.package import write_package
from oca_assets.imports.dspace.holdings import read_holdings
from oca_assets.imports.dspace.people import read_people
from oca_assets.imports.enrich.open_access import NO_EMAIL, with_access
from oca_assets.imports.enrich.publications import publications_of
from oca_assets.imports.enrich.staff import StaffList, load_staff
from oca_assets.imports.matching.works import find_works
from oca_assets.imports.sources.harvest import harvest_apis, read_exports
from oca_assets.imports.workspace import Workspace, row_of
from oca_assets.schema import imports as tables
from oca_assets.schema.columns import Table
from oca_assets.schema.import_records import Harvest, Person, Publication, Record, Work
from oca_assets.storage.loaded import Loaded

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
    )
    rows = (row_of(record, month=month) for record in harvest.records)
    # Each fact is the month's own, since a view hides the partitions that disagree on one.
    facts = {
        f"queries:{month}": _queries(space.config),
        f"had_ended:{month}": months.last_day(month) < now.date(),
    }
    return _accounted(space, tables.HARVESTED_RECORDS, rows, harvest, facts)


def exported_records(space: Workspace) -> Loaded:
    harvest = read_exports(space.config.sources)
    return _accounted(space, tables.EXPORTED_RECORDS, map(row_of, harvest.records), harvest)


def repository_records(space: Workspace) -> Loaded:
    repository = space.config.repository
    harvest = read_holdings(repository, space.settings)
    if not (repository.url or repository.oai_url or repository.csv):
        harvest.warnings.append("[repository] names none, so what it has already is not set aside")
    return _accounted(space, tables.REPOSITORY_RECORDS, map(row_of, harvest.records), harvest)


def staff(space: Workspace) -> Loaded:
    items = read_people(space.config.repository, space.settings)
    listed = load_staff(space.config.staff.file, items)
    return _accounted(space, tables.STAFF, map(row_of, listed.people), listed)


def record_groups(space: Workspace) -> Loaded:
    held = space.objects(tables.REPOSITORY_RECORDS, Record)
    records, preference = _all_records(space), space.config.sources.preference
    matched = find_works(list(records.values()), held, preference, space.review)
    joins = defaultdict(list)
    for key, other_key, rule in matched.pairs:
        of_work = key if key in records else other_key  # one may be the repository's item
        joins[of_work].append({"key": key, "other_key": other_key, "rule": rule})
    rows = (
        row_of(work, group_id=group_id, joins=[join for m in work.members for join in joins[m.key]])
        for work, group_id in zip(matched.works, matched.group_ids, strict=True)
    )
    return Loaded(space.relation(tables.RECORD_GROUPS, rows), warnings=outdated_months(space))


def publications(space: Workspace) -> Loaded:
    works, people = space.objects(tables.RECORD_GROUPS, Work), space.objects(tables.STAFF, Person)
    enriched = with_access(
        publications_of(works, people, space.config),
        space.config,
        space.settings.unpaywall_api_url,
        space.replies / "unpaywall",
        space.pdfs,
        space.home.is_synthetic,
    )
    warnings = [NO_EMAIL] if any(each.access.note == NO_EMAIL for each in enriched) else []
    return Loaded(space.relation(tables.PUBLICATIONS, map(row_of, enriched)), warnings=warnings)


def publication_authors(space: Workspace) -> Loaded:
    rows = space.rows(tables.PUBLICATIONS)
    return Loaded(space.db.query("imports/enrich/publication_authors.sql", publications=rows))


def review_package(space: Workspace) -> list[Path]:
    prepared = space.objects(tables.PUBLICATIONS, Publication)
    return write_package(prepared, space.config.repository, space.pdfs, space.ledger, space.review)


def deposit(space: Workspace, limit: int | None) -> rest.Outcome:
    prepared = space.objects(tables.PUBLICATIONS, Publication)
    compared = space.rows(tables.REPOSITORY_RECORDS).select("source_id").fetchall()
    return rest.deposit(
        prepared,
        space.config.repository,
        space.settings,
        space.pdfs,
        space.ledger,
        limit,
        [item for (item,) in compared],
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
    return dict(sorted(by_key.items()))


def _queries(config: Config) -> str | None:
    asked = {name: options.query for name, options in config.sources.apis.items()}
    institution = config.institution.model_dump(mode="json", exclude={"email"})
    return digest(asked, institution) if asked else None


def outdated_months(space: Workspace) -> list[str]:
    """Their records still count, but the librarian must know that there may be more."""
    causes = defaultdict(list)
    harvested = space.home.manifest().tables().of(tables.HARVESTED_RECORDS.name)
    for month, origin in sorted((stored.key, stored.origin) for stored in harvested):
        if origin[f"queries:{month}"] != _queries(space.config):
            causes["with other sources or queries"].append(month)
        elif not origin[f"had_ended:{month}"] and months.last_day(month) < months.today():
            causes["before the month had ended"].append(month)
    return [
        f"harvested {cause}: {', '.join(outdated)}; "
        f"`oca imports run --from {outdated[0]} --to {outdated[-1]}` brings that up to date"
        for cause, outdated in causes.items()
    ]
