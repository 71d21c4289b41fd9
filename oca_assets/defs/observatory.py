"""The observatory's assets, which exist only when it is switched on."""

from oca_assets.core.database import Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.files import Location, fingerprint, single_file
from oca_assets.defs.recipe import Built, Deferred, Recipe, Step, recipe
from oca_assets.defs.standard_checks import row_count
from oca_assets.linking.journals import identified_works
from oca_assets.observatory import checks, entities
from oca_assets.observatory.bridge import output_entities as find_entities
from oca_assets.observatory.organisations import organisations as find_organisations
from oca_assets.observatory.outputs import outputs as find_outputs
from oca_assets.schema import linked
from oca_assets.schema import observatory as tables
from oca_assets.schema.checks import Finding
from oca_assets.schema.columns import Table
from oca_assets.sources.accounting import Loaded
from oca_assets.sources.groups import load_groups
from oca_assets.sources.linked.dumps import LinkedDump

_GROUP = "observatory"


def _dump(table: Table) -> Recipe:
    @recipe(table, "observatory_sources")
    def read(step: Step) -> Deferred:
        path = getattr(step.settings, table.name)
        if path is None:
            return Deferred({table.name: None}, lambda: Loaded(step.db.empty(table.types())))
        location = Location.parse(path, step.settings.s3_anonymous)
        dump = LinkedDump(table, location, step.warehouse.home.cache(table))
        return Deferred(
            {table.name: dump.fingerprint()}, lambda: dump.load(step.db, step.warehouse.scratch)
        )

    @read.check("match_rate", blocking=False)
    def _(step: Step, built: Built, openalex_scan: Relation) -> Finding:
        """At least half of its identifiers are in the snapshot, or half of the snapshot's in it."""
        if table is linked.ROR:
            institutions = "flatten([a.institutions FOR a in details.authorships])"
            theirs, ours = "ror AS key", f"unnest({institutions}).ror AS key"
        else:
            theirs = ours = "doi AS key"
        return checks.check_match_rate(
            step.db, built.rows.select(theirs), openalex_scan.select(ours)
        )

    return read


@recipe(linked.INSTITUTION_GROUPS, "observatory_sources")
def institution_groups(step: Step) -> Deferred:
    path = step.settings.groups
    return Deferred(
        {"groups": path and fingerprint([single_file(path)])}, lambda: load_groups(step.db, path)
    )


def _with_details(step: Step, openalex_scan: Relation) -> Relation:
    if not step.origin.get("has_details"):
        raise OcaError(
            "Materialize openalex_scan first: it was read without the observatory's details"
        )
    return openalex_scan


@recipe(tables.ORGANISATIONS, _GROUP)
def organisations(
    step: Step, openalex_scan: Relation, crossref: Relation, ror: Relation
) -> Relation:
    return find_organisations(step.db, _with_details(step, openalex_scan), crossref, ror)


@recipe(
    tables.OUTPUTS,
    _GROUP,
    ("output_id", "output_type", "title", "access_class", "citations_openalex", "score_all_time"),
)
def outputs(
    step: Step,
    openalex_scan: Relation,
    journal_identities: Relation,
    article_links: Relation,
    merged_data: Relation,
    crossref: Relation,
    unpaywall: Relation,
    opencitations: Relation,
    crossref_events: Relation,
) -> Relation:
    dumps = {
        "crossref": crossref,
        "unpaywall": unpaywall,
        "opencitations": opencitations,
        "crossref_events": crossref_events,
    }
    live = identified_works(step.db, _with_details(step, openalex_scan), journal_identities)
    merged = step.in_years(merged_data)
    return find_outputs(step.db, live, article_links, merged, dumps, step.years, step.periods)


outputs.check("row_count", blocking=False)(row_count)


@outputs.check("conservation")
def _(step: Step, built: Built, merged_data: Relation) -> Finding:
    """Every journal article of `merged_data` is an output, with the same citations."""
    return checks.check_outputs(step.db, built.rows, step.in_years(merged_data))


@outputs.check("missing_details", blocking=False)
def _(step: Step, built: Built) -> Finding:
    """The works say how open they are and how many authors they have."""
    return checks.check_missing_details(step.db, built.rows)


@recipe(tables.OUTPUT_ENTITIES, _GROUP)
def output_entities(
    step: Step,
    outputs: Relation,
    organisations: Relation,
    crossref: Relation,
    institution_groups: Relation,
) -> Relation:
    return find_entities(
        step.db, step.in_years(outputs), organisations, crossref, institution_groups
    )


@output_entities.check("weights")
def _(step: Step, built: Built) -> Finding:
    """An output's fractional weights of one kind never exceed 1."""
    return checks.check_weights(step.db, built.rows)


@recipe(
    tables.ENTITY_METRICS,
    _GROUP,
    (
        "entity_type",
        "entity_name",
        "outputs_count",
        "open_pct",
        "citations_openalex",
        "fractional_mncs_all_time",
        "fractional_pp_top_10pct_all_time",
    ),
)
def entity_metrics(step: Step, output_entities: Relation, outputs: Relation) -> Relation:
    bridge, rows = step.in_years(output_entities), step.in_years(outputs)
    return entities.entity_metrics(step.db, bridge, rows, step.settings, step.periods)


@entity_metrics.check("access_classes")
def _(step: Step, built: Built) -> Finding:
    """The access classes add up to the outputs."""
    return checks.check_access_classes(step.db, built.rows)


@entity_metrics.check("normalisation")
def _(
    step: Step, built: Built, output_entities: Relation, outputs: Relation, merged_data: Relation
) -> Finding:
    """The fractional figures of all countries, and of all institutions, put the world at 1."""
    bridge, rows, merged = map(step.in_years, (output_entities, outputs, merged_data))
    return checks.check_world(step.db, built.rows, bridge, rows, merged, step.periods)


def _breakdown(table: Table, also: str = "") -> Recipe:
    @recipe(table, _GROUP)
    def count(step: Step, output_entities: Relation, outputs: Relation) -> Relation:
        bridge, rows = step.in_years(output_entities), step.in_years(outputs)
        return entities.breakdown(step.db, bridge, rows, table.key[-1], also)

    return count


@recipe(tables.ENTITY_MENTIONS, _GROUP)
def entity_mentions(
    step: Step, output_entities: Relation, outputs: Relation, crossref_events: Relation
) -> Relation:
    return entities.mentions(
        step.db, step.in_years(output_entities), step.in_years(outputs), crossref_events
    )


@recipe(tables.ENTITY_COLLABORATIONS, _GROUP)
def entity_collaborations(
    step: Step, output_entities: Relation, organisations: Relation
) -> Relation:
    return entities.collaborations(step.db, step.in_years(output_entities), organisations)


@recipe(
    tables.TOPIC_LEADERS,
    _GROUP,
    ("topic", "entity_type", "entity_name", "rank_by_top_weight", "top_10pct_weight", "open_pct"),
)
def topic_leaders(step: Step, output_entities: Relation, outputs: Relation) -> Relation:
    return entities.topic_leaders(step.db, step.in_years(output_entities), step.in_years(outputs))


RECIPES = (
    *map(
        _dump,
        (
            linked.CROSSREF,
            linked.UNPAYWALL,
            linked.OPENCITATIONS,
            linked.CROSSREF_EVENTS,
            linked.ROR,
        ),
    ),
    *(institution_groups, organisations, outputs, output_entities, entity_metrics),
    *map(_breakdown, (tables.ENTITY_ACCESS, tables.ENTITY_OUTPUT_TYPES)),
    _breakdown(tables.ENTITY_FIELDS, "min(field) AS field"),
    *(entity_mentions, entity_collaborations, topic_leaders),
)
