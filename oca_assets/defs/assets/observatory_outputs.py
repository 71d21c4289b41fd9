"""The observatory's outputs, and the entities that each of them has."""

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.core.shards import joins_as_written
from oca_assets.defs.assets.baselines import baselines_for, partial_journals_for
from oca_assets.defs.checks import ROW_COUNT, row_count
from oca_assets.defs.materialize import Events, materialize, materialize_in_shards, partitions_in
from oca_assets.defs.one_pass import in_one_pass
from oca_assets.defs.optional_entities import entity_deps, entity_rows
from oca_assets.defs.options import options
from oca_assets.defs.partition_files import Batch
from oca_assets.defs.resources import HomeResource
from oca_assets.indicators.cohorts import Reference, reference_set
from oca_assets.linking.changes import years_of_changed_versions
from oca_assets.linking.journals import identified_works
from oca_assets.observatory import checks
from oca_assets.observatory.bridge import output_entities as find_entities
from oca_assets.observatory.keys import entity_keys as find_keys
from oca_assets.observatory.organisations import organisations as find_organisations
from oca_assets.observatory.outputs import described_versions, works_of_outputs
from oca_assets.observatory.outputs import outputs as find_outputs
from oca_assets.observatory.people import Directory
from oca_assets.observatory.people import people as find_people
from oca_assets.schema import observatory as tables
from oca_assets.schema.entities import OPENALEX_FUNDERS, OPENALEX_INSTITUTIONS, OPENALEX_PUBLISHERS
from oca_assets.schema.people import PEOPLE
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.openalex.scan import has_details
from oca_assets.storage.partitions import Partition

Context = dg.AssetExecutionContext

_OF_ORGANISATIONS = (OPENALEX_FUNDERS, OPENALEX_INSTITUTIONS, OPENALEX_PUBLISHERS)
_GROUP = "observatory"


def _with_details(home: HomeResource, openalex_scan: Relation) -> Relation:
    scan = home.tables.get(OPENALEX_SCAN.name)
    if not (scan and has_details(scan)):
        raise OcaError(
            "Materialize openalex_scan first: it was read without the observatory's details"
        )
    return openalex_scan


def output_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    @dg.asset(
        deps=entity_deps(settings, *_OF_ORGANISATIONS),
        **options(tables.ORGANISATIONS, settings, _GROUP),
    )
    def organisations(
        context: Context,
        home: HomeResource,
        openalex_scan: Relation,
        crossref: Relation,
        ror: Relation,
        funder_registry: Relation,
    ) -> Events:
        loaded = {table.name: entity_rows(context, home, table) for table in _OF_ORGANISATIONS}
        yield from materialize(
            context,
            home,
            lambda _: find_organisations(
                home.db,
                _with_details(home, openalex_scan),
                crossref,
                ror,
                funder_registry,
                **loaded,
            ),
        )

    @dg.asset(**options(PEOPLE, settings, _GROUP))
    def people(
        context: Context, home: HomeResource, openalex_scan: Relation, orcid: Relation
    ) -> Events:
        yield from materialize_in_shards(
            context, home, lambda _: find_people(home.db, _with_details(home, openalex_scan), orcid)
        )

    @dg.asset(**options(tables.OUTPUT_VERSIONS, settings, _GROUP))
    def output_versions(
        context: Context,
        home: HomeResource,
        openalex_scan: Relation,
        journal_identities: Relation,
        article_links: Relation,
    ) -> Events:
        def rows(_: Batch) -> Relation:
            live = identified_works(home.db, _with_details(home, openalex_scan), journal_identities)
            return described_versions(home.db, live, article_links)

        def years_touched(old: Relation, new: Relation) -> list[int]:
            return years_of_changed_versions(home.db, old, new, openalex_scan)

        with joins_as_written(home.db):
            yield from materialize(context, home, rows, years_touched=years_touched)

    @dg.asset(
        deps=["cohort_baselines"],
        **options(
            tables.OUTPUTS,
            settings,
            _GROUP,
            checks={"conservation": "Every journal article is an output, with the same citations."},
            warnings=ROW_COUNT
            | {
                "missing_details": "The works say how open they are and how many authors they have."
            },
        ),
    )
    def outputs(
        context: Context,
        home: HomeResource,
        openalex_scan: Relation,
        journal_identities: Relation,
        output_versions: Relation,
        article_links: Relation,
        merged_data: Relation,
        crossref: Relation,
        unpaywall: Relation,
        opencitations: Relation,
        crossref_events: Relation,
        orcid: Relation,
    ) -> Events:
        by_subfield = [Partition.of(each.year, "subfield") for each in partitions_in(context)]
        cohort_baselines = baselines_for(context, home, merged_data, by_subfield)

        def live() -> Relation:
            return identified_works(home.db, _with_details(home, openalex_scan), journal_identities)

        works = in_one_pass(
            home, lambda of: works_of_outputs(home.db, live(), output_versions, of.years)
        )

        def rows(batch: Batch) -> Relation:
            dumps = {
                "crossref": crossref,
                "unpaywall": unpaywall,
                "opencitations": opencitations,
                "crossref_events": crossref_events,
                "orcid": orcid,
            }
            merged = batch.of(merged_data)
            reference = Reference(reference_set(home.current), batch.of(cohort_baselines))
            return find_outputs(
                home.db,
                live(),
                works(batch),
                output_versions,
                article_links,
                merged,
                reference,
                dumps,
                batch.years,
                home.periods,
            )

        yield from materialize_in_shards(
            context,
            home,
            rows,
            checks={
                "conservation": lambda it: checks.check_outputs(
                    it.db, it.rows, it.in_year(merged_data)
                ),
                "row_count": row_count,
                "missing_details": lambda it: checks.check_missing_details(it.db, it.rows),
            },
            preview=("output_id", "output_type", "title", "access_class", "citations_openalex"),
        )

    @dg.asset(
        deps=["partial_journals"],
        **options(
            tables.OUTPUT_ENTITIES,
            settings,
            _GROUP,
            checks={"weights": "An output's fractional weights of one kind never exceed 1."},
        ),
    )
    def output_entities(
        context: Context,
        home: HomeResource,
        outputs: Relation,
        organisations: Relation,
        crossref: Relation,
        institution_groups: Relation,
        orcid: Relation,
        people: Relation,
    ) -> Events:
        partial_journals = partial_journals_for(context, home)
        yield from materialize_in_shards(
            context,
            home,
            lambda batch: find_entities(
                home.db,
                batch.of(outputs),
                organisations,
                crossref,
                institution_groups,
                orcid,
                people,
                partial_journals,
                home.scratch,
            ),
            checks={"weights": lambda it: checks.check_weights(it.db, it.rows)},
        )

    @dg.asset(**options(tables.ENTITY_KEYS, settings, _GROUP))
    def entity_keys(
        context: Context,
        home: HomeResource,
        output_entities: Relation,
        people: Relation,
        organisations: Relation,
        ror: Relation,
    ) -> Events:
        directory = Directory(people, organisations, ror)
        yield from materialize_in_shards(
            context,
            home,
            lambda batch: find_keys(home.db, batch.of(output_entities), directory),
        )

    return [organisations, people, output_versions, outputs, output_entities, entity_keys]
