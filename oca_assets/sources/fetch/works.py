"""The works of a plan, and those of its SciELO records' DOIs."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

from oca_assets.sources.fetch.folder import Plan
from oca_assets.sources.fetch.institutions import with_super_systems
from oca_assets.sources.fetch.openalex_api import Entity, Json, OpenAlex, any_of
from oca_assets.sources.fetch.query import Query
from oca_assets.sources.openalex.detail_fields import WORK_WITH_DETAILS
from oca_assets.sources.openalex.fields import WORK

# The API refuses the first two, and no list of authors is left cut.
_NOT_SELECTED = ("grants", "authors_count", "is_authors_truncated")
# A filter gives these characters a meaning, so such a DOI is asked for alone.
_FILTER_SYNTAX = re.compile(r'[,|":]')


class _Work(Entity):
    """Without these keys a work would pass for an uncited or uncounted one."""

    type: str | None
    publication_year: int | None
    cited_by_count: int | None
    primary_topic: Json | None
    locations: list[Any] | None


class _AuthoredWork(_Work):
    authorships: list[Any] | None


def selected_fields(query: Query) -> str:
    read = WORK_WITH_DETAILS if query.is_for_observatory else WORK
    return ",".join(name for name in read if name not in _NOT_SELECTED)


def fetch_works(
    openalex: OpenAlex,
    query: Query,
    plan: Plan,
    dois: Sequence[str],
    progress: Callable[[str, int, int], None],
) -> Iterator[Json]:
    """Each once."""
    select, shape = selected_fields(query), _AuthoredWork if query.is_for_observatory else _Work
    # The default order goes by citations, which can change while a list is read.
    params = {"select": select, "sort": "publication_date"}
    # A version in the expansion corpus adds to its article's citations, and a listed work there is
    # to be told from one that OpenAlex lacks.
    if plan.scielo_issns or query.kind == "dois":
        params["corpus"] = "all"

    def listed() -> Iterator[Json]:
        for number, filter in enumerate(plan.listings, 1):
            on_page = partial(progress, f"Works, list {number} of {len(plan.listings)}")
            yield from openalex.listing("works", params | {"filter": filter}, shape, on_page)

    def by_doi() -> Iterator[Json]:
        # All of them, since a second work can have the DOI of one that is here already.
        batches = list(any_of(doi for doi in dois if not _FILTER_SYNTAX.search(doi)))
        for number, batch in enumerate(batches, 1):
            yield from openalex.listing("works", params | {"filter": f"doi:{batch}"}, shape)
            progress("Lists of DOIs", number, len(batches))
        for doi in filter(_FILTER_SYNTAX.search, dois):
            if work := openalex.record(f"works/doi:{doi}", select):
                yield work

    seen: set[str] = set()
    for work in chain(listed(), by_doi()):
        if work["id"] not in seen and (whole := openalex.uncut(work)):
            seen.add(work["id"])
            yield with_super_systems(whole, plan.super_systems)
