"""The table `entity_metrics`, for every kind of entity. `entity_metrics.sql` is its query."""

from pathlib import Path

from oca_assets.core.arrow_rows import Parts, in_parts
from oca_assets.core.database import Relation
from oca_assets.core.settings import Settings
from oca_assets.core.shards import set_aside
from oca_assets.core.sql import Sql, render_file
from oca_assets.indicators.scoring import score_units
from oca_assets.observatory.entities import Entities
from oca_assets.observatory.funders import funding
from oca_assets.observatory.outputs import reference_set_of
from oca_assets.schema import observatory as tables
from oca_assets.schema.columns import Periods

_BYTES_A_ROW, _BYTES_AN_ENTITY = 150, 2000
# "Field-normalised scores" come twice: with each output in full, and weighted by the entity's part.
_COUNTINGS = {"": Sql("in_full"), "fractional_": Sql("in_part")}
# Authors are most of the entities, and journals have their intervals in `journal_scores`.
_HAS_INTERVAL = Sql(
    "entity_type IN ('country', 'institution', 'funder', 'publisher',"
    " 'scielo', 'collection', 'language', 'scielo_language')"
)


def entity_metrics(
    of: Entities, organisations: Relation, settings: Settings, periods: Periods, scratch: Path
) -> Parts:
    db = of.db
    funded = funding(db, of.output_entities, of.entity_keys, organisations)
    common = {"periods": periods, "tables": tables, "funding": funded}
    counted = Sql(render_file("observatory/entity_counts.sql", common))
    described = db.query("observatory/output_facts.sql", of=of, **common)
    with set_aside(db, described, scratch) as facts:
        for some in of.shards(_BYTES_A_ROW, _BYTES_AN_ENTITY):
            rows = db.query("observatory/entity_outputs.sql", facts=facts, of=some)
            unit, percents = ("entity_number", "publication_year"), tables.LEADING_PERCENTS
            fewest = settings.min_publications
            counts = score_units(
                db, rows, unit, periods.spans, percents, _COUNTINGS, _HAS_INTERVAL, fewest, counted
            )
            metrics = db.query(
                "observatory/entity_metrics.sql",
                counts=counts,
                entity_keys=some.entity_keys,
                min_publications=fewest,
                reference_set=reference_set_of(of.outputs),
                **common,
            )
            yield from in_parts(metrics)
