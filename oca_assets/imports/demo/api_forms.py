"""A record as each API writes it, with that API's oddities."""

from calendar import month_abbr, month_name
from typing import Any

from oca_assets.schema.import_records import Affiliation, Record

Json = dict[str, Any]


def id_in(ids: tuple[str, ...], scheme: str) -> str | None:
    return next((id.partition(":")[2] for id in ids if id.startswith(f"{scheme}:")), None)


def affiliations_of(record: Record) -> list[Affiliation]:
    tied = [place for author in record.authors for place in author.affiliations]
    return list(dict.fromkeys([*tied, *record.affiliations]))


def day_of(record: Record) -> str:
    return f"{record.date or record.year}-01-01"[:10]


def openalex_institution(ror: str) -> str:
    return f"https://openalex.org/I{int(ror, 36)}"


def without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_blanks(item) for key, item in value.items() if item is not None}
    return [without_blanks(item) for item in value] if isinstance(value, list) else value


def collapsed(value: Any) -> Any:
    """As Web of Science Expanded sends JSON: a list of one is its element, digits are a number."""
    if isinstance(value, dict):
        return {key: collapsed(item) for key, item in value.items()}
    if isinstance(value, list):
        return collapsed(value[0]) if len(value) == 1 else [collapsed(item) for item in value]
    return int(value) if isinstance(value, str) and value.isdecimal() and value[0] != "0" else value


def _date_parts(record: Record) -> list[int]:
    return [int(part) for part in str(record.date or record.year).split("-")]


def _wos_month(record: Record) -> str | None:
    _, *rest = _date_parts(record)
    return " ".join([month_abbr[rest[0]].upper(), *map(str, rest[1:])]) if rest else None


def _ends(record: Record) -> tuple[str | None, str | None]:
    first, _, last = (record.pages or "").partition("-")
    return first or None, last or None


def wos(record: Record) -> Json:
    places = affiliations_of(record)
    names = [
        {
            "role": "author",
            "full_name": author.name,
            "last_name": author.family,
            "first_name": author.given,
            "orcid_id": author.orcid,
            "r_id": id_in(author.ids, "researcherid"),
            "addr_no": " ".join(str(places.index(place) + 1) for place in author.affiliations),
        }
        for author in record.authors
    ]
    addresses = [
        {"address_spec": {"addr_no": number, "full_address": place.name}}
        for number, place in enumerate(places, 1)
    ]
    titles = {"source": record.journal, "item": record.title}
    numbers = {"doi": record.doi, **dict(zip(("issn", "eissn"), record.issns, strict=False))}
    identifiers = [{"type": kind, "value": value} for kind, value in numbers.items() if value]
    summary = {
        "titles": {"title": [{"type": kind, "content": text} for kind, text in titles.items()]},
        "names": {"name": names},
        "doctypes": {"doctype": record.type},
        "pub_info": {
            "pubyear": record.year,
            "pubmonth": _wos_month(record),
            "vol": record.volume,
            "issue": record.issue,
            "page": dict(zip(("begin", "end"), _ends(record), strict=True)),
        },
    }
    full = {
        "addresses": {"address_name": addresses},
        "abstracts": {"abstract": {"abstract_text": {"p": record.abstract}}},
        "keywords": {"keyword": list(record.keywords)},
    }
    return {
        "UID": f"WOS:{record.source_id}",
        "static_data": {"summary": summary, "fullrecord_metadata": full},
        "dynamic_data": {"cluster_related": {"identifiers": {"identifier": identifiers}}},
    }


def wos_starter(record: Record) -> Json:
    authors = [
        {"displayName": author.name, "researcherId": id_in(author.ids, "researcherid")}
        for author in record.authors
    ]
    return {
        "uid": f"WOS:{record.source_id}",
        "title": record.title,
        "sourceTypes": [record.type],
        "source": {
            "sourceTitle": record.journal,
            "publishYear": record.year,
            "publishMonth": _wos_month(record),
            "volume": record.volume,
            "issue": record.issue,
            "pages": {"range": record.pages},
        },
        "names": {"authors": authors},
        "identifiers": {"doi": record.doi, "issn": next(iter(record.issns), None)},
    }


def scopus(record: Record, is_complete: bool) -> Json:
    places = affiliations_of(record)
    afids = {place: id_in(place.ids, "scopus") or str(n) for n, place in enumerate(places, 1)}
    authors = [
        {
            "@seq": str(position),
            "authid": id_in(author.ids, "scopus"),
            "authname": author.name,
            "surname": author.family,
            "given-name": author.given,
            "orcid": author.orcid,
            "afid": [{"$": afids[place]} for place in author.affiliations] or None,
        }
        for position, author in enumerate(record.authors[:100], 1)
    ]
    year, *rest = _date_parts(record)
    shown = [*map(str, rest[1:]), *(month_name[month] for month in rest[:1]), str(year)]
    return {
        "eid": record.source_id,
        "dc:title": record.title,
        "dc:creator": record.authors[0].name if record.authors else None,
        "prism:doi": record.doi,
        "prism:publicationName": record.journal,
        "prism:issn": record.issns[0].replace("-", "") if record.issns else None,
        "prism:volume": record.volume,
        "prism:issueIdentifier": record.issue,
        "prism:pageRange": record.pages,
        "prism:coverDate": day_of(record),
        "prism:coverDisplayDate": " ".join(shown),
        "subtypeDescription": record.type,
        "affiliation": [
            {"afid": afid if is_complete else None, "affilname": place.name}
            for place, afid in afids.items()
        ],
    } | ({"author": authors, "dc:description": record.abstract} if is_complete else {})


def openalex(record: Record) -> Json:
    def institution(place: Affiliation) -> Json | None:
        ror = id_in(place.ids, "ror")
        if not ror:
            return None
        id = openalex_institution(ror)
        return {
            "id": id,
            "display_name": place.name,
            "ror": f"https://ror.org/{ror}",
            "lineage": [id],
        }

    authorships = [
        {
            "author": {"orcid": author.orcid and f"https://orcid.org/{author.orcid}"},
            "raw_author_name": author.name,
            "institutions": list(filter(None, map(institution, author.affiliations))),
            "raw_affiliation_strings": [place.name for place in author.affiliations],
        }
        for author in record.authors
    ]
    index: dict[str, list[int]] = {}
    for place, word in enumerate((record.abstract or "").split()):
        index.setdefault(word, []).append(place)
    pages = dict(zip(("first_page", "last_page"), _ends(record), strict=True))
    return {
        "id": f"https://openalex.org/{record.source_id}",
        "doi": record.doi and f"https://doi.org/{record.doi}",
        "title": record.title,
        "type": record.type,
        "publication_year": record.year,
        "publication_date": day_of(record),
        "language": record.language,
        "primary_location": {
            "source": {"display_name": record.journal, "issn": list(record.issns)}
        },
        "biblio": {"volume": record.volume, "issue": record.issue} | pages,
        "authorships": authorships,
        "abstract_inverted_index": index,
    }


def crossref(record: Record) -> Json:
    def affiliation(place: Affiliation) -> Json:
        ror = id_in(place.ids, "ror")
        return {
            "name": place.name,
            "id": ror and [{"id": f"https://ror.org/{ror}", "id-type": "ROR"}],
        }

    authors = [
        {
            "family": author.family,
            "given": author.given,
            "name": None if author.family else author.name,
            "ORCID": author.orcid and f"https://orcid.org/{author.orcid}",
            "affiliation": list(map(affiliation, author.affiliations)),
        }
        for author in record.authors
    ]
    return {
        "DOI": record.doi,
        "title": [record.title],
        "type": record.type,
        "issued": {"date-parts": [_date_parts(record)]},
        "author": authors,
        "container-title": [record.journal],
        "ISSN": list(record.issns),
        "volume": record.volume,
        "issue": record.issue,
        "page": record.pages,
        "publisher": record.publisher,
        "language": record.language,
        "abstract": record.abstract and f"<jats:p>{record.abstract}</jats:p>",
    }


def zenodo(record: Record) -> Json:
    creators = [
        {
            "name": author.name,
            "orcid": author.orcid,
            "affiliation": next((place.name for place in author.affiliations), None),
        }
        for author in record.authors
    ]
    kind, _, subtype = (record.type or "other").partition("-")
    journal = {"title": record.journal, "volume": record.volume, "issue": record.issue}
    return {
        "id": record.source_id,
        "doi": record.doi,
        "conceptdoi": id_in(record.ids, "doi"),
        "metadata": {
            "title": record.title,
            "publication_date": record.date or str(record.year),
            "resource_type": {"type": kind, "subtype": subtype or None},
            "creators": creators,
            "description": record.abstract,
            "keywords": list(record.keywords),
            "journal": journal | {"pages": record.pages},
        },
    }
