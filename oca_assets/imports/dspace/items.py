"""A repository's item as a record, whichever way its metadata came."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.sources.collect import REPEATED, collect, joined, nameless
from oca_assets.imports.sources.names import author, present
from oca_assets.imports.sources.values import distinct, isbns, iso_date, prose, text
from oca_assets.schema.import_records import Harvest, Record
from oca_assets.sources.work_ids import dois_in

# What DSpace-CRIS puts in the gaps of parallel fields.
PLACEHOLDER = "#PLACEHOLDER_PARENT_METADATA_VALUE#"

_NOT_WORKS = {
    *("person", "orgunit", "project", "funding", "equipment", "event"),
    *("journal", "journalvolume", "journalissue"),
}
# Not dc.relation.doi, which is that of the book that a chapter is in.
_HOLDS_THE_DOI = re.compile(r"(?i)(?<!\.relation)(?<!\.coverage)\.doi$")
_NAMES_A_VERSION = re.compile(r"(?i)\.(?:hasversion|isversionof|publisherversion|isformatof)$")
# Where there is no other. Most relations name other works, such as a reference.
_MAY_HOLD_THE_DOI = (
    *("dc.identifier", "dc.identifier.url", "dcterms.identifier", "dc.identifier.citation"),
    *("dcterms.bibliographicCitation", "dc.relation.uri", "dc.relation", "dc.source.uri"),
    *("dc.source", "dc.description.uri"),
)
_HOLDS_A_TITLE = re.compile(r"(?i)^dc(?:terms)?\.(?:title(?!\.subtitle)|alternative)")
_IS_A_HANDLE = re.compile(r"https?://(?:hdl\.handle\.net|.*/handle)/")
_IDS = {
    "wos": re.compile(r"(?i)\b(?:wos|isi):\s*([0-9A-Z]{15})\b"),
    "scopus": re.compile(r"\b(2-s2\.0-[0-9]+)"),
    "pmid": re.compile(r"(?i)\bpmid:\s*([0-9]+)"),
    "openalex": re.compile(r"(?i)\bopenalex(?::|\.org/)(W[0-9]+)"),
}


@dataclass(frozen=True)
class Item:
    id: str  # a UUID, or the handle where that is all that is known
    metadata: Mapping[str, Sequence[str]]
    state: str = "archived"
    url: str | None = None
    handle: str | None = None

    def values(self, *fields: str) -> list[str]:
        texts = (text(each) for field in fields for each in self.metadata.get(field, ()))
        return [each for each in texts if each and each != PLACEHOLDER]

    def first(self, *fields: str) -> str | None:
        return next(iter(self.values(*fields)), None)

    @property
    def entity_type(self) -> str:
        return (self.first("dspace.entity.type") or "").lower()


def works_among(items: Iterable[Item], repository: Repository) -> Harvest:
    """Of an item that is listed again, the first listing counts."""
    works: dict[str, Item] = {}
    filtered: Counter[str] = Counter()
    for item in items:
        if item.state == "deleted":
            filtered["deleted"] += 1
        elif item.entity_type in _NOT_WORKS:
            filtered["not a work"] += 1
        elif item.id in works:
            filtered[REPEATED] += 1
        else:
            works[item.id] = item
    in_order = (works[name] for name in sorted(works))
    harvest = collect("repository", in_order, lambda item: _as_record(item, repository))
    return joined([harvest, Harvest(read=filtered.total(), filtered=dict(filtered))], nameless)


def _as_record(item: Item, repository: Repository) -> Record:
    def values(name: str, *usual: str) -> list[str]:
        return item.values(*repository.fields_for(name), *usual)

    def first(name: str) -> str | None:
        return next(iter(values(name)), None)

    dois = dois_of(item, *repository.fields_for("doi")[:1])
    date = _issued(values("date", "dc.date.issued"), item.values("dc.date"))
    pages = [*values("first_page"), *values("last_page")]
    return Record(
        source="repository",
        source_id=item.id,
        title=prose(first("title") or item.first("dc.title")),
        doi=dois[0] if dois else None,
        ids=(*_ids(item, values("ids")), *(f"doi:{doi}" for doi in dois[1:])),
        type=first("type"),
        year=int(date[:4]) if date else None,
        date=date,
        authors=present(map(author, values("authors") or item.values("dc.contributor"))),
        journal=first("journal"),
        issns=tuple(values("issns")),
        isbns=isbns(" ; ".join(values("isbns"))),
        volume=first("volume"),
        issue=first("issue"),
        pages=first("pages") or "-".join(pages) or None,
        publisher=first("publisher"),
        url=item.url or next(filter(_IS_A_HANDLE.match, item.values("dc.identifier.uri")), None),
        state=item.state,
        filled=tuple(sorted(field for field, texts in item.metadata.items() if texts)),
        other_titles=distinct(
            map(prose, values("other_titles", *filter(_HOLDS_A_TITLE.search, item.metadata)))
        ),
    )


def dois_of(item: Item, *own_fields: str) -> Sequence[str]:
    """`own_fields` are looked at before the usual ones."""
    named = [field for field in item.metadata if _HOLDS_THE_DOI.search(field)]
    texts = item.values(*own_fields, *named, "dc.identifier.uri", "dc.identifier.other")
    versions = item.values(*filter(_NAMES_A_VERSION.search, item.metadata))
    if found := distinct(_dois([*texts, *versions])):
        return found
    # Several are a list of references.
    others = (distinct(_dois(item.values(field))) for field in _MAY_HOLD_THE_DOI)
    return next((dois for dois in others if len(dois) == 1), ())


def _dois(texts: Iterable[str]) -> list[str]:
    found = (doi.lower() for written in texts for doi in dois_in(unquote(written)))
    return [doi for doi in found if re.match(r"10\.[0-9]{4}", doi)]  # and no "vol. 10.2/3"


def _ids(item: Item, others: list[str]) -> list[str]:
    texts = [*others, *item.values("dc.identifier", "dc.identifier.scopus")]
    for kind, field in (("wos", "isi"), ("wos", "wos"), ("pmid", "pmid")):
        texts += [f"{kind}:{each}" for each in item.values(f"dc.identifier.{field}")]
    return ids_in(texts)


def ids_in(texts: Sequence[str]) -> list[str]:
    """The databases' ids, as they are deposited and as they are recognised in an item."""
    ids = (
        f"{kind}:{match}"
        for kind, pattern in _IDS.items()
        for each in texts
        for match in pattern.findall(each)
    )
    return list(dict.fromkeys(ids))


def _issued(issued: list[str], unqualified: list[str]) -> str | None:
    # In oai_dc, the times at which the item was added stand beside its date of issue.
    dates = issued or [each for each in unqualified if not re.search(r"T[0-9]{2}:", each)]
    return iso_date(re.sub(r"T[0-9]{2}:.*", "", dates[0])) if dates else None
