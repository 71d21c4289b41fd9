"""Zenodo, or another InvenioRDM repository, by the day on which a record was created."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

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
from oca_assets.schema.import_records import Affiliation, Author, OwnFile, Record
from oca_assets.sources.accents import unaccented

_AFFILIATION = "metadata.creators.affiliations"
_IDENTIFIER = "metadata.creators.person_or_org.identifiers.identifier"
_LICENCES = {"cc-zero": "cc0", "mit-license": "mit", "apache": "apache-2-0", "other-pd": "pd"}
_ARE_TEXTS = ("publication", "poster", "presentation")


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

    def by_orcids(self, orcids: Sequence[str]) -> str:
        return "{}:({})".format(_IDENTIFIER, " OR ".join(f'"{orcid}"' for orcid in orcids))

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
        access = about.get("access_right") or v.at(entry, "access", "status")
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
            other_titles=v.distinct(
                v.prose(each.get("title"))
                for each in v.listed(about.get("additional_titles"))
                if v.at(each, "type", "id") == "translated-title"
            ),
            funders=v.distinct(
                v.funder(
                    v.at(each, "funder", "name"), each.get("code") or v.at(each, "award", "number")
                )
                for each in v.listed(about.get("grants") or about.get("funding"))
            ),
            open_access=v.open_access(
                None if access in (None, "metadata-only") else access == "open"
            ),
            file=_own_file(entry, str(kind.get("id") or kind.get("type")))
            if access == "open"
            else None,
        )


def _own_file(entry: Json, kind: str) -> OwnFile | None:
    """Its only file, or the only PDF of a text. One of a dataset's files is not the dataset."""
    files = entry.get("files")
    files = (
        list((files.get("entries") or {}).values()) if isinstance(files, dict) else v.listed(files)
    )
    if len(files) > 1 and kind.startswith(_ARE_TEXTS):
        files = [each for each in files if each["key"].lower().endswith(".pdf")]
    if len(files) != 1:
        return None
    (file,), about = files, entry["metadata"]
    listed = v.at(entry, "links", "files")
    usual = listed and f"{listed}/{quote(file['key'], safe='')}/content"
    # In InvenioRDM's form, `self` is the file's description.
    is_described = isinstance(entry["files"], dict)
    url = v.at(file, "links", "content") or (usual if is_described else v.at(file, "links", "self"))
    rights = v.listed(about.get("rights") or about.get("license"))
    licence = (
        re.sub(r"-[0-9]\.[0-9].*", "", str(v.at(rights[0], "id")).lower())
        if len(rights) == 1
        else None
    )
    md5 = re.fullmatch("md5:(.+)", str(file.get("checksum")))
    licence = _LICENCES.get(licence or "", licence)
    return OwnFile(url, file["key"], md5[1] if md5 else None, licence) if url else None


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
