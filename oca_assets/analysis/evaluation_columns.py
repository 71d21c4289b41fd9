"""What stands beside the ranks in an evaluation's rows."""

from collections.abc import Collection, Iterable, Mapping

from oca_assets.analysis.explanations import Row
from oca_assets.core.database import Database, Relation
from oca_assets.core.sql import identifier
from oca_assets.indicators.cohorts import reference_set
from oca_assets.indicators.profiles import journal_profiles
from oca_assets.publishing.evaluation.period import Period
from oca_assets.schema import evaluation as declared
from oca_assets.schema.citation_measures import JOURNAL_GRAPH_SCORES, JOURNAL_INDICATORS
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.profiles import ARTICLE_PROFILES, JOURNAL_PROFILES, PROFILE

_OURS = {*(column.name for column in declared.COLUMNS), *declared.CHANGES, "journal_key"}
_OURS |= {"category", "verdict"}  # which the workbook's summary adds


def free_name(name: str, prefix: str, taken: Collection[str] = ()) -> str:
    """A user's column must not pose as one of ours."""
    while name in _OURS or name in taken:
        name = prefix + name
    return name


def with_citation_graph(period: Period, rows: Relation) -> Relation:
    results = period.results
    # A baselines file has no links, so under one the graph's scores have another reference set.
    has_scores = period.has(JOURNAL_GRAPH_SCORES) and reference_set(results.origin) != "baselines"
    return results.db.query(
        "analysis/evaluation_citations.sql",
        rows=rows,
        indicators=results.rows(JOURNAL_INDICATORS) if results.has(JOURNAL_INDICATORS) else None,
        indicator_columns=declared.CITATION_INDICATORS,
        graph_scores=period.rows(JOURNAL_GRAPH_SCORES) if has_scores else None,
        score_columns=declared.GRAPH_SCORES,
    )


def with_journal_facts(period: Period, rows: Relation, known: Relation) -> Relation:
    """Its ISSNs, its years and the workbook's columns."""
    db = period.results.db
    metrics = period.results.rows_in(METRICS, period.years, period.level, True)
    own = [
        (
            f"max({identifier(name)})"
            if str(kind) == "INTEGER"
            else f"arg_max({identifier(name)}, publication_year)"
        )
        + f" AS {identifier(free_name(name, 'workbook_', set(metrics.columns) - {name}))}"
        for name, kind in zip(metrics.columns, metrics.types, strict=True)
        if not METRICS.declares(name)
    ]
    listed = metrics.join(rows.select("journal_id"), "journal_id", "semi")
    flags = ["journal_id", "max(scielo_active_valid) AS scielo_active_valid", *own]
    names = (column.name for column in declared.ABOUT_THE_JOURNAL if column.name in known.columns)
    rows = _beside(db, rows, known.select("journal_id", *names))
    return _beside(db, rows, listed.aggregate(", ".join(flags), "journal_id"))


def profiles(period: Period, keys: Relation) -> tuple[Relation, Relation] | None:
    """Those of the whole period and of each year, for the journals whose `journal_key` is given."""
    db = period.results.db
    if not (period.has(ARTICLE_PROFILES) and period.has(JOURNAL_PROFILES)):
        return None
    articles, by_year = (
        period.rows(table).join(keys, "journal_key", "semi")
        for table in (ARTICLE_PROFILES, JOURNAL_PROFILES)
    )
    pooled = db.query(
        "analysis/evaluation_profiles.sql",
        pooled=journal_profiles(db, articles, by_year=False),
        by_year=by_year,
        changes=declared.CHANGES,
    )
    order = "journal_title, journal_key"
    return db.store(pooled).order(order), db.store(by_year).order(f"{order}, publication_year")


def with_profiles(db: Database, rows: Relation, pooled: Relation) -> Relation:
    names = [*(column.name for column in PROFILE), *declared.CHANGES]
    return _beside(db, rows, pooled.select("journal_id", *names))


def with_texts(
    db: Database, rows: Relation, names: Iterable[str], texts: Iterable[Mapping[str, object]]
) -> Relation:
    """`texts` have the columns `names`, and the key of a row."""
    key = dict.fromkeys(declared.EVALUATION.key, "VARCHAR")
    return db.sql(
        """
        SELECT evaluated.*, texts.* EXCLUDE (journal_id, category_openalex_id)
        FROM {{ rows }} AS evaluated LEFT JOIN {{ texts }} AS texts
            ON evaluated.journal_id = texts.journal_id
            AND evaluated.category_openalex_id IS NOT DISTINCT FROM texts.category_openalex_id
        """,
        rows=rows,
        texts=db.from_records(texts, key | dict.fromkeys(names, "VARCHAR")),
    )


def key_of(row: Row) -> Row:
    return {name: row[name] for name in declared.EVALUATION.key}


def _beside(db: Database, rows: Relation, more: Relation) -> Relation:
    return db.sql("FROM {{ rows }} LEFT JOIN {{ more }} USING (journal_id)", rows=rows, more=more)
