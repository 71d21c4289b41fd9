"""Scopus Search, by the day on which a record entered the database."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import requests
from pydantic import field_validator

from oca_assets.core.http import Params, found_at
from oca_assets.core.settings import Settings
from oca_assets.imports.institution import Institution
from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.apis.api import Days, Json
from oca_assets.imports.sources.apis.paged import Page, PagedApi, Position
from oca_assets.imports.sources.apis.patterns import quoted
from oca_assets.imports.sources.apis.replies import KeptReplies
from oca_assets.imports.sources.config import ScopusOptions
from oca_assets.imports.sources.names import author, present, untied
from oca_assets.imports.sources.vendor_ids import scopus_id
from oca_assets.schema.import_records import Affiliation, Author, Record

_MOST_LISTINGS = 100  # of authors, repeats included


class _Page(Page):
    total: int = found_at("search-results", "opensearch:totalResults")
    entries: list[Any] = found_at("search-results", "entry")
    next_cursor: str | None = found_at("search-results", "cursor", "@next", default=None)

    @field_validator("entries")
    @classmethod
    def _without_errors(cls, entries: list[Any]) -> list[Any]:
        """With no hit, the only entry is an error."""
        return [each for each in entries if not v.at(each, "error")]


class Scopus(PagedApi):
    name = "scopus"
    title = "Scopus"
    url = "https://api.elsevier.com/content/search/scopus"
    per_second = 5
    id_field = "eid"
    page_shape = _Page

    def __init__(
        self, options: ScopusOptions, institution: Institution, settings: Settings
    ) -> None:
        super().__init__(options, institution, settings)
        self._is_subscriber = options.subscriber
        self.cap = None if options.subscriber else 5000  # only subscribers have cursors
        self.client.session.headers["Accept"] = "application/json"

    def secret_headers(self) -> dict[str, str]:
        # Never in the URL: a key that is sent there comes back in the reply's links.
        token = self.settings.scopus_insttoken
        key = {"X-ELS-APIKey": self.key("scopus_api_key")}
        return key | {"X-ELS-Insttoken": token} if token else key

    def explain(self, refusal: requests.Response) -> str | None:
        if "QUOTA_EXCEEDED" in refusal.headers.get("X-ELS-Status", ""):
            return "this week's quota is spent. The same command resumes once it is renewed"
        if refusal.status_code not in (401, 403):
            return None
        return "the key in OCA_SCOPUS_API_KEY was refused" + (
            ". Off campus it needs OCA_SCOPUS_INSTTOKEN; without a subscription, set "
            "`subscriber = false` in [sources.scopus]"
            if self._is_subscriber
            else ""
        )

    def default_queries(self, replies: KeptReplies) -> list[str]:
        by_id = [f"AF-ID({number})" for number in self.institution.scopus_ids]
        by_name = [f"AFFIL({quoted(name)})" for name in self.institution.names]
        return [" OR ".join(v.distinct(by_id + by_name))]

    def by_orcids(self, orcids: Sequence[str]) -> str:
        return " OR ".join(f"ORCID({orcid})" for orcid in orcids)

    def params(self, query: str, days: Days, position: Position) -> Params:
        after, before = days.first - timedelta(1), days.last + timedelta(1)  # both are exclusive
        loaded = f"ORIG-LOAD-DATE AFT {after:%Y%m%d} AND ORIG-LOAD-DATE BEF {before:%Y%m%d}"
        dated = f"({query}) AND {loaded}"
        if self._is_subscriber:
            return {"query": dated, "view": "COMPLETE", "count": 25, "cursor": position.cursor}
        return {"query": dated, "view": "STANDARD", "count": 25, "start": position.offset}

    def record(self, entry: Json) -> Record:
        affiliations = [
            (each.get("afid"), _affiliation(each)) for each in v.listed(entry.get("affiliation"))
        ]
        listings = v.listed(entry.get("author"))
        authors = _authors(listings, dict(affiliations))
        first_only = () if authors else present([author(entry.get("dc:creator"))])
        return Record(
            "scopus",
            scopus_id(entry.get("eid")) or "",
            title=v.prose(entry.get("dc:title")),
            doi=v.text(entry.get("prism:doi")),
            ids=v.ids(pmid=entry.get("pubmed-id")),
            type=v.text(entry.get("subtypeDescription") or entry.get("subtype")),
            year=(year := v.year(entry.get("prism:coverDate"))),
            date=_date(entry, year),
            authors=authors or first_only,
            authors_cut=len(listings) >= _MOST_LISTINGS or bool(first_only),
            affiliations=untied((listed for _, listed in affiliations), authors),
            journal=v.prose(entry.get("prism:publicationName")),
            issns=v.texts(map(entry.get, ("prism:issn", "prism:eIssn"))),
            isbns=v.isbns(entry.get("prism:isbn")),
            volume=v.text(entry.get("prism:volume")),
            issue=v.text(entry.get("prism:issueIdentifier")),
            pages=v.pages(entry.get("prism:pageRange")),
            article_number=v.text(entry.get("article-number")),
            abstract=v.prose(entry.get("dc:description")),
            keywords=v.texts((v.text(entry.get("authkeywords")) or "").split("|")),
            funders=v.distinct([v.funder(entry.get("fund-sponsor"), entry.get("fund-no"))]),
            # The flag is only for what is open at the publisher's.
            open_access=v.open_access(entry.get("freetoread") or entry.get("openaccessFlag")),
        )


def _date(entry: Json, year: int | None) -> str | None:
    """The cover date always has a month and a day. The displayed date shows which are real."""
    full, shown = (
        v.iso_date(entry.get("prism:coverDate"), year),
        entry.get("prism:coverDisplayDate"),
    )
    return full and "-".join(full.split("-")[: len(str(shown).split()) if shown else 3])


def _affiliation(listed: Json) -> Affiliation:
    address = v.texts(map(listed.get, ("affilname", "affiliation-city", "affiliation-country")))
    return Affiliation(v.prose(", ".join(address)), v.ids(scopus=listed.get("afid")))


def _authors(entries: list[Json], affiliations: dict[str, Affiliation]) -> tuple[Author, ...]:
    """One author can be listed several times, each time with some of their affiliations."""
    listings: dict[object, list[Json]] = {}
    for position, each in enumerate(entries):
        listings.setdefault((each.get("@seq") or position, each.get("authid")), []).append(each)
    return present(
        author(
            same[0].get("authname"),
            same[0].get("surname"),
            same[0].get("given-name") or same[0].get("initials"),
            orcid=v.orcid([each.get("orcid") for each in same]),
            ids=v.ids(scopus=same[0].get("authid")),
            affiliations=v.distinct(
                affiliations.get(listed["$"]) or Affiliation(ids=v.ids(scopus=listed["$"]))
                for each in same
                for listed in v.listed(each.get("afid"))
            ),
        )
        for same in listings.values()
    )
