"""Crossref, by the day on which a DOI was registered."""

import re
from collections.abc import Sequence
from typing import Any

from oca_assets.core.http import Params, found_at
from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.apis.api import Days, Json
from oca_assets.imports.sources.apis.paged import Page, PagedApi, Position
from oca_assets.imports.sources.apis.patterns import phrases
from oca_assets.imports.sources.apis.replies import KeptReplies
from oca_assets.imports.sources.names import author, group_author, present
from oca_assets.schema.import_records import Affiliation, Author, Record
from oca_assets.sources.accents import unaccented

_BY_AFFILIATION = "query.affiliation="
_HEADING = re.compile(r"(?i)^<jats:title>\s*(?:abstract|summary)\W*</jats:title>")
_COMMON_WORDS = (
    *("univ", "instit", "college", "school", "hochschule", "ecole", "escola", "escuela", "facul"),
    *("nation", "nacion", "federal", "state", "estadual", "cent", "research", "scien", "techn"),
    *("polytech", "politec", "hospital", "medic", "academ", "funda", "foundation"),
)


class _Page(Page):
    total: int = found_at("message", "total-results")
    entries: list[Any] = found_at("message", "items")
    next_cursor: str | None = found_at("message", "next-cursor", default=None)


class Crossref(PagedApi):
    name = "crossref"
    title = "Crossref"
    url = "https://api.crossref.org"
    path = "works"
    per_second = 1  # under every limit that it announces; a page holds 1,000 works
    id_field = "DOI"
    page_shape = _Page

    def default_queries(self, replies: KeptReplies) -> list[str]:
        """Few publishers send ROR ids. A search by name finds any one of its words."""
        words = v.distinct(word for name in self.institution.names for word in _telling_word(name))
        by_id = [f"ror-id:{self.institution.ror}"] if self.institution.ror else []
        return by_id + ([_BY_AFFILIATION + " ".join(words)] if words else [])

    def by_orcids(self, orcids: Sequence[str]) -> str:
        return ",".join(f"orcid:{orcid}" for orcid in orcids)  # a filter that repeats means "or"

    def is_loose(self, query: str) -> bool:
        return query.startswith(_BY_AFFILIATION)

    def params(self, query: str, days: Days, position: Position) -> Params:
        dates = f"from-created-date:{days.first},until-created-date:{days.last}"
        params: dict[str, str | int] = {"filter": dates, "rows": 1000, "cursor": position.cursor}
        if query.startswith("query"):
            field, _, words = query.partition("=")
            params[field] = words
        else:
            params["filter"] = f"{query.removeprefix('filter=')},{dates}"
        return params | {"mailto": self.institution.email} if self.institution.email else params

    def record(self, entry: Json) -> Record:
        def first(field: str) -> str | None:
            return v.prose(next(iter(v.listed(entry.get(field))), None))

        title, subtitle = first("title"), first("subtitle")
        if title and subtitle and subtitle.casefold() not in title.casefold():
            title = f"{title.rstrip(':')}: {subtitle}"
        # A thesis may have only the day on which it was approved.
        dates = (v.at(entry, field, "date-parts") for field in ("issued", "published", "approved"))
        issued = "-".join(map(str, next((d[0] for d in dates if d and d[0] and d[0][0]), ())))
        return Record(
            "crossref",
            (v.text(entry.get("DOI")) or "").lower(),
            title=title,
            doi=v.text(entry.get("DOI")),
            type=v.text(entry.get("type")),
            year=v.year(issued),
            date=v.iso_date(issued),
            authors=present(map(_author, v.listed(entry.get("author")))),
            affiliations=v.distinct(map(_affiliation, v.listed(entry.get("institution")))),
            journal=first("container-title"),
            issns=v.texts(v.listed(entry.get("ISSN"))),
            isbns=v.isbns(entry.get("ISBN")),
            volume=v.text(entry.get("volume")),
            issue=v.text(entry.get("issue")),
            pages=v.pages(entry.get("page")),
            article_number=v.text(entry.get("article-number")),
            publisher=first("publisher"),
            language=v.language(entry.get("language")),
            abstract=v.prose(_HEADING.sub("", v.text(entry.get("abstract")) or "")),
            other_titles=v.distinct(
                map(
                    v.prose,
                    [*v.listed(entry.get("title"))[1:], *v.listed(entry.get("original-title"))],
                )
            ),
            funders=v.distinct(
                v.funder(each.get("name"), each.get("award"))
                for each in v.listed(entry.get("funder"))
            ),
            is_retracted=any(
                each.get("type") in ("retraction", "withdrawal", "removal")
                for each in v.listed(entry.get("updated-by"))
            ),
        )


def _telling_word(name: str) -> tuple[str, ...]:
    """A word that few other institutions have in their names, with and without its accents."""

    def rarity(word: str) -> tuple[bool, int]:
        is_common = unaccented(word).startswith(_COMMON_WORDS) or word in ("the", "of", "de")
        return not is_common and len(word) > 2, len(word)

    word = max(" ".join(phrases(name)).lower().split(), key=rarity, default="")
    return v.distinct([word, unaccented(word)])


def _affiliation(listed: Json) -> Affiliation:
    rors = (each.get("id") for each in v.listed(listed.get("id")) if each.get("id-type") == "ROR")
    return Affiliation(v.prose(listed.get("name")), v.ids(ror=v.last_step(next(rors, None))))


def _author(person: Json) -> Author | None:
    affiliations = v.distinct(map(_affiliation, v.listed(person.get("affiliation"))))
    if person.get("name"):
        return group_author(person["name"], affiliations=affiliations)
    return author(
        None,
        person.get("family"),
        person.get("given"),
        orcid=v.orcid(person.get("ORCID")),
        affiliations=affiliations,
    )
