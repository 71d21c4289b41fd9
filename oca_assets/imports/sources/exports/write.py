"""Records as RIS, which every reference manager and screening tool reads."""

import re
from collections.abc import Iterable
from pathlib import Path

import rispy

from oca_assets.schema.import_records import Record

# The first whose pattern is in a record's type. RIS's own types stay as they are.
_TYPES = {
    "CHAP": "chapter|incollection|inbook|book.?section",
    "CPAPER": "conference|proceeding",
    "THES": "thesis|dissertation",
    "DATA": "data.?set",
    "RPRT": "^(tech)?report$",
    "BOOK": "^book$|monograph|edited.book",
    "JOUR": "article|review|letter|editorial",
}


class _Writer(rispy.RisWriter):  # type: ignore[misc]
    def set_header(self, count: int) -> str:
        """RIS has no numbers between its records."""
        return ""


def write_ris(records: Iterable[Record], path: Path) -> None:
    entries = [_entry(record) for record in records]
    tags = {name.upper(): name for entry in entries for name in entry if len(name) == 2}
    text = rispy.dumps(
        entries,
        implementation=_Writer,
        mapping=tags | {"TY": "type_of_reference"},
        list_tags=list(tags),
    )
    path.write_text(text, "utf-8")


def _entry(record: Record) -> dict[str, object]:
    ids = dict(name.split(":", 1) for name in (*record.ids, record.key))
    first, _, last = (record.pages or "").partition("-")
    tied = (place for author in record.authors for place in author.affiliations)
    by_tag: dict[str, Iterable[object]] = {
        "ti": [record.title],
        "tt": record.other_titles,
        "au": [author.name for author in record.authors],
        "ad": dict.fromkeys(place.name for place in (*tied, *record.affiliations)),
        "t2": [record.journal],
        "py": [record.year],
        "da": [record.date.replace("-", "/")] if record.date and "-" in record.date else [],
        "m3": ["Retracted Publication"] if record.is_retracted else [],
        "vl": [record.volume],
        "is": [record.issue],
        "sp": [first],
        "ep": [last],
        "c7": [record.article_number],
        "sn": (*record.issns, *record.isbns),
        "do": [record.doi],
        "an": [ids.get("pmid")],
        "db": ["PubMed"] if "pmid" in ids else [],
        "pb": [record.publisher],
        "la": [record.language],
        "ab": [record.abstract],
        "kw": record.keywords,
        "fu": record.funders,
        "ur": [record.url],
    }
    filled = {tag: [str(each) for each in values if each] for tag, values in by_tag.items()}
    return {"type_of_reference": _type(record), **filled}


def _type(record: Record) -> str:
    if record.type in rispy.TYPE_OF_REFERENCE_MAPPING:
        return str(record.type)
    fitting = (kind for kind, words in _TYPES.items() if re.search(words, record.type or "", re.I))
    return next(fitting, "JOUR" if record.journal else "GEN")
