"""The works of a plan, and those of its SciELO records' DOIs."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from oca_assets.sources.fetch.folder import Plan
from oca_assets.sources.fetch.openalex_api import PAGE, Json, OpenAlex, any_of, short_id
from oca_assets.sources.fetch.query import Query
from oca_assets.sources.openalex.detail_fields import WORK_WITH_DETAILS
from oca_assets.sources.openalex.fields import WORK

# The API refuses the first two, and no list of authors is left cut.
_NOT_SELECTED = ("grants", "authors_count", "is_authors_truncated")
_REQUESTS_OF_A_DAY = 1000  # without a key
# A filter gives these characters a meaning, so such a DOI is asked for alone.
_FILTER_SYNTAX = re.compile(r'[,|":]')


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
    select = selected_fields(query)
    params = {"select": select}
    # The default order goes by citations, which change between the days of a long fetch.
    if plan.openalex_requests > _REQUESTS_OF_A_DAY:
        params["sort"] = "publication_date"
    if plan.scielo_issns:  # a version in the expansion corpus adds to its article's citations
        params["corpus"] = "all"

    def listed() -> Iterator[Json]:
        for number, filter in enumerate(plan.listings, 1):
            on_page = partial(progress, f"Works, list {number} of {len(plan.listings)}")
            yield from openalex.listing("works", params | {"filter": filter}, on_page)

    def by_doi() -> Iterator[Json]:
        # All of them, since a second work can have the DOI of one that is here already.
        batches = list(any_of(doi for doi in dois if not _FILTER_SYNTAX.search(doi)))
        for number, batch in enumerate(batches, 1):
            yield from openalex.listing("works", params | {"filter": f"doi:{batch}"})
            progress("Lists of SciELO's DOIs", number, len(batches))
        for doi in filter(_FILTER_SYNTAX.search, dois):
            if work := openalex.record(f"works/doi:{doi}", select):
                yield work

    seen: set[str] = set()
    for work in chain(listed(), by_doi()):
        if work["id"] not in seen and (whole := _with_all_authors(openalex, work)):
            seen.add(work["id"])
            yield whole


def _with_all_authors(openalex: OpenAlex, work: Json) -> Json | None:
    """None for a work that OpenAlex has deleted or merged away since it listed it."""
    if len(work.get("authorships") or ()) < PAGE:
        return work
    alone = openalex.record(f"works/{short_id(work['id'])}", "id,authorships")
    return work | alone if alone and alone["id"] == work["id"] else None
