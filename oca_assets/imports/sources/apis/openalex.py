"""OpenAlex, by day of publication: searching by the day on which a work was added is paid for."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from oca_assets.core.errors import OcaError
from oca_assets.core.http import Client
from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.apis.api import Api, Days, Json
from oca_assets.imports.sources.apis.patterns import all_phrases, has_wildcard
from oca_assets.imports.sources.apis.replies import KeptReplies
from oca_assets.imports.sources.names import present, typed_author
from oca_assets.schema.import_records import Affiliation, Author, Record
from oca_assets.sources.fetch.institutions import heads
from oca_assets.sources.fetch.openalex_api import OpenAlex, any_of, openalex_client, short_id

_BY_NAME = "raw_affiliation_strings.search:"


class OpenAlexWorks(Api):
    name = "openalex"
    title = "OpenAlex"
    _own_ids: frozenset[str] = frozenset()  # those that mark it and its parts in a lineage

    def secret_headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key('openalex_api_key')}"}

    @cached_property
    def client(self) -> Client:
        url = self.options.url or self.settings.openalex_api_url
        return openalex_client(self.settings.model_copy(update={"openalex_api_url": url}))

    def default_queries(self, replies: KeptReplies) -> list[str]:
        """OpenAlex has matched the names to ROR ids already, and a search costs ten lists."""
        if not self.institution.ror:
            names = " OR ".join(v.distinct(map(all_phrases, self.institution.names)))
            return [_BY_NAME + names] if names else []
        ids = map(short_id, self._find_own_ids(replies))
        return [f"authorships.institutions.lineage:{some}" for some in any_of(ids)]

    def by_orcids(self, orcids: Sequence[str]) -> str:
        return f"authorships.author.orcid:{'|'.join(orcids)}"

    def is_loose(self, query: str) -> bool:
        return query.startswith(_BY_NAME) and has_wildcard(self.institution)

    def entries(self, query: str, days: Days, replies: KeptReplies) -> list[Any]:
        api, self._own_ids = OpenAlex(self.client, replies), frozenset(self._find_own_ids(replies))
        dates = f"from_publication_date:{days.first},to_publication_date:{days.last}"
        works = api.listing("works", {"filter": f"{query.removeprefix('filter=')},{dates}"})
        return [_uncut(api, work) for work in works]

    def record(self, entry: Json) -> Record:
        source = v.at(entry, "primary_location", "source") or {}
        biblio = entry.get("biblio") or {}
        index = entry.get("abstract_inverted_index") or {}
        words = sorted((at, word) for word, positions in index.items() for at in positions)
        year = v.year(entry.get("publication_year"))
        first_page, last_page = biblio.get("first_page"), biblio.get("last_page")
        return Record(
            "openalex",
            v.last_step(entry["id"]) or "",
            title=v.prose(entry.get("title") or entry.get("display_name")),
            doi=v.text(entry.get("doi")),
            ids=v.ids(pmid=v.last_step(v.at(entry, "ids", "pmid"))),
            type=v.text(entry.get("type")),
            year=year,
            # The first of January is what it writes where it knows only the year.
            date=v.iso_date(str(entry.get("publication_date")).removesuffix("-01-01"), year),
            authors=present(map(self._author, v.listed(entry.get("authorships")))),
            authors_cut=bool(entry.get("is_authors_truncated")),
            journal=v.prose(source.get("display_name")),
            issns=v.texts(v.listed(source.get("issn"))),
            volume=v.text(biblio.get("volume")),
            issue=v.text(biblio.get("issue")),
            pages=v.pages(first_page, None if last_page == first_page else last_page),
            publisher=v.text(source.get("host_organization_name")),
            language=v.language(entry.get("language")),
            abstract=v.prose(" ".join(word for _, word in words)),
            url=v.text(v.at(entry, "primary_location", "landing_page_url")),
            funders=v.distinct(
                v.funder(
                    each.get("display_name") or each.get("funder_display_name"),
                    each.get("award_id"),
                )
                for each in v.listed(entry.get("funders") or entry.get("grants"))
            ),
            open_access=v.open_access(v.at(entry, "open_access", "is_oa")),
            is_retracted=bool(entry.get("is_retracted")),
        )

    def _find_own_ids(self, replies: KeptReplies) -> list[str]:
        if not self.institution.ror:
            return []
        params = {"filter": f"ror:{self.institution.ror}", "select": "id"}
        api = OpenAlex(self.client, replies)
        found = list(api.listing("institutions", params))
        if not found and not self.options.query:
            replies.forget_all()
            raise OcaError(f"OpenAlex has no institution with the ROR id {self.institution.ror}")
        return [id for each in found for id in heads(api, each["id"])]

    def _author(self, authorship: Json) -> Author | None:
        who = authorship.get("author") or {}
        matched = [self._affiliation(each) for each in v.listed(authorship.get("institutions"))]
        printed = map(v.prose, v.listed(authorship.get("raw_affiliation_strings")))
        return typed_author(
            authorship.get("raw_author_name") or who.get("display_name"),
            orcid=v.orcid(authorship.get("raw_orcid") or who.get("orcid")),
            ids=v.ids(openalex=v.last_step(who.get("id"))),
            affiliations=v.distinct([*matched, *(Affiliation(name) for name in printed if name)]),
        )

    def _affiliation(self, institution: Json) -> Affiliation:
        lineage = v.texts([institution.get("id"), *v.listed(institution.get("lineage"))])
        # A part of the institution has a ROR id of its own, and only its lineage shows whose it is.
        is_own = not self._own_ids.isdisjoint(lineage)
        rors = [v.last_step(institution.get("ror")), self.institution.ror if is_own else None]
        ids = [f"ror:{ror}" for ror in v.distinct(rors)]
        ids += [f"openalex:{v.last_step(each)}" for each in lineage]
        return Affiliation(v.text(institution.get("display_name")), tuple(ids))


def _uncut(api: OpenAlex, work: Json) -> Json:
    whole = api.uncut(work)
    return (whole or work) | {"is_authors_truncated": whole is None}
