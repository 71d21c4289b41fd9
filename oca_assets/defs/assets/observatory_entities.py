"""The observatory's tables of what each entity's outputs add up to."""

from functools import partial

from oca_assets.build.batch import Batch
from oca_assets.core.arrow_rows import Parts
from oca_assets.core.database import Relation
from oca_assets.core.sql import literal
from oca_assets.defs.table_asset import table_asset
from oca_assets.observatory import checks, leaders, metrics
from oca_assets.observatory.breakdowns import breakdown, goals, mentions
from oca_assets.observatory.collaborations import collaborations
from oca_assets.observatory.entities import Entities
from oca_assets.observatory.languages import compare_languages
from oca_assets.schema import observatory as tables

_MADE_OF = (tables.OUTPUTS, tables.OUTPUT_ENTITIES, tables.ENTITY_KEYS)
_entity_table = partial(table_asset, deps=_MADE_OF, joins_as_written=True, in_pieces=True)


def _entities(batch: Batch) -> Entities:
    return Entities(batch.db, *map(batch.read, _MADE_OF))


@_entity_table(
    tables.ENTITY_METRICS,
    code_version="2",
    checks={"access_classes": checks.check_access_classes, "normalisation": checks.check_world},
    preview=("entity_type", "entity_name", "outputs_count", "open_pct", "fractional_mncs_all_time"),
)
def entity_metrics(batch: Batch, organisations: Relation) -> Parts:
    given = organisations, batch.settings, batch.periods, batch.scratch
    return _entities(batch).by_years(metrics.entity_metrics, *given)


@_entity_table(tables.ENTITY_ACCESS, code_version="2")
def entity_access(batch: Batch) -> Parts:
    return _entities(batch).by_years(breakdown, "access_class")


@_entity_table(tables.ENTITY_OUTPUT_TYPES, code_version="2")
def entity_output_types(batch: Batch) -> Parts:
    return _entities(batch).by_years(breakdown, "output_type")


@_entity_table(tables.ENTITY_FIELDS, code_version="2")
def entity_fields(batch: Batch) -> Parts:
    return _entities(batch).by_years(breakdown, "field_id", "field")


@_entity_table(tables.ENTITY_SDGS, code_version="1")
def entity_sdgs(batch: Batch) -> Parts:
    return _entities(batch).by_years(goals)


@_entity_table(tables.ENTITY_MENTIONS, code_version="2")
def entity_mentions(batch: Batch, crossref_events: Relation) -> Parts:
    return mentions(_entities(batch), crossref_events)


@_entity_table(tables.ENTITY_COLLABORATIONS, code_version="2")
def entity_collaborations(batch: Batch, organisations: Relation) -> Parts:
    return _entities(batch).by_years(collaborations, organisations)


@_entity_table(
    tables.TOPIC_LEADERS,
    code_version="2",
    preview=("topic", "entity_type", "entity_name", "rank_by_top_weight", "open_pct"),
)
def topic_leaders(batch: Batch) -> Relation:
    return leaders.topic_leaders(_entities(batch))


@table_asset(tables.LANGUAGE_COMPARISONS, code_version="1")
def language_comparisons(batch: Batch, outputs: Relation, merged_data: Relation) -> Relation:
    periods, least = batch.periods, batch.settings.min_publications
    return compare_languages(batch.db, outputs, merged_data, periods.spans, least).select(
        f"*, {literal(periods.release_date)} AS release_date,"
        f" {literal(batch.reference_set)} AS reference_set"
    )
