"""The citation graph's outputs and links, in two passes that each hold one shard at a time.

The first pass goes through the scan. A work's row tells all about the citing end, and the few
merged outputs tell which output is cited. The second goes by the cited output, and looks it up
among only those of its own buckets.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from oca_assets.citations.shard_files import Shard, Shards, ranges_of, tally_of
from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Settings
from oca_assets.core.shards import in_buckets
from oca_assets.linking.journals import identified_works
from oca_assets.linking.outputs import output_versions, output_works
from oca_assets.schema.citations import BUCKETS, CITATION_LINKS, CITATION_NODES, DROP_REASONS
from oca_assets.sources.openalex.countable import is_countable
from oca_assets.sources.openalex.merged_works import surviving_works
from oca_assets.sources.openalex.scanned_files import ScannedFiles
from oca_assets.storage.loaded import Loaded


def citation_nodes(
    shards: Shards,
    scan: ScannedFiles,
    identities: Relation,
    article_links: Relation,
    settings: Settings,
) -> Loaded:
    """Beside the nodes it keeps one file, with the works that are not simply their own output."""
    db = shards.db

    def versions_among(files: Sequence[Path]) -> Relation:
        live = identified_works(db, scan.live_works(db, files), identities)
        found = output_versions(db, live, article_links)
        return db.query(
            "citations/versions.sql",
            live_works=live,
            versions=found,
            with_authors=settings.observatory,
        )

    versions_file = shards.build("versions", [scan.files], versions_among)
    versions = db.parquet(*versions_file)

    def nodes_of(files: Sequence[Path]) -> Relation:
        works = _graph_works(db, scan.live_works(db, files), identities, versions, settings)
        nodes = db.query("citations/nodes.sql", works=works, versions=versions, buckets=BUCKETS)
        return CITATION_NODES.cast(nodes).order("bucket")

    files = shards.build("nodes", shards.batches(scan.works_counts()), nodes_of)
    return shards.as_table(files, beside=versions_file)


def citation_links(
    shards: Shards,
    scan: ScannedFiles,
    identities: Relation,
    nodes: Relation,
    versions: Relation,
    settings: Settings,
) -> Loaded:
    """With the accounts of the references. `versions` is the file that `citation_nodes` keeps."""
    db = shards.db
    cited = db.parquet(*scan.files).select("unnest(referenced_works) AS work_number")
    survivors = surviving_works(db, scan.lists, cited)
    merged = db.store(db.query("citations/cited_as.sql", versions=versions, survivors=survivors))

    def references_of(files: Sequence[Path]) -> Shard:
        live = scan.live_works(db, files)
        citing = db.store(
            _graph_works(db, live, identities, versions, settings).select(
                "work_number, output_number, publication_year, journal_number, is_citable,"
                " author_numbers, is_dataset, len(referenced_works) AS listed_count,"
                " list_count(referenced_works) AS ids_count,"
                " list_distinct(referenced_works) AS cited_works"
            )
        )
        return Shard(
            db.query(
                "citations/references.sql",
                citing=citing,
                merged=merged,
                buckets=BUCKETS,
                with_authors=settings.observatory,
            ),
            _counts(db.query("citations/dropped_at_source.sql", live_works=live, citing=citing)),
        )

    # With the citing authors, a reference takes about twice the room.
    size = 2 if settings.observatory else 1
    counts = {file: size * count for file, count in scan.references_counts().items()}
    by_source = shards.build("references", shards.batches(counts), references_of)
    references = db.parquet(*by_source)

    def links_to(buckets: range) -> Shard:
        ends = {"references": in_buckets(references, buckets), "nodes": in_buckets(nodes, buckets)}
        links = CITATION_LINKS.cast(db.query("citations/links.sql", **ends))
        return Shard(
            # Sorted, the cited end takes next to no room, and one output's links are found at once.
            links.order("bucket, cited_number"),
            _counts(db.query("citations/dropped_at_target.sql", **ends)),
        )

    files = shards.build("links", ranges_of(db, size * db.count(references)), links_to)
    tally = tally_of([*by_source, *files])
    tally.update(_counts(db.parquet(*files).aggregate("sum(references_count - 1) AS same_link")))
    return replace(
        shards.as_table(files),
        read=tally["read"],
        filtered={reason: tally[reason] for reason in DROP_REASONS},
    )


def _graph_works(
    db: Database, live_works: Relation, identities: Relation, versions: Relation, settings: Settings
) -> Relation:
    works = output_works(db, identified_works(db, live_works, identities), versions)
    return db.query(
        "citations/graph_works.sql",
        output_works=works,
        versions=versions,
        is_countable=is_countable(settings),
        with_authors=settings.observatory,
    )


def _counts(one_row: Relation) -> dict[str, int]:
    (row,) = one_row.fetchall()
    return {name: count or 0 for name, count in zip(one_row.columns, row, strict=True)}
