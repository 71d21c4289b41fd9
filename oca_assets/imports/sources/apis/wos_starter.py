"""Web of Science Starter, by the day on which a work first appeared, which may be as early access.

It gives no ORCID, affiliation or abstract.
"""

from typing import Any

from oca_assets.core.http import Params, found_at
from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.apis.api import Days, Json
from oca_assets.imports.sources.apis.paged import Page, Position
from oca_assets.imports.sources.apis.replies import KeptReplies
from oca_assets.imports.sources.apis.wos_expanded import Clarivate
from oca_assets.imports.sources.names import author, present
from oca_assets.imports.sources.vendor_ids import wos_id
from oca_assets.schema.import_records import Record


class _Page(Page):
    total: int = found_at("metadata", "total")
    entries: list[Any] = found_at("hits")


class WosStarter(Clarivate):
    name = "wos_starter"
    title = "Web of Science Starter"
    url = "https://api.clarivate.com/apis/wos-starter/v1"
    path = "documents"
    id_field = "uid"
    page_shape = _Page

    def default_queries(self, replies: KeptReplies) -> list[str]:
        return [f"OG=({self.any_name()})"]  # it cannot search addresses

    def params(self, query: str, days: Days, position: Position) -> Params:
        span = f"{days.first} {days.last}"  # the space is sent as the "+" that Clarivate asks for
        return {
            "db": "WOS",
            "q": query,
            "publishTimeSpan": span,
            "page": position.page,
            "limit": 50,
        }

    def record(self, entry: Json) -> Record:
        source, numbers = entry.get("source") or {}, entry.get("identifiers") or {}
        year = v.year(source.get("publishYear"))
        # `sourceTypes` are the words of Expanded and of the export files.
        types = v.texts(v.listed(entry.get("sourceTypes") or entry.get("types")))
        return Record(
            "wos",
            wos_id(entry.get("uid")) or "",
            title=v.prose(entry.get("title")),
            doi=v.text(numbers.get("doi")),
            ids=v.ids(pmid=numbers.get("pmid")),
            type="; ".join(types) or None,
            year=year,
            date=v.iso_date(source.get("publishMonth"), year),
            authors=present(
                author(each.get("displayName"), ids=v.ids(researcherid=each.get("researcherId")))
                for each in v.listed(v.at(entry, "names", "authors"))
            ),
            journal=v.text(source.get("sourceTitle")),
            issns=v.texts(map(numbers.get, ("issn", "eissn"))),
            isbns=v.isbns([numbers.get("isbn"), numbers.get("eisbn")]),
            volume=v.text(source.get("volume")),
            issue=v.text(source.get("issue")),
            pages=v.pages(v.at(source, "pages", "range")),
            article_number=v.text(source.get("articleNumber")),
            keywords=v.texts(v.listed(v.at(entry, "keywords", "authorKeywords"))),
        )
