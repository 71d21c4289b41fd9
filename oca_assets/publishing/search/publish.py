"""`oca publish`: load new indices, then move all their aliases in one request."""

import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from oca_assets.core.errors import OcaError
from oca_assets.core.progress import log
from oca_assets.core.settings import Level, Settings
from oca_assets.core.text import suggestion
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.reference import reference_set_of
from oca_assets.publishing.search.categories import categories_in, qualified_names
from oca_assets.publishing.search.client import OpenSearch, connect, exceptions, helpers
from oca_assets.publishing.search.documents import THEMATIC_COLLECTIONS, documents, mappings
from oca_assets.publishing.search.server import refuse_an_old_server, refuse_other_matches
from oca_assets.schema import observatory
from oca_assets.schema.articles import MERGED_DATA
from oca_assets.schema.columns import Table
from oca_assets.schema.indicators import JOURNAL_SCORES, METRICS
from oca_assets.schema.observatory import ENTITY_METRICS
from oca_assets.storage.results import Results

_ALIASES = {
    METRICS: "journal_metrics_by_{level}",
    JOURNAL_SCORES: "journal_scores_by_{level}",
    ENTITY_METRICS: "entity_metrics",
    MERGED_DATA: "merged_data",
}
# These are large, so they are indexed only if they are named.
_ON_REQUEST = {
    table.name: table
    for table in (
        *(observatory.OUTPUTS, observatory.ENTITY_COLLABORATIONS, observatory.ENTITY_ACCESS),
        *(observatory.ENTITY_OUTPUT_TYPES, observatory.ENTITY_FIELDS, observatory.ENTITY_SDGS),
    )
}
_MIXED = (
    "Its years were published from different results. A document's reference_set and release_date "
    "say what its scores are measured against."
)
# For the years that are kept. Version 0.1.0 wrote `journal.collection` as a list.
_UPDATE_KEPT = """
    def journal = ctx._source.journal, category = ctx._source.category;
    if (journal?.collection instanceof List) {
        journal.collections = journal.collection;
        journal.collection = journal.collections.stream()
            .filter(c -> !params.thematic.contains(c)).findFirst().orElse(journal.collections[0]);
    }
    if (category?.id != null) {
        category.name = category.name ?: category.id;
        category.id = params.names.getOrDefault(category.openalex_id, category.name);
    }
"""


@dataclass(frozen=True)
class _Load:
    table: Table
    level: Level | None
    alias: str
    index: str
    current: list[str]  # the indices behind the alias now


def _index_name(alias: str, stamp: str) -> str:
    # SciELO's site searches journal_metrics_by_*, which must never match an index being loaded.
    return f"oca-{alias}-{stamp}"


def publish(
    results: Results, settings: Settings, with_works: bool = False, names: Collection[str] = ()
) -> dict[str, int]:
    """Returns the number of documents behind each alias."""
    if settings.search_url is None:
        raise OcaError("give the server's URL, or set OCA_SEARCH_URL")
    for name in sorted(set(names) - set(_ON_REQUEST)):
        raise OcaError(f"--table cannot add {name} to an index; {suggestion(name, _ON_REQUEST)}")
    aliases = _ALIASES | {_ON_REQUEST[name]: name for name in names}
    results.require(
        METRICS,
        *(_ON_REQUEST[name] for name in names),
        *([MERGED_DATA] if with_works else []),
        optional=[JOURNAL_SCORES, MERGED_DATA],
        if_current=[ENTITY_METRICS],
    )
    stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")
    with connect(settings.search_url, settings) as client:
        refuse_an_old_server(client)
        loads = []
        for table in filter(results.has, aliases):
            if table is MERGED_DATA and not with_works:
                continue
            for level in results.levels(table):
                alias = aliases[table].format(level=level)
                loads.append(
                    _Load(
                        table,
                        level,
                        alias,
                        _index_name(alias, stamp),
                        _current(client, alias, results),
                    )
                )
        refuse_other_matches(client)
        try:
            counts = {load.alias: _fill(client, results, load) for load in loads}
        except BaseException:
            with suppress(exceptions.OpenSearchException, OcaError):
                client.indices.delete(
                    index=",".join(load.index for load in loads), ignore_unavailable=True
                )
            raise
        # `must_exist` fails the request if another publisher has moved the alias meanwhile.
        actions: list[dict[str, Any]] = [
            {"remove": {"index": index, "alias": load.alias, "must_exist": True}}
            for load in loads
            for index in load.current
        ]
        actions += [{"add": {"index": load.index, "alias": load.alias}} for load in loads]
        client.indices.update_aliases(body={"actions": actions})
        for load in loads:
            # The index that was replaced, and any that a killed load left.
            for index, held in client.indices.get_alias(index=_index_name(load.alias, "*")).items():
                if index < load.index and not held["aliases"]:
                    client.indices.delete(index=index)
            log.info(f"{load.alias} now has {counts[load.alias]:,} documents")
    return counts


def _current(client: OpenSearch, alias: str, results: Results) -> list[str]:
    if not client.indices.exists(index=alias):
        return []
    indices = client.indices.get_mapping(index=alias)
    if alias in indices:
        raise OcaError(
            f"{alias} is an index and not an alias; move its documents aside and delete it"
        )
    for index in indices.values():
        if index["mappings"].get("_meta", {}).get("synthetic", False) != results.home.is_synthetic:
            raise OcaError(
                f"{alias} and this home are not both synthetic or both real; they never mix"
            )
    return list(indices)


def _fill(client: OpenSearch, results: Results, load: _Load) -> int:
    rows = results.rows(load.table, load.level, with_workbook_columns=True)
    if load.table is observatory.OUTPUTS:  # one paper can list thousands of authors
        rows = rows.select("* EXCLUDE (details)")
    years = [p.year for p in results.partitions(load.table) if p.level == load.level]
    others = {"bool": {"must_not": {"terms": {"publication_year": years}}}}
    names = {}
    if load.table is METRICS and load.level:
        kept = categories_in(client, load.current, others) if load.current else {}
        names = qualified_names(results, load.level, kept)
    meta = {
        "synthetic": results.home.is_synthetic,
        "origin": results.origin,
        **_reference(client, results, load, others),
        # Of the years that were published last. Those that are kept can be from other results.
        **Citation.of(results).as_json(),
        "results_id_by_year": _earlier_ids(client, load)
        | dict.fromkeys(map(str, years), results.provenance.id),
    }
    client.indices.create(
        index=load.index, body={"mappings": mappings(load.table, rows) | {"_meta": meta}}
    )
    expected = results.db.count(rows)
    log.info(f"Loading {expected:,} documents into {load.index}")
    actions = (
        {"_index": load.index, "_id": id_, "_source": source}
        for id_, source in documents(results.db, load.table, rows, names)
    )
    # The helper retries documents that a busy server turns away only if it may go on past them.
    outcomes = helpers.streaming_bulk(
        client, actions, max_retries=6, initial_backoff=1, raise_on_error=False, yield_ok=False
    )
    for _, failure in outcomes:
        raise helpers.BulkIndexError("a document was refused", [failure])
    if load.current:
        expected += _carry_over(client, load, others, names, results.origin["release_date"])
    client.indices.refresh(index=load.index)
    if (found := client.count(index=load.index)["count"]) != expected:
        raise OcaError(
            f"{load.index} has {found:,} documents, not {expected:,}; no alias was moved"
        )
    return expected


def _earlier_ids(client: OpenSearch, load: _Load) -> dict[str, str]:
    indices = client.indices.get_mapping(index=load.alias).values() if load.current else ()
    each = (index["mappings"].get("_meta", {}).get("results_id_by_year", {}) for index in indices)
    return {year: id_ for ids in each for year, id_ in ids.items()}


def _reference(
    client: OpenSearch, results: Results, load: _Load, others: dict[str, Any]
) -> dict[str, str]:
    """What the index says of its scores must hold for the years that it keeps, too."""
    against = reference_set_of(results)
    if not load.current or not client.count(index=load.current, body={"query": others})["count"]:
        return {"reference_set": against.kind, "description": against.sentence}
    earlier = [
        index["mappings"].get("_meta", {})
        for index in client.indices.get_mapping(index=load.alias).values()
    ]
    if all(meta.get("description") == against.sentence for meta in earlier):
        return {"reference_set": against.kind, "description": against.sentence}
    is_one_kind = all(meta.get("reference_set") == against.kind for meta in earlier)
    if not is_one_kind and load.table is not MERGED_DATA:
        log.warning(
            f"{load.alias} keeps other years whose reference set may not be {against.kind}, so "
            "their scores do not compare with these"
        )
    return {"reference_set": against.kind if is_one_kind else "mixed", "description": _MIXED}


def _carry_over(
    client: OpenSearch,
    load: _Load,
    others: dict[str, Any],
    names: dict[str, str],
    release: str | None,
) -> int:
    """Copy the years that are not being published, on the server."""
    count: int = client.count(index=load.current, body={"query": others})["count"]
    if not count:
        return 0
    body: dict[str, Any] = {
        "source": {"index": load.current, "query": others},
        "dest": {"index": load.index},
    }
    if load.level:
        values = {"names": names, "thematic": THEMATIC_COLLECTIONS}
        body["script"] = {"source": _UPDATE_KEPT, "params": values}
    task = client.reindex(body=body, wait_for_completion=False)["task"]
    while not client.tasks.get(task_id=task)["completed"]:
        time.sleep(0.2)
    if release:
        older = {"bool": {"filter": others, "must_not": {"term": {"release_date": release}}}}
        if mixed := client.count(index=load.current, body={"query": older})["count"]:
            log.warning(
                f"{load.alias} keeps {mixed:,} documents of other years from another release"
            )
    return count
