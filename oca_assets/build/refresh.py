"""The beginning and the end of a refresh: every table for every year, all or nothing."""

from collections.abc import Sequence

from oca_assets.build.audit import Audit
from oca_assets.build.builder import Builder
from oca_assets.build.forecast import forecast
from oca_assets.build.outcome import Outcome
from oca_assets.build.recipes import all_partitions
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.indicators.empty_run import why_no_indicators
from oca_assets.schema.indicators import COHORT_BASELINES, METRICS, PARTIAL_JOURNALS
from oca_assets.schema.observatory import ENTITY_METRICS
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets.sources.fetch.whole import is_of_a_list
from oca_assets.storage.method import method_changes
from oca_assets.storage.origins import name_facts, outdated_facts
from oca_assets.storage.partitions import WHOLE, describe


def begin(builder: Builder, settings: Settings) -> None:
    """`settings` are the builder's, with the years to refresh."""
    builder.refuse_forgotten()
    if not builder.writer.home.is_synthetic:
        forecast(builder, settings)


def publish(builder: Builder, settings: Settings, audits: Sequence[Audit]) -> Outcome:
    """`audits` are those of all the tables."""
    wanted, tables, current = all_partitions(settings), builder.tables, builder.current
    if overtaken := tables.outdated(wanted, current)[0]:
        raise OcaError(
            f"Another run replaced {describe(overtaken)} meanwhile. Nothing was published; "
            "run it again"
        )
    built = [s for name in wanted for s in tables.of(name) if s.partition in wanted[name]]
    # A fetched list has no journal or entity in whole, and is there for its works' scores.
    scored = (METRICS, ENTITY_METRICS, *([COHORT_BASELINES] if is_of_a_list(current) else []))
    if not any(s.rows for s in built if s.table in (table.name for table in scored)):
        partial = builder.read(PARTIAL_JOURNALS.name, wanted[PARTIAL_JOURNALS.name])
        # The works of partial journals still have their scores, and a warning says why.
        if not len(partial.filter("works_count > 0")):
            live = builder.read(OPENALEX_SCAN.name, [WHOLE])
            raise OcaError(why_no_indicators(builder.writer.db, live, settings))
    outcome = _outcome(builder, audits)
    users_own = [
        stored
        for stored in builder.manifest.pending
        if stored.table not in TABLES_BY_NAME and not outdated_facts(stored.origin, current)
    ]
    builder.publish([*sorted(built, key=lambda s: s.address), *users_own], is_refresh=True)
    # The code and settings of a group that is switched off are no reason to call it out of date.
    published = builder.published
    outdated, facts = published.outdated(published.partitions(), published.latest_facts() | current)
    if outdated:
        left = f"outside this run and out of date ({name_facts(facts)}): {describe(outdated)}"
        outcome.warnings.insert(0, left)
    return outcome


def _outcome(builder: Builder, audits: Sequence[Audit]) -> Outcome:
    new = [audit.stored for audit in audits if audit.is_new]
    of_corrections = list(filter(None, (a.findings.get("corrections_apply") for a in audits)))
    return Outcome(
        builder.writer.home,
        rebuilt=len(new),
        unchanged=len(audits) - len(new),
        years_rebuilt={stored.partition.year for stored in new if stored.partition.year},
        warnings=[
            f"{describe({audit.stored.table: [audit.stored.partition]})}: {finding.summary}"
            for audit in audits
            for finding in audit.findings.values()
            if not finding.passed
        ],
        method_changes=method_changes(builder.published, builder.settings),
        corrections=sum(int(found.figures.get("corrections", 0)) for found in of_corrections),
        corrections_applied=sum(int(found.figures.get("applied", 0)) for found in of_corrections),
    )
