"""The one record that stands for a group of duplicates."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from typing import Any

from oca_assets.imports.matching.authors import compare_names, read_names
from oca_assets.imports.matching.evidence import AGREES
from oca_assets.schema.import_records import Author, Record

_FIELDS = [field.name for field in fields(Record)]
# Scopus without a subscription names the first author only, and several APIs stop at 100.
_CUT_AT = (1, 100)


def by_preference(records: Iterable[Record], preference: Sequence[str]) -> tuple[Record, ...]:
    """Sources that are not listed come last. Within a source, the fullest record is first."""

    def rank(record: Record) -> tuple[int, int, str]:
        place = preference.index(record.source) if record.source in preference else len(preference)
        return place, sum(not getattr(record, name) for name in _FIELDS), record.key

    return tuple(sorted(records, key=rank))


def survivor(members: Sequence[Record]) -> Record:
    """The first, with each blank filled from the next that has a value."""
    first, *others = members
    if not others:
        return first
    filled: dict[str, Any] = {
        name: next(filter(None, (getattr(member, name) for member in members)), blank)
        for name in _FIELDS
        if not (blank := getattr(first, name))
    }
    record = replace(first, **filled)
    # Another source may date the work by its early access, in the year before.
    dates = (m.date for m in members if m.date and m.date.startswith(str(record.year or "")))
    names = {
        name
        for member in members
        for name in (member.key, *member.ids, *([f"doi:{member.doi}"] if member.doi else []))
    }
    return replace(
        record,
        date=first.date or next(dates, None),
        authors=_whole_list(record.authors, members),
        ids=tuple(sorted(names - {record.key, f"doi:{record.doi}"})),
    )


def _whole_list(authors: tuple[Author, ...], members: Sequence[Record]) -> tuple[Author, ...]:
    for member in members:
        is_longer = len(authors) in _CUT_AT and len(member.authors) > len(authors)
        if is_longer and compare_names(read_names(authors), read_names(member.authors)) is AGREES:
            authors = member.authors
    return authors
