"""What follows from counting outputs by their entities.

Outputs and entities are joined and counted by their numbers, a share of the entities at a time.
Their ids and names come last, from `keys`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Settings
from oca_assets.core.shares import all_of, count_shares, cuts, in_ranges, in_shares
from oca_assets.observatory.funders import funding
from oca_assets.observatory.intervals import entity_intervals
from oca_assets.observatory.people import Directory
from oca_assets.schema.columns import Periods
from oca_assets.schema.observatory import ACCESS_CLASSES, ACCESS_ROUTES, LEADING_PERCENTS

LEADERS = 25


@dataclass(frozen=True)
class Entities:
    """The rows of `output_entities` and of `entity_keys`, for the same years."""

    db: Database
    bridge: Relation
    keys: Relation

    def by_shares(
        self, file: str, bytes_a_row: int, bytes_an_entity: int, **values: object
    ) -> Iterator[Relation]:
        """The rows of a query that gets each share's `bridge` and `keys`, and takes that memory."""
        for bridge, keys in self.shares(bytes_a_row, bytes_an_entity):
            yield self.db.query(file, bridge=bridge, keys=keys, **values)

    def shares(self, bytes_a_row: int, bytes_an_entity: int) -> Iterator[tuple[Relation, Relation]]:
        at = _cuts(self.db, self.bridge, bytes_a_row) | _cuts(self.db, self.keys, bytes_an_entity)
        bridges, keys = (in_ranges(r, "entity_number", at) for r in (self.bridge, self.keys))
        return zip(bridges, keys, strict=True)


def _cuts(db: Database, rows: Relation, bytes_each: int) -> set[int]:
    return cuts(db, rows, "entity_number", count_shares(db, db.count(rows) * bytes_each))


def entity_keys(db: Database, bridge: Relation, directory: Directory) -> Iterator[Relation]:
    authors = bridge.filter("entity_type = 'author'")  # the others are few, however many their rows
    at = _cuts(db, authors, 200 + directory.bytes_a_row(db))
    shares = in_ranges(bridge, "entity_number", at)
    return directory.named(db, [db.query("observatory/entity_keys.sql", bridge=b) for b in shares])


def entity_metrics(
    of: Entities, outputs: Relation, organisations: Relation, settings: Settings, periods: Periods
) -> Iterator[Relation]:
    values = {
        "classes": list(ACCESS_CLASSES),
        "routes": list(ACCESS_ROUTES),
        "percents": LEADING_PERCENTS,
        "periods": periods,
        "funding": funding(of.db, of.bridge, of.keys, organisations),
    }
    intervals = entity_intervals(of.db, of.bridge, of.keys, outputs, periods)
    figures = of.db.query("observatory/figures.sql", outputs=outputs, bridge=of.bridge, **values)
    return of.by_shares(
        "observatory/entity_metrics.sql",
        bytes_a_row=80,
        bytes_an_entity=2500,
        figures=of.db.store(figures),
        intervals=intervals,
        reference_set=_reference_set(outputs),
        min_publications=settings.min_publications,
        **values,
    )


def breakdown(
    of: Entities, outputs: Relation, by: str, name: str | None = None, amount: str | None = None
) -> Iterator[Relation]:
    """`outputs` have a row for each value of `by`, which `name` names. `amount` is added up."""
    values = {"by": by, "name": name, "amount": amount}
    categories = of.db.store(of.db.query("observatory/categories.sql", outputs=outputs, **values))
    placed = of.db.sql(
        """
        SELECT output_number, category, {% if amount %}{{ amount | name }}{% endif %}
        FROM {{ outputs }} JOIN {{ categories }} USING (publication_year, {{ by | name }})
        """,
        outputs=outputs,
        categories=categories,
        **values,
    )
    return of.by_shares(
        "observatory/breakdown.sql",
        bytes_a_row=80,
        bytes_an_entity=300,
        placed=of.db.store(placed),
        categories=categories,
        amount=amount,
    )


def mentions(of: Entities, outputs: Relation, events: Relation) -> Iterator[Relation]:
    mentioned = of.db.sql(
        """
        SELECT output_number, publication_year, mention_source,
            sum(records_count)::BIGINT AS mentions_count
        FROM {{ events }} JOIN (
            SELECT output_number, publication_year, unnest(credited_dois) AS doi FROM {{ outputs }}
            WHERE mentions_count > 0
        ) USING (doi)
        GROUP BY ALL
        """,
        outputs=outputs,
        events=events,
    )
    mentioned = of.db.store(mentioned)
    if not of.db.count(mentioned):  # so that the bridge is not read for nothing
        of = Entities(of.db, of.bridge.limit(0), of.keys.limit(0))
    return breakdown(of, mentioned, "mention_source", amount="mentions_count")


def topic_leaders(of: Entities, outputs: Relation) -> Relation:
    db = of.db
    topics = db.store(
        db.query("observatory/categories.sql", outputs=outputs, by="topic_id", name="topic")
    )
    placed = db.store(
        db.sql(
            """
            SELECT output_number, category, top_10pct_all_time_weight, citations_openalex,
                access_class <> 'closed' AS is_open
            FROM {{ outputs }} JOIN {{ topics }} USING (publication_year, topic_id)
            """,
            outputs=outputs,
            topics=topics,
        )
    )
    ranked = []
    for kind in ("author", "institution"):
        bridge = of.bridge.filter(f"entity_type = '{kind}'")
        ranked += [
            db.query("observatory/topic_ranks.sql", bridge=bridge, outputs=some, leaders=LEADERS)
            for some in in_shares(placed, "category", count_shares(db, db.count(bridge) * 300))
        ]
    return db.query(
        "observatory/topic_leaders.sql",
        ranked=all_of(db, map(db.store, ranked)),
        topics=topics,
        keys=of.keys,
        reference_set=_reference_set(outputs),
    )


def _reference_set(outputs: Relation) -> str | None:
    first = outputs.select("reference_set").limit(1).fetchall()
    return first[0][0] if first else None
