"""Which of OpenAlex's sources are one journal."""

from collections.abc import Sequence

import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.linking.clusters import Clusters
from oca_assets.sources.openalex.placeholders import PLACEHOLDER_SOURCE
from oca_assets.sources.titles import normal_title

_MOVED = pa.schema({"source_number": pa.int64(), "number": pa.int64(), "rule": pa.string()})


def journal_identities(
    db: Database,
    live_works: Relation,
    merged_sources: Relation,
    same_journals: Sequence[tuple[int, int]] = (),
) -> Relation:
    """`same_journals` are the pairs of sources that corrections join."""
    db.define(normal_title)
    forms = db.store(db.query("linking/source_forms.sql", live_works=live_works))
    merges = merged_sources.filter(
        f"source_number NOT IN (survivor, {PLACEHOLDER_SOURCE})"
    ).fetchall()
    merged_away = {source for source, _ in merges}
    clusters = Clusters()
    for pair in merges:
        clusters.join_group(pair)
    # OpenAlex deletes a source by merging it into the placeholder. Its namesakes live on.
    deleted = clusters.find(PLACEHOLDER_SOURCE)
    for (namesakes,) in db.query("linking/namesakes.sql", forms=forms).fetchall():
        clusters.join_group(source for source in namesakes if clusters.find(source) != deleted)

    by_rule = {source: min(members) for members in clusters.groups() for source in members}
    if same_journals:
        # An id that is no journal here is a slip, and must not become a journal's id.
        known = {source for (source,) in forms.select("source_number").fetchall()} | by_rule.keys()
        for pair in same_journals:
            if all(source in known and clusters.find(source) != deleted for source in pair):
                clusters.join_group(pair)

    def rule(source: int, survivor: int) -> str:
        if by_rule.get(source, source) != by_rule.get(survivor, survivor):
            return "correction"
        return "merged" if source in merged_away else "issn_l_and_title"

    moved = []
    for members in clusters.groups():
        # Only in a circle of merges is every member merged away.
        survivor = min(set(members) - merged_away or members)
        number = None if PLACEHOLDER_SOURCE in members else survivor
        moved += [
            (source, number, rule(source, survivor)) for source in members if source != number
        ]
    rows = pa.Table.from_pylist(
        [dict(zip(_MOVED.names, row, strict=True)) for row in moved], _MOVED
    )
    return db.query("linking/journal_identities.sql", forms=forms, moved=db.store_arrow(rows))


def identified_works(db: Database, live_works: Relation, identities: Relation) -> Relation:
    """`live_works`, with `journals[1]` as the journal that the work counts for."""
    moved = db.sql("FROM {{ identities }} WHERE rule IS NOT NULL", identities=identities)
    if not db.count(moved):
        return live_works
    deleted = moved.filter("journal IS NULL").select("source_number").fetchall()
    return db.query(
        "linking/identified_works.sql",
        live_works=live_works,
        moved=moved,
        deleted=[number for (number,) in deleted],
    )


def journal_facts(db: Database, identities: Relation, links: Relation) -> Relation:
    return db.store(db.query("linking/journal_facts.sql", identities=identities, links=links))


def listed_journals(
    db: Database, workbook: Relation, journals: Relation, years: Sequence[int]
) -> Relation:
    """`journals` has `journal_id`, `journal_other_ids` and `journal_issns`. A row without a year
    is given for each of `years`."""
    return db.query(
        "linking/listed_journals.sql", workbook=workbook, journals=journals, years=years
    )
