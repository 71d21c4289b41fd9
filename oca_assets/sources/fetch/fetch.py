"""`oca fetch`: plan, then SciELO's records, the works, and the baselines of their cohorts."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from math import ceil
from pathlib import Path

from zlib_ng import gzip_ng

from oca_assets.core.database import Database, Relation, scratch_database
from oca_assets.core.errors import OcaError
from oca_assets.core.files import single_file
from oca_assets.core.progress import SECONDS_BETWEEN_LINES, Progress, log
from oca_assets.core.settings import Settings
from oca_assets.sources import baselines
from oca_assets.sources.articlemeta.records import load_records, no_records, open_articlemeta
from oca_assets.sources.fetch.articlemeta_api import (
    PER_SECOND,
    RECORD_SIZES,
    ArticleMetaApi,
    articlemeta_client,
)
from oca_assets.sources.fetch.cohorts import cohorts_of, count_cohorts
from oca_assets.sources.fetch.folder import (
    ARTICLES,
    WORKS,
    Record,
    Replies,
    fetching_into,
    read_record,
    refuse_other_query,
    refuse_strangers,
)
from oca_assets.sources.fetch.hierarchy import hierarchy_digest, works_have_moved
from oca_assets.sources.fetch.openalex_api import Json, OpenAlex, openalex_client, short_id
from oca_assets.sources.fetch.plan import make_plan
from oca_assets.sources.fetch.query import Kind, Query
from oca_assets.sources.fetch.works import fetch_works
from oca_assets.sources.openalex.layout import SnapshotFile
from oca_assets.sources.openalex.reader import convert

# Citations grow, so works and baselines that were counted further apart do not compare.
_LONGEST_FETCH = timedelta(days=30)
_MOVED = "OpenAlex has moved topics to other subfields or fields since this fetch began"


def fetch(kind: Kind, ids: Sequence[str], out: Path, settings: Settings) -> Record:
    """Fill `out`, or go on from where the same fetch stopped."""
    today, earlier = date.today(), read_record(out)
    query = Query.of(kind, ids, settings, earlier.began if earlier else today)
    refuse_other_query(out, earlier, query)
    if earlier is None:
        refuse_strangers(out)
    elif earlier.is_finished and all((out / name).exists() for name in earlier.files):
        log.info(f"{out} was fetched on {earlier.began}. For newer figures, choose a new folder")
        return earlier

    with (
        openalex_client(settings) as openalex,
        articlemeta_client(settings) as articlemeta,
        scratch_database(settings) as (db, scratch),
    ):
        # Before the folder is touched, so that a mistyped id or key leaves nothing behind.
        sought = "the list" if kind == "dois" else ", ".join(query.ids)
        log.info(f"Looking up {sought} at {openalex.name}")
        replies = Replies(scratch / "at-start")
        at_start = OpenAlex(openalex, replies)
        hierarchy = hierarchy_digest(at_start)
        if earlier and _can_resume(earlier, today, hierarchy):
            log.info(f"Resuming the fetch of {earlier.began}; what it saved is not asked again")
            record = earlier
        else:
            plan = make_plan(query, at_start, ArticleMetaApi(articlemeta, replies))
            record = Record(query=query, plan=plan, began=today, hierarchy=hierarchy)
        _announce(record)
        with fetching_into(out, record) as (replies, aside):
            apis = OpenAlex(openalex, replies), ArticleMetaApi(articlemeta, replies)
            record.counts, works = _write_files(record, aside, *apis, settings, db, scratch)
            at_end = OpenAlex(openalex, Replies(scratch / "at-end"))
            if hierarchy_digest(at_end) != hierarchy or works_have_moved(at_end, works):
                replies.forget_all()
                raise OcaError(f"{_MOVED}. Repeat the command, and it begins anew")
    return record


def _can_resume(earlier: Record, today: date, hierarchy: str) -> bool:
    if earlier.is_finished:  # and one of its files is gone
        return False
    if earlier.hierarchy is None:
        cause = "An earlier version began this fetch, and did not ask for all the works"
    elif earlier.hierarchy != hierarchy:
        cause = _MOVED
    elif today - earlier.began > _LONGEST_FETCH:
        cause = f"Citations have grown since this fetch began, on {earlier.began}"
    else:
        return True
    log.info(f"{cause}, so it begins anew")
    return False


def _announce(record: Record) -> None:
    plan = record.plan
    log.info(f"Fetching {'; '.join(plan.names)}")
    log.info(
        f"This takes about {plan.openalex_requests:,} requests to OpenAlex, which allows a free "
        "key 10,000 a day"
    )
    if plan.scielo_issns:
        least, most = (ceil(plan.articlemeta_records * size / 1e6) for size in RECORD_SIZES)
        log.info(
            f"It downloads about {least:,} to {most:,} MB from ArticleMeta: "
            f"{plan.articlemeta_records:,} records of all years, in {plan.articlemeta_requests:,} "
            f"requests, at most {PER_SECOND} a second"
        )


def _write_files(
    record: Record,
    aside: Path,
    openalex: OpenAlex,
    articlemeta: ArticleMetaApi,
    settings: Settings,
    db: Database,
    scratch: Path,
) -> tuple[dict[str, int], Relation]:
    """Returns how much was saved of each kind, and the works as a run will read them."""
    query, plan, progress, counts = record.query, record.plan, _Progress(), {}

    records = no_records(db).rows
    if documents := articlemeta.documents(plan.scielo_issns, partial(progress, "SciELO records")):
        counts["SciELO records"] = _write_lines(documents, aside / ARTICLES)
        dump = open_articlemeta(str(aside / ARTICLES))
        records = load_records(db, dump, "", scratch / "parsed", scratch).rows
    dois = [doi for (doi,) in records.select("unnest(dois)").distinct().order("1").fetchall()]

    if query.kind == "dois":
        dois = [each for each in query.ids if each.startswith("10.")]
    authors: set[str] = set()
    works = _noting_authors(fetch_works(openalex, query, plan, dois, progress), query, authors)
    counts["works"] = _write_lines(works, aside / WORKS)
    if not counts["works"]:
        raise OcaError(f"OpenAlex has none of {'; '.join(plan.names)}")
    record.plan = plan.model_copy(update={"whole": sorted({*plan.whole, *authors})})

    typed = _typed(db, aside / WORKS, scratch)
    cohorts = cohorts_of(db, typed, records, query, settings)
    counts["cohorts"] = len(cohorts)
    if query.kind == "dois" and (years := [cohort.year for cohort in cohorts]):
        record.years = min(years), max(years)
    log.info(f"Counting the world's citations in {len(cohorts):,} cohorts")
    baselines.write_baselines(
        count_cohorts(db, openalex, cohorts, query, plan.place, progress),
        baselines.Label.of("api", date.today(), settings),
        aside / baselines.FILE_NAME,
        works=typed,
    )
    return counts, typed


def _noting_authors(works: Iterable[Json], query: Query, found: set[str]) -> Iterator[Json]:
    """Adds the ids of the authors whose ORCIDs were asked for."""
    for work in works:
        for authorship in (work["authorships"] or ()) if query.kind == "orcid" else ():
            author = authorship.get("author") or {}
            if short_id(author.get("orcid") or "").upper() in query.ids:
                found.add(author.get("id") or author["orcid"])
        yield work


def _write_lines(records: Iterable[Json], path: Path) -> int:
    count = 0
    with gzip_ng.open(path, "wb", compresslevel=3) as file:
        for record in records:
            # Half a surrogate pair, which a title can hold, becomes "?".
            file.write(json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n")
            count += 1
    return count


def _typed(db: Database, works: Path, scratch: Path) -> Relation:
    file, typed = single_file(works), scratch / "works.parquet"
    convert(db, SnapshotFile(file, "works"), 0, typed, Progress("Reading the works", file.size))
    return db.parquet(typed)


class _Progress:
    def __init__(self) -> None:
        self._last_line = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        if done >= total > 0 or time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            log.info(f"{task}: {done:,} of {total:,}")
