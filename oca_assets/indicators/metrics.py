"""Journal indicators, cohort by cohort."""

from collections.abc import Sequence

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Settings
from oca_assets.core.sql import identifier
from oca_assets.indicators.cohorts import Cohorts
from oca_assets.linking.journals import listed_journals
from oca_assets.schema.columns import Periods
from oca_assets.schema.common import COUNT
from oca_assets.schema.entities import OPENALEX_SOURCES
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.sources import JOURNALS
from oca_assets.sources.countries import country_name

# The workbook's own columns travel under this prefix, so that none can clash with a working one.
_OWN = "own_"


def journal_descriptions(
    db: Database,
    merged: Relation,
    workbook: Relation,
    years: Sequence[int],
    sources: Relation | None = None,
) -> Relation:
    """`sources` is `openalex_sources`, where that is loaded."""
    workbook = workbook.select(
        ", ".join(
            name if JOURNALS.declares(name) else f"{identifier(name)} AS {identifier(_OWN + name)}"
            for name in workbook.columns
        )
    )
    own_columns = {
        name: str(kind) == "INTEGER"
        for name, kind in zip(workbook.columns, workbook.types, strict=True)
        if name.startswith(_OWN)
    }
    db.define(country_name)
    sources = db.empty(OPENALEX_SOURCES.types()) if sources is None else sources
    listed = listed_journals(db, workbook, journals_of_rows(merged), years)
    given = {"merged": merged, "listed": listed, "sources": sources, "own_columns": own_columns}
    return db.query("indicators/journals.sql", **given)


def journals_of_rows(merged: Relation) -> Relation:
    """What `listed_journals` needs of the journals that have merged rows."""
    return merged.filter("journal_id IS NOT NULL").aggregate(
        "journal_id, any_value(journal_other_ids) AS journal_other_ids,"
        " list_concat(any_value(journal_issns), issns_in(min(journal_issn_l))) AS journal_issns"
    )


def journal_metrics(
    db: Database, of: Cohorts, journals: Relation, settings: Settings, periods: Periods
) -> Relation:
    """`journals` is the result of `journal_descriptions`."""
    inputs = {"rows": of.rows, "figures": of.figures, "periods": periods}
    rows = db.query(
        "indicators/metrics.sql",
        sums=db.store(db.query("indicators/journal_sums.sql", **inputs)),
        journals=journals,
        level=of.level,
        reference=of.reference,
        min_publications=settings.min_publications,
        min_share=settings.min_share(of.level),
        min_median_ratio=settings.min_median_ratio,
        **inputs,
    )
    own = [
        f"{identifier(name)} AS {identifier(name.removeprefix(_OWN))}"
        for name in journals.columns
        if name.startswith(_OWN)
    ]
    # A total that 64 bits cannot hold is null. The means and shares that follow from it are right.
    declared = [
        f"try_cast({name} AS {kind}) AS {name}" if kind == COUNT else name
        for name, kind in METRICS.types(periods).items()
    ]
    return rows.select(", ".join([*declared, *own]))
