"""What is deposited of a publication, and in which fields."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from urllib.parse import quote

from oca_assets.core.errors import InputError
from oca_assets.imports.dspace.items import ids_in
from oca_assets.imports.sources.values import distinct, text, texts
from oca_assets.schema.import_records import Authorship, Publication, Record
from oca_assets.sources.accents import unaccented

Values = dict[str, list[str]]


def authorships(publication: Publication) -> tuple[Authorship, ...]:
    found = publication.authorships or map(Authorship, publication.record.authors)
    return tuple(each for each in found if text(each.author.name))


def local_orcids(publication: Publication) -> tuple[str, ...]:
    """Those of the institution's authors who have no Person item to hold them."""
    return distinct(
        each.author.orcid or (each.person.orcid if each.person else None)
        for each in publication.authorships
        if each.is_local and not (each.person and each.person.uuid)
    )


def units_of(publication: Publication) -> tuple[str, ...]:
    people = (each.person for each in publication.authorships if each.is_local)
    return distinct(unit for person in people if person for unit in person.units)


def values_of(publication: Publication) -> Values:
    """By the names in `FIELDS`. No value has a character that XML or a database refuses."""
    record, access = publication.record, publication.access
    names = sorted({*publication.keys, *record.ids})
    values: dict[str, Iterable[object]] = {
        "title": [record.title],
        "other_titles": record.other_titles,
        "date": [record.date or record.year],
        "type": [publication.repository_type],
        "doi": [record.doi],
        "ids": ids_in(names),
        "abstract": [record.abstract],
        "keywords": record.keywords,
        "language": [record.language],
        "publisher": [record.publisher],
        "journal": [record.journal],
        "citation": [_citation(record)],
        "volume": [record.volume],
        "issue": [record.issue],
        "pages": [record.pages],
        "first_page": (record.pages or "").split("-")[:1],
        "last_page": (record.pages or "").split("-")[1:2],
        "issns": record.issns,
        "isbns": record.isbns,
        "orcids": local_orcids(publication),
        "units": units_of(publication),
        "funders": record.funders,
        "licence": [access.pdf and access.licence],
        "version": [access.pdf and access.version],
    }
    # Namesakes stay, so the authors are not made distinct.
    authors = [text(each.author.name) or "" for each in authorships(publication)]
    found = {name: list(texts(each)) for name, each in values.items()} | {"authors": authors}
    return {name: each for name, each in found.items() if each}


def by_field(values: Mapping[str, list[str]], field_of: Callable[[str], str | None]) -> Values:
    fields: Values = {}
    for name, written in values.items():
        if field := field_of(name):
            is_link = name == "doi" and not field.endswith(".doi")
            fields.setdefault(field, []).extend(map(doi_link, written) if is_link else written)
    return fields


def doi_link(doi: str) -> str:
    return f"https://doi.org/{quote(doi, safe='/()')}"


def pdf_of(publication: Publication, pdfs: Path) -> Path | None:
    if not publication.access.pdf:
        return None
    if not (path := pdfs / Path(publication.access.pdf).name).is_file():
        raise InputError(path, "is missing; run `oca imports run` again")
    return path


def pdf_name(publication: Publication) -> str:
    """The name that readers see. It is of plain letters and digits, whatever the title holds."""
    letters = unaccented(publication.record.title or "").encode("ascii", "ignore").decode()
    words = "-".join(re.findall("[a-z0-9]+", letters.lower())[:8])
    return (words[:80] or "full-text") + "".join(Path(publication.access.pdf or "").suffixes)


def _citation(record: Record) -> str | None:
    """Default forms have no field for the journal, volume or pages, but they have this one."""
    number = (record.volume or "") + (f"({record.issue})" if record.issue else "")
    parts = (record.journal, number, record.pages or record.article_number)
    year = f" ({record.year})" if record.year else ""
    return ", ".join(filter(None, parts)) + year if record.journal else None
