"""What a run lacks: the sources that failed, the months that are out of date, and the warnings."""

from collections import defaultdict
from collections.abc import Collection

from oca_assets.core.files import digest
from oca_assets.imports import months
from oca_assets.imports.workspace import Workspace
from oca_assets.schema import imports as tables

MISSING = "missing"  # the fact of a stored table that lists its failures


def staff_orcids(space: Workspace) -> list[str]:
    """Those to harvest by."""
    if not space.config.sources.by_orcid:
        return []
    rows = space.rows(tables.STAFF).filter("orcid IS NOT NULL").select("orcid").fetchall()
    return sorted({orcid for (orcid,) in rows})


def queries(space: Workspace) -> str | None:
    """A digest of all that decides what the APIs are asked."""
    asked = {name: options.query for name, options in space.config.sources.apis.items()}
    institution = space.config.institution.model_dump(
        mode="json", exclude={"email", "exclude_patterns"}
    )
    return digest(asked, institution, *staff_orcids(space)) if asked else None


def outdated_months(space: Workspace) -> list[str]:
    """Their records still count, but the librarian must know that there may be more."""
    causes, asked = defaultdict(list), queries(space)
    for stored in space.stored(tables.HARVESTED_RECORDS):
        month, origin = stored.key, stored.origin
        if origin[f"queries:{month}"] != asked:
            causes["with other sources or queries"].append(month)
        elif not origin[f"had_ended:{month}"] and months.last_day(month) < months.today():
            causes["before the month had ended"].append(month)
        elif stored.rows and f"{MISSING}:{month}" not in origin:
            causes["without retractions and funders"].append(month)
    return [
        f"harvested {cause}: {', '.join(outdated)}; "
        f"`oca imports run --from {outdated[0]} --to {outdated[-1]}` brings that up to date"
        for cause, outdated in causes.items()
    ]


def missing(space: Workspace) -> list[str]:
    """A month lacks its source until it is harvested again, or the sources are changed."""
    asked = queries(space)
    by_month = [
        f"{month}: {cause}; `oca imports run --from {month} --to {month}` asks again"
        for stored in space.stored(tables.HARVESTED_RECORDS)
        if stored.origin[f"queries:{(month := stored.key)}"] == asked
        for cause in stored.origin.get(f"{MISSING}:{month}", ())
    ]
    others = (*space.stored(tables.EXPORTED_RECORDS), *space.stored(tables.PUBLICATIONS))
    return [*by_month, *(cause for each in others for cause in each.origin.get(MISSING, ()))]


def warnings_of(space: Workspace, harvested: Collection[str] | None = None) -> list[str]:
    """Of the months, only those that are `harvested`, if they are given."""
    found = []
    for table in tables.IMPORT_TABLES:
        for stored in space.stored(table):
            is_month = table.partitioned_by == "month"
            if is_month and harvested is not None and stored.key not in harvested:
                continue
            if stored.rejects and (count := stored.accounts.rejected):
                rejects = space.db.parquet(space.home.path / stored.rejects.path)
                (first,) = rejects.select("file, position, reason").order("ALL").limit(1).fetchall()
                where = f"{table.name} {stored.key}" if is_month else table.name
                example = "{} at {}: {}".format(*first)
                found.append(f"{where}: {count:,} in rejected_records, such as {example}")
            found += stored.accounts.warnings
    return found
