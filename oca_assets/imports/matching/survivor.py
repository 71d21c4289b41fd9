"""The one record that stands for a group of duplicates."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from typing import Any

from oca_assets.schema.import_records import Record
from oca_assets.sources.titles import normal_title

_FIELDS = [
    field.name for field in fields(Record) if field.name not in ("authors_cut", "is_from_copy")
]


def by_preference(records: Iterable[Record], preference: Sequence[str]) -> tuple[Record, ...]:
    """Sources that are not listed come last. Within a source, the fullest record is first."""

    def rank(record: Record) -> tuple[int, bool, int, str]:
        index = preference.index(record.source) if record.source in preference else len(preference)
        blanks = sum(not getattr(record, name) for name in _FIELDS)
        return index, record.is_from_copy, blanks, record.key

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
    listing = _with_whole_authors(members)
    return replace(
        record,
        date=first.date or next(dates, None),
        other_titles=_other_titles(record, members),
        open_access="open" if any(m.open_access == "open" for m in members) else record.open_access,
        authors=listing.authors,
        authors_cut=listing.authors_cut,
        ids=tuple(sorted(names - {record.key, f"doi:{record.doi}"})),
    )


def _other_titles(record: Record, members: Sequence[Record]) -> tuple[str, ...]:
    """The others' own titles are left out, since most are this one in another spelling."""
    by_letters = {normal_title(title): title for each in members for title in each.other_titles}
    return tuple(
        title for key, title in by_letters.items() if key != normal_title(record.title or "")
    )


def _with_whole_authors(members: Sequence[Record]) -> Record:
    """The first that has authors, unless its list was cut and another's goes further."""
    best = members[0]
    for member in members[1:]:
        goes_further = (len(member.authors), not member.authors_cut) > (len(best.authors), False)
        if member.authors and (not best.authors or (best.authors_cut and goes_further)):
            best = member
    return best
