"""From a source's entries to a harvest that accounts for every one of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from typing import TypeVar

from oca_assets.core.database import scratch_database
from oca_assets.core.errors import InputError
from oca_assets.core.files import digest
from oca_assets.core.settings import Settings
from oca_assets.imports.sources.tidy import tidy
from oca_assets.imports.sources.values import distinct
from oca_assets.schema.import_records import Harvest, Record, Reject
from oca_assets.sources.accounting import MAX_REJECTED_SHARE, MAX_REJECTS

T = TypeVar("T")

REPEATED = "read before"


class UnusableError(Exception):
    """One entry cannot be used. The message says why."""


def collect(source: object, entries: Iterable[T], parse: Callable[[T], Record]) -> Harvest:
    """`parse` may leave DOIs and ISSNs as they are written, and the id blank if there is none."""
    harvest = Harvest()
    for entry in entries:
        harvest.read += 1
        try:
            harvest.records.append(parse(entry))
        except UnusableError as error:
            harvest.rejects.append(Reject(str(source), harvest.read, str(error)))
    # In this order, so that a key does not depend on what is tidied away.
    harvest.records = list(map(tidy, _with_normal_ids(harvest.records)))
    return harvest


def refuse_many_rejects(harvest: Harvest) -> None:
    """A few bad records are set aside. Many, or all, mean that the input is misunderstood."""
    rejected = len(harvest.rejects)
    if rejected > max(MAX_REJECTS, harvest.read * MAX_REJECTED_SHARE):
        first = harvest.rejects[0]
        raise InputError(
            first.file,
            f"{rejected:,} of {harvest.read:,} records are unusable, "
            f"the first at {first.position:,}: {first.reason}",
        )


def joined(
    harvests: Iterable[Harvest], why_not: Callable[[Record], str | None] = lambda record: None
) -> Harvest:
    """One record for each key: the fullest, and of equals the last. `why_not` filters."""
    whole, by_key = Harvest(), dict[str, Record]()

    def count(reason: str, records: int = 1) -> None:
        whole.filtered[reason] = whole.filtered.get(reason, 0) + records

    for harvest in harvests:
        whole.read += harvest.read
        whole.rejects += harvest.rejects
        whole.warnings += harvest.warnings
        whole.failures |= harvest.failures
        for filtered in harvest.filtered.items():
            count(*filtered)
        for record in harvest.records:
            if reason := why_not(record):
                count(reason)
            elif earlier := by_key.get(record.key):
                count(REPEATED)
                is_retracted = record.is_retracted or earlier.is_retracted
                fullest = max(record, earlier, key=_fullness)
                by_key[record.key] = replace(fullest, is_retracted=is_retracted)
            else:
                by_key[record.key] = record
    whole.records = list(by_key.values())
    return whole


def nameless(record: Record) -> str | None:
    """With a DOI, another source may still give the title."""
    return None if record.title or record.doi else "no title and no DOI"


def _fullness(record: Record) -> tuple[bool, bool, int]:
    filled = sum(bool(getattr(record, field.name)) for field in fields(record))
    filled -= record.is_from_copy
    has_addresses = any(author.affiliations for author in record.authors)
    return not record.authors_cut, has_addresses, filled


def _with_normal_ids(records: Sequence[Record]) -> list[Record]:
    """By the macros that the rest of the project compares DOIs and ISSNs with."""
    written = {
        value.removeprefix("doi:")
        for record in records
        for value in (record.doi or "", *record.issns, *record.ids)
    }
    if not written:
        return []
    with scratch_database(Settings()) as (db, _):
        values = db.from_records(({"value": value} for value in written), {"value": "VARCHAR"})
        rows = values.select("value, normal_doi(value), issns_in(value)").fetchall()
    dois = {value: doi for value, doi, _ in rows}
    issns = {value: found for value, _, found in rows}

    def normal(record: Record) -> Record:
        doi = dois[(record.doi or "").removeprefix("doi:")]
        others = (
            (dois[each[4:]] and f"doi:{dois[each[4:]]}") if each.startswith("doi:") else each
            for each in record.ids
        )
        # Made of what identifies a work, so that it survives another export of the same library.
        source_id = record.source_id or digest(
            *(record.title, doi, record.year, record.journal, record.volume, record.issue),
            *(record.pages, [author.name for author in record.authors]),
        )
        return replace(
            record,
            source_id=source_id,
            doi=doi,
            ids=distinct(each for each in others if each != f"doi:{doi}"),
            issns=distinct(issn for each in record.issns for issn in issns.get(each, ())),
        )

    return list(map(normal, records))
