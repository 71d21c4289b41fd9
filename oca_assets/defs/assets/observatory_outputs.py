"""The observatory's outputs, and the entities that each of them has."""

from pathlib import Path

from oca_assets.build.batch import Batch
from oca_assets.build.checks import row_count
from oca_assets.core.arrow_rows import Parts
from oca_assets.core.database import Database, Relation
from oca_assets.defs.table_asset import table_asset
from oca_assets.linking.journals import identified_works
from oca_assets.observatory import checks
from oca_assets.observatory.keys import entity_keys as find_keys
from oca_assets.observatory.organisations import organisations as find_organisations
from oca_assets.observatory.output_entities import output_entities as find_entities
from oca_assets.observatory.outputs import described_versions, works_of_outputs
from oca_assets.observatory.outputs import outputs as find_outputs
from oca_assets.observatory.people import Directory
from oca_assets.observatory.people import people as find_people
from oca_assets.schema import observatory as tables
from oca_assets.schema.indicators import COHORT_BASELINES
from oca_assets.schema.linked import CROSSREF, CROSSREF_EVENTS, OPENCITATIONS, ORCID, UNPAYWALL
from oca_assets.schema.people import PEOPLE

_BY_DOI = (CROSSREF, UNPAYWALL, OPENCITATIONS, CROSSREF_EVENTS, ORCID)


@table_asset(tables.ORGANISATIONS, code_version="1")
def organisations(
    db: Database,
    openalex_scan: Relation,
    crossref: Relation,
    ror: Relation,
    funder_registry: Relation,
    openalex_funders: Relation | None,
    openalex_institutions: Relation | None,
    openalex_publishers: Relation | None,
) -> Relation:
    records = openalex_funders, openalex_institutions, openalex_publishers
    return find_organisations(db, openalex_scan, crossref, ror, funder_registry, *records)


@table_asset(PEOPLE, code_version="1", joins_as_written=True)
def people(db: Database, openalex_scan: Relation, orcid: Relation) -> Relation:
    return find_people(db, openalex_scan, orcid)


@table_asset(tables.OUTPUT_VERSIONS, code_version="2", joins_as_written=True)
def output_versions(
    db: Database, openalex_scan: Relation, journal_identities: Relation, article_links: Relation
) -> Relation:
    live = identified_works(db, openalex_scan, journal_identities)
    return described_versions(db, live, article_links)


@table_asset(
    tables.OUTPUTS,
    deps=(COHORT_BASELINES, *_BY_DOI),
    code_version="2",
    joins_as_written=True,
    checks={"conservation": checks.check_outputs},
    warnings={"row_count": row_count, "missing_details": checks.check_missing_details},
    preview=("output_id", "output_type", "title", "access_class", "citations_openalex"),
)
def outputs(
    batch: Batch,
    openalex_scan: Relation,
    journal_identities: Relation,
    output_versions: Relation,
    article_links: Relation,
    merged_data: Relation,
    journals: Relation,
) -> Relation:
    live = identified_works(batch.db, openalex_scan, journal_identities)
    works = batch.in_one_pass(works_of_outputs(batch.db, live, output_versions))
    upstream = works, output_versions, article_links, merged_data, journals, batch.reference
    dumps = {table.name: batch.read(table) for table in _BY_DOI}
    return find_outputs(batch.db, live, *upstream, dumps, batch.years, batch.periods)


@table_asset(
    tables.OUTPUT_ENTITIES,
    code_version="2",
    joins_as_written=True,
    checks={"weights": checks.check_weights},
)
def output_entities(
    db: Database,
    outputs: Relation,
    organisations: Relation,
    crossref: Relation,
    institution_groups: Relation,
    orcid: Relation,
    people: Relation,
    partial_journals: Relation,
    scratch: Path,
) -> Parts:
    known = organisations, crossref, institution_groups, orcid, people
    return find_entities(db, outputs, *known, partial_journals, scratch)


@table_asset(tables.ENTITY_KEYS, code_version="1", joins_as_written=True, in_pieces=True)
def entity_keys(
    db: Database,
    output_entities: Relation,
    people: Relation,
    organisations: Relation,
    ror: Relation,
) -> Parts:
    return find_keys(db, output_entities, Directory(people, organisations, ror))
