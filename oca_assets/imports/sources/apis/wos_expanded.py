"""Web of Science Expanded, by the day on which a record entered the database."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import requests
from pydantic import field_validator

from oca_assets.core.environment import variable
from oca_assets.core.http import Params, found_at
from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.apis.api import Days, Json
from oca_assets.imports.sources.apis.paged import Page, PagedApi, Position
from oca_assets.imports.sources.apis.patterns import quoted
from oca_assets.imports.sources.apis.replies import KeptReplies
from oca_assets.imports.sources.names import (
    author,
    group_author,
    present,
    untied,
    untied_orcids,
    with_identifiers,
)
from oca_assets.imports.sources.vendor_ids import wos_id
from oca_assets.schema.import_records import Affiliation, Author, Record


class Clarivate(PagedApi):
    """What Expanded and Starter share."""

    per_second = 1
    cap = 100_000

    def secret_headers(self) -> dict[str, str]:
        return {"X-ApiKey": self.key(f"{self.name}_api_key")}

    def explain(self, refusal: requests.Response) -> str | None:
        key = f"the key in {variable(f'{self.name}_api_key')}"
        allowances = ("x-rec-amtperyear-remaining", "x-ratelimit-remaining-day")
        if refusal.status_code == 429 and "0" in map(refusal.headers.get, allowances):
            return f"the quota of {key} is spent. The same command resumes once it is renewed"
        return {
            401: f"{key} was refused",
            403: f"{key} is not for {self.title}; Expanded and Starter each have their own",
        }.get(refusal.status_code)

    def by_orcids(self, orcids: Sequence[str]) -> str:
        return f"AI=({' OR '.join(orcids)})"

    def any_name(self) -> str:
        return " OR ".join(v.distinct(map(quoted, self.institution.names)))


class _Page(Page):
    total: int = found_at("QueryResult", "RecordsFound")
    entries: list[Any] = found_at("Data", "Records", "records")

    @field_validator("entries", mode="before")
    @classmethod
    def _records(cls, records: Any) -> Any:
        """With no hit, it is an empty text. Any other form is left as it is, and refused."""
        return v.listed(v.at(records, "REC")) or ([] if records == "" else records)


class WosExpanded(Clarivate):
    name = "wos"
    title = "Web of Science Expanded"
    url = "https://api.clarivate.com/api/wos"
    id_field = "UID"
    page_shape = _Page

    def default_queries(self, replies: KeptReplies) -> list[str]:
        return [f"OG=({self.any_name()}) OR AD=({self.any_name()})"]

    def params(self, query: str, days: Days, position: Position) -> Params:
        return {
            "databaseId": "WOS",
            "usrQuery": query,
            "createdTimeSpan": f"{days.first} {days.last}",
            "firstRecord": position.offset + 1,
            "count": 100,
        }

    def record(self, entry: Json) -> Record:
        summary = entry["static_data"]["summary"]
        full, info = v.at(entry, "static_data", "fullrecord_metadata"), summary.get("pub_info")
        titles = {each["type"]: each.get("content") for each in _each(summary, "titles", "title")}
        numbers = {
            each["type"]: v.text(each.get("value")) or ""
            for each in _each(entry, "dynamic_data", "cluster_related", "identifiers", "identifier")
        }
        year = v.year(v.at(info, "pubyear")) or v.year(v.at(info, "early_access_year"))
        authors, others = _authors(entry["static_data"])
        languages = _each(full, "languages", "language")
        abstracts = _each(full, "abstracts", "abstract")
        publishers = _each(summary, "publishers", "publisher", "names", "name")
        return Record(
            "wos",
            wos_id(entry.get("UID")) or "",
            title=v.prose(titles.get("item")),
            doi=numbers.get("doi") or numbers.get("xref_doi"),
            ids=v.ids(pmid=numbers.get("pmid", "").removeprefix("MEDLINE:")),
            type="; ".join(v.texts(_each(summary, "doctypes", "doctype"))) or None,
            year=year,
            # Not `sortdate`, which makes up a month and a day.
            date=v.iso_date(v.at(info, "pubmonth") or v.at(info, "early_access_date"), year),
            authors=authors,
            affiliations=others,
            journal=v.text(titles.get("source")),
            issns=v.texts(map(numbers.get, ("issn", "eissn"))),
            isbns=v.isbns([numbers.get("isbn"), numbers.get("eisbn")]),
            volume=v.text(v.at(info, "vol")),
            issue=v.text(v.at(info, "issue")),
            pages=v.pages(v.at(info, "page", "begin"), v.at(info, "page", "end")),
            article_number=v.text(numbers.get("art_no", "").removeprefix("ARTN")),
            publisher=v.text(publishers[0].get("full_name")) if publishers else None,
            language=v.language(_content(languages[0])) if languages else None,
            abstract=v.prose(
                " ".join(v.texts(map(_content, _each(abstracts[:1], "abstract_text", "p"))))
            ),
            keywords=v.texts(map(_content, _each(full, "keywords", "keyword"))),
            other_titles=v.distinct([v.prose(titles.get("foreign"))]),
            funders=v.distinct(
                v.funder(_content(each.get("grant_agency")), _each(each, "grant_ids", "grant_id"))
                for each in _each(full, "fund_ack", "grants", "grant")
            ),
            orcids=untied_orcids(_claims(entry["static_data"], "orcid_id", v.orcid), authors),
        )


def _each(value: Any, *path: str) -> list[Any]:
    """Any list of one is sent as its bare element, at any step of the path."""
    found = v.listed(value)
    for key in path:
        found = [item for each in found for item in v.listed(v.at(each, key))]
    return found


def _content(value: Any) -> Any:
    return value.get("content") if isinstance(value, dict) else value


def _authors(data: Json) -> tuple[tuple[Author, ...], tuple[Affiliation, ...]]:
    addresses = {}
    for spec in _each(data, "fullrecord_metadata", "addresses", "address_name", "address_spec"):
        # The address is abbreviated, so the names by which `OG=` finds it are added.
        unified = v.texts(
            each.get("content")
            for each in _each(spec, "organizations", "organization")
            if v.at(each, "pref") == "Y"
        )
        spellings = v.texts([spec.get("full_address"), *unified])
        addresses[str(spec.get("addr_no"))] = [Affiliation(name) for name in spellings]

    def of(name: Json) -> Author | None:
        numbers = str(name.get("addr_no")).split()
        affiliations = v.distinct(each for number in numbers for each in addresses.get(number, ()))
        if name.get("role") == "corp":
            return group_author(name.get("full_name"), affiliations=affiliations)
        return author(
            name.get("full_name") or name.get("display_name"),
            name.get("last_name"),
            name.get("first_name"),
            orcid=v.orcid(name.get("orcid_id")),
            ids=v.ids(researcherid=name.get("r_id")),
            affiliations=affiliations,
        )

    names = _each(data, "summary", "names", "name")
    authors = present(of(name) for name in names if name.get("role") in ("author", "corp"))
    authors = with_identifiers(authors, _claims(data, "orcid_id", v.orcid), "orcid")
    authors = with_identifiers(authors, _claims(data, "r_id", v.text), "researcherid")
    return authors, untied(chain(*addresses.values()), authors)


def _claims(data: Json, field: str, read: Callable[[object], str | None]) -> list[tuple[str, str]]:
    contributors = _each(data, "contributors", "contributor", "name")
    return [(str(c.get("full_name")), id) for c in contributors if (id := read(c.get(field)))]
