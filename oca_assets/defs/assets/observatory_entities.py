"""The observatory's tables of what each entity's outputs add up to."""

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.settings import Settings
from oca_assets.defs.checks import Written
from oca_assets.defs.materialize import Events, materialize_in_shards
from oca_assets.defs.options import options
from oca_assets.defs.partition_files import Batch
from oca_assets.defs.resources import HomeResource
from oca_assets.indicators.cohorts import reference_set
from oca_assets.observatory import checks
from oca_assets.observatory.breakdowns import breakdown, mentions
from oca_assets.observatory.collaborations import collaborations
from oca_assets.observatory.entities import Entities
from oca_assets.observatory.leaders import topic_leaders as find_leaders
from oca_assets.observatory.metrics import entity_metrics as find_metrics
from oca_assets.schema import observatory as tables
from oca_assets.schema.checks import Finding

Context = dg.AssetExecutionContext

_GROUP = "observatory"


def entity_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    @dg.asset(
        **options(
            tables.ENTITY_METRICS,
            settings,
            _GROUP,
            checks={
                "access_classes": "The access classes add up to the outputs.",
                "normalisation": "The fractional figures put the reference set at 1.",
            },
        )
    )
    def entity_metrics(
        context: Context,
        home: HomeResource,
        output_entities: Relation,
        entity_keys: Relation,
        outputs: Relation,
        organisations: Relation,
        merged_data: Relation,
    ) -> Events:
        def normalisation(it: Written) -> Finding:
            bridge, rows, merged = map(it.in_year, (output_entities, outputs, merged_data))
            is_own = reference_set(it.stored.origin) != "baselines"
            return checks.check_world(it.db, it.rows, bridge, rows, merged, it.periods, is_own)

        yield from materialize_in_shards(
            context,
            home,
            lambda batch: find_metrics(
                _entities(home, batch, outputs, output_entities, entity_keys),
                organisations,
                home.settings,
                home.periods,
            ),
            checks={
                "access_classes": lambda it: checks.check_access_classes(it.db, it.rows),
                "normalisation": normalisation,
            },
            preview=(
                "entity_type",
                "entity_name",
                "outputs_count",
                "open_pct",
                "fractional_mncs_all_time",
            ),
        )

    @dg.asset(**options(tables.ENTITY_ACCESS, settings, _GROUP))
    def entity_access(
        context: Context,
        home: HomeResource,
        output_entities: Relation,
        entity_keys: Relation,
        outputs: Relation,
    ) -> Events:
        yield from _breakdown(context, home, output_entities, entity_keys, outputs, "access_class")

    @dg.asset(**options(tables.ENTITY_OUTPUT_TYPES, settings, _GROUP))
    def entity_output_types(
        context: Context,
        home: HomeResource,
        output_entities: Relation,
        entity_keys: Relation,
        outputs: Relation,
    ) -> Events:
        yield from _breakdown(context, home, output_entities, entity_keys, outputs, "output_type")

    @dg.asset(**options(tables.ENTITY_FIELDS, settings, _GROUP))
    def entity_fields(
        context: Context,
        home: HomeResource,
        output_entities: Relation,
        entity_keys: Relation,
        outputs: Relation,
    ) -> Events:
        yield from _breakdown(
            context, home, output_entities, entity_keys, outputs, "field_id", "field"
        )

    @dg.asset(**options(tables.ENTITY_MENTIONS, settings, _GROUP))
    def entity_mentions(
        context: Context,
        home: HomeResource,
        output_entities: Relation,
        entity_keys: Relation,
        outputs: Relation,
        crossref_events: Relation,
    ) -> Events:
        yield from materialize_in_shards(
            context,
            home,
            lambda batch: mentions(
                _entities(home, batch, outputs, output_entities, entity_keys), crossref_events
            ),
        )

    @dg.asset(**options(tables.ENTITY_COLLABORATIONS, settings, _GROUP))
    def entity_collaborations(
        context: Context,
        home: HomeResource,
        output_entities: Relation,
        entity_keys: Relation,
        outputs: Relation,
        organisations: Relation,
    ) -> Events:
        yield from materialize_in_shards(
            context,
            home,
            lambda batch: collaborations(
                _entities(home, batch, outputs, output_entities, entity_keys), organisations
            ),
        )

    @dg.asset(**options(tables.TOPIC_LEADERS, settings, _GROUP))
    def topic_leaders(
        context: Context,
        home: HomeResource,
        output_entities: Relation,
        entity_keys: Relation,
        outputs: Relation,
    ) -> Events:
        yield from materialize_in_shards(
            context,
            home,
            lambda batch: find_leaders(
                _entities(home, batch, outputs, output_entities, entity_keys)
            ),
            preview=("topic", "entity_type", "entity_name", "rank_by_top_weight", "open_pct"),
        )

    return [
        *(entity_metrics, entity_access, entity_output_types, entity_fields, entity_mentions),
        *(entity_collaborations, topic_leaders),
    ]


def _entities(
    home: HomeResource, batch: Batch, outputs: Relation, bridge: Relation, keys: Relation
) -> Entities:
    return Entities(batch.db, batch.of(outputs), batch.of(bridge), batch.of(keys), home.scratch)


def _breakdown(
    context: Context,
    home: HomeResource,
    bridge: Relation,
    keys: Relation,
    outputs: Relation,
    by: str,
    name: str | None = None,
) -> Events:
    yield from materialize_in_shards(
        context,
        home,
        lambda batch: breakdown(_entities(home, batch, outputs, bridge, keys), by, name),
    )
