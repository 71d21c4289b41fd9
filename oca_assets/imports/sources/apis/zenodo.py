"""Zenodo, or another InvenioRDM repository, by the day on which a record was created."""

from typing import Any

import requests

from oca_assets.core.http import Params, found_at
from oca_assets.core.settings import Settings
from oca_assets.imports.institution import Institution
from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.apis.api import Days, Json
from oca_assets.imports.sources.apis.paged import Page, PagedApi, Position
from oca_assets.imports.sources.apis.patterns import all_phrases, has_wildcard
from oca_assets.imports.sources.apis.replies import KeptReplies
from oca_assets.imports.sources.config import ApiOptions
from oca_assets.imports.sources.names import author, group_author, present, typed_author
from oca_assets.schema.import_records import Affiliation, Author, Record
from oca_assets.sources.accents import unaccented

_AFFILIATION = "metadata.creators.affiliations"


class _Page(Page):
    total: int = found_at("hits", "total")
    entries: list[Any] = found_at("hits", "hits")


class Zenodo(PagedApi):
    name = "zenodo"
    title = "Zenodo"
    url = "https://zenodo.org/api"
    path = "records"
    per_second = 0.5
    id_field = "id"
    page_shape = _Page
    cap = 10_000

    def __init__(self, options: ApiOptions, institution: Institution, settings: Settings) -> None:
        super().__init__(options, institution, settings)
        # InvenioRDM's form has ROR ids and surnames. Zenodo's older one is read too.
        accepted = "application/vnd.inveniordm.v1+json, application/json;q=0.9"
        self.client.session.headers["Accept"] = accepted

    def secret_headers(self) -> dict[str, str]:
        token = self.settings.zenodo_token
        return {"Authorization": f"Bearer {token}"} if token else {}

    def explain(self, refusal: requests.Response) -> str | None:
        is_refused = refusal.status_code in (401, 403) and self.settings.zenodo_token
        return "the token in OCA_ZENODO_TOKEN was refused" if is_refused else None

    def default_queries(self, replies: KeptReplies) -> list[str]:
        spellings = (each for name in self.institution.names for each in (name, unaccented(name)))
        names = " OR ".join(v.distinct(map(all_phrases, spellings)))
        by_id = [f"{_AFFILIATION}.id:{self.institution.ror}"] if self.institution.ror else []
        return by_id + ([f"{_AFFILIATION}.name:({names})"] if names else [])

    def is_loose(self, query: str) -> bool:
        return query.startswith(f"{_AFFILIATION}.name:") and has_wildcard(self.institution)

    def params(self, query: str, days: Days, position: Position) -> Params:
        return {
            "q": f"({query}) AND created:[{days.first} TO {days.last}]",
            "sort": "newest",  # the order of relevance can change between two pages
            "page": position.page,
            "size": 100 if self.settings.zenodo_token else 25,
        }

    def record(self, entry: Json) -> Record:
        about = entry["metadata"]
        journal = about.get("journal") or v.at(entry, "custom_fields", "journal:journal") or {}
        kind = about.get("resource_type") or {}
        all_versions = entry.get("conceptdoi") or v.at(entry, "parent", "pids", "doi", "identifier")
        languages = [about.get("language"), *(each["id"] for each in about.get("languages", ()))]
        subjects = (each.get("subject") for each in v.listed(about.get("subjects")))
        return Record(
            "zenodo",
            v.text(entry.get("id")) or "",
            title=v.prose(about.get("title")),
            doi=v.text(entry.get("doi") or v.at(entry, "pids", "doi", "identifier")),
            ids=v.ids(doi=all_versions),
            type=v.text(kind.get("id") or "-".join(v.texts(map(kind.get, ("type", "subtype"))))),
            year=v.year(about.get("publication_date")),
            date=v.iso_date(about.get("publication_date")),
            authors=present(map(_author, v.listed(about.get("creators")))),
            journal=v.text(journal.get("title")),
            issns=v.texts([journal.get("issn")]),
            volume=v.text(journal.get("volume")),
            issue=v.text(journal.get("issue")),
            pages=v.pages(journal.get("pages")),
            publisher=v.text(about.get("publisher")),
            language=v.language(next(filter(None, languages), None)),
            abstract=v.prose(about.get("description")),
            keywords=v.texts([*v.listed(about.get("keywords")), *subjects]),
            url=v.text(v.at(entry, "links", "self_html") or v.at(entry, "links", "html")),
        )


def _author(creator: Json) -> Author | None:
    who = creator.get("person_or_org") or creator
    places = creator.get("affiliations") or [{"name": creator.get("affiliation")}]
    affiliations = v.distinct(
        Affiliation(v.text(place.get("name")), v.ids(ror=place.get("id")))
        for place in places
        if place.get("name") or place.get("id")
    )
    if who.get("type") == "organizational":
        return group_author(who.get("name"), affiliations=affiliations)
    by_scheme = {each["scheme"]: each["identifier"] for each in v.listed(who.get("identifiers"))}
    more = {
        "orcid": v.orcid(who.get("orcid") or by_scheme.get("orcid")),
        "affiliations": affiliations,
    }
    if who.get("given_name"):
        return author(None, who.get("family_name"), who["given_name"], **more)
    return typed_author(who.get("name") or who.get("family_name"), **more)
