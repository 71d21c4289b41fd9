"""The observatory's tables of what each entity's outputs add up to."""

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.settings import Settings
from oca_assets.defs.checks import Written
from oca_assets.defs.materialize import Events, materialize_in_shares
from oca_assets.defs.options import options
from oca_assets.defs.partition_files import Batch
from oca_assets.defs.resources import HomeResource
from oca_assets.indicators.cohorts import reference_set
from oca_assets.observatory import checks, entities
from oca_assets.observatory.collaborations import collaborations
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

        yield from materialize_in_shares(
            context,
            home,
            lambda batch: entities.entity_metrics(
                _entities(batch, output_entities, entity_keys),
                batch.of(outputs),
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
        yield from materialize_in_shares(
            context,
            home,
            lambda batch: entities.mentions(
                _entities(batch, output_entities, entity_keys), batch.of(outputs), crossref_events
            ),
        )

    @dg.asset(**options(tables.ENTITY_COLLABORATIONS, settings, _GROUP))
    def entity_collaborations(
        context: Context,
        home: HomeResource,
        output_entities: Relation,
        entity_keys: Relation,
        organisations: Relation,
    ) -> Events:
        yield from materialize_in_shares(
            context,
            home,
            lambda batch: collaborations(
                _entities(batch, output_entities, entity_keys), organisations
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
        yield from materialize_in_shares(
            context,
            home,
            lambda batch: entities.topic_leaders(
                _entities(batch, output_entities, entity_keys), batch.of(outputs)
            ),
            preview=("topic", "entity_type", "entity_name", "rank_by_top_weight", "open_pct"),
        )

    return [
        *(entity_metrics, entity_access, entity_output_types, entity_fields, entity_mentions),
        *(entity_collaborations, topic_leaders),
    ]


def _entities(batch: Batch, bridge: Relation, keys: Relation) -> entities.Entities:
    return entities.Entities(batch.db, batch.of(bridge), batch.of(keys))


def _breakdown(
    context: Context,
    home: HomeResource,
    bridge: Relation,
    keys: Relation,
    outputs: Relation,
    by: str,
    name: str | None = None,
) -> Events:
    yield from materialize_in_shares(
        context,
        home,
        lambda batch: entities.breakdown(
            _entities(batch, bridge, keys), batch.of(outputs), by, name
        ),
    )
