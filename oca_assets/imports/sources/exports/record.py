"""An entry of any producer, as a record."""

import re
from collections.abc import Callable, Iterator, Sequence

from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.collect import UnusableError
from oca_assets.imports.sources.exports.people import people_of
from oca_assets.imports.sources.exports.producers import Reading
from oca_assets.imports.sources.vendor_ids import openalex_id, scopus_id, wos_id
from oca_assets.schema.import_records import Record
from oca_assets.sources.work_ids import dois_in

_IDS: dict[str, Callable[[object], str | None]] = {
    "wos": wos_id,
    "scopus": scopus_id,
    "openalex": openalex_id,
    "pubmed": v.pmid,
}
_NO = re.compile(r"(?i)false|falso|no|não|0|closed")
_ONE_OF_A_LIST = re.compile(r"(?:\[[^\]]*\]|\([^)]*\)|[^;|])+")


def record_of(reading: Reading, marks_open: bool = False) -> Record:
    """`marks_open` says that the file marks the works that are open, so that a blank is closed."""
    first, every = reading.first, reading.every
    people, numbers = people_of(reading), v.texts(every("numbers"))
    year = next(filter(None, map(v.year, every("year"))), None)
    links = [link for cell in every("links") for link in re.findall(r"doi\.org/\S+", cell)]
    dois = (
        doi for cell in (*every("doi"), *(f"https://{k}" for k in links)) for doi in dois_in(cell)
    )
    page, last_page, access = first("pages"), first("last_page"), first("open_access")
    is_open = bool(access) and not _NO.fullmatch(access or "")
    is_repeated = reading.producer.source == "openalex" and last_page == page
    return Record(
        reading.producer.source,
        _id(reading) or "",  # any other column of ids may only number the rows
        title=v.prose(first("title")),
        doi=next(dois, None),
        ids=v.ids(pmid=v.pmid(first("pmid"))),
        type="; ".join(v.texts([*every("subtype"), *reading.values("type")])) or None,
        year=year,
        date=v.iso_date(first("date"), year),
        authors=people.authors,
        affiliations=people.affiliations,
        journal=v.text(first("journal")),
        issns=numbers,
        isbns=v.isbns(numbers),
        volume=v.text(first("volume")),
        issue=v.text(first("issue")),
        pages=v.pages(page, None if is_repeated else last_page),
        article_number=v.text(first("article_number")),
        publisher=v.text(first("publisher")),
        language=v.language(first("language")),
        abstract=v.prose(" ".join(reading.values("abstract"))),
        keywords=v.texts(_listed(reading.values("keywords"))),
        url=next(iter((first("url") or "").split()), None),
        other_titles=v.distinct(map(v.prose, every("other_titles"))),
        funders=v.texts(_funders(reading)),
        orcids=people.orcids,
        open_access="open" if is_open else "closed" if access or marks_open else None,
        is_retracted=bool(re.search(r"(?i)\bretracted\b", " ".join(every("remarks"))))
        or not _NO.fullmatch(first("retracted") or "no"),
    )


def _id(reading: Reading) -> str | None:
    if not (tags := reading.producer.tags["id"]):
        return None
    read = _IDS[reading.producer.source]
    if tags[0] in reading.entry and not any(map(read, reading.entry[tags[0]])):
        raise UnusableError(f"its {tags[0].upper()} is no id; the row is cut short or shifted")
    return next(filter(None, map(read, reading.every("id"))), None)


def _listed(cells: Sequence[str]) -> list[str]:
    return [each for cell in cells for each in _ONE_OF_A_LIST.findall(cell)]


def _funders(reading: Reading) -> Iterator[str]:
    # Scopus lists a grant's number alone where it does not know the funder.
    named = _listed(reading.values("funders"))
    yield from (each for each in named if re.search("[a-z]{2}", each) or not re.search(r"\d", each))
    for grant in reading.values("grants"):
        *number, agency, _ = f"/{grant}".split("/") if "/" in grant else ("", grant, "")
        yield f"{agency} [{'/'.join(number[1:])}]" if any(number) else agency
