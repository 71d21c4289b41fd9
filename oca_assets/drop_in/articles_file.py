"""The JSON Lines file of articles, as `prepare-scielo` or oca-metrics 0.2.2 wrote it."""

from pathlib import Path

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.files import single_file
from oca_assets.drop_in.prepare import other_years_file
from oca_assets.linking.deduplicate import with_article_ids
from oca_assets.linking.titles import generic_titles
from oca_assets.schema.articles import SCIELO_ARTICLES
from oca_assets.sources.articlemeta.document_types import NOT_RESEARCH, NOTICES
from oca_assets.sources.json_records import json_lines
from oca_assets.sources.lines import LINES, parse_json
from oca_assets.sources.titles import normal_title


def read_articles(db: Database, path: Path) -> Relation:
    articles = _read(db, path)
    if db.count(articles.filter("article_id IS NULL")):
        return _with_labels(db, db.store(_completed(db, articles)))
    if other_years_file(path).exists():
        articles = articles.union(_read(db, other_years_file(path)))
    if not db.count(articles):
        raise InputError(path, "holds no records")
    return (
        _with_labels(db, articles) if db.count(articles.filter("languages IS NULL")) else articles
    )


def _read(db: Database, path: Path) -> Relation:
    with db.streaming(json_lines(single_file(path), None), LINES) as lines:
        parsed = db.store(parse_json(db, lines, SCIELO_ARTICLES.types()).select("position, record"))
    (bad,) = db.row(
        "SELECT min(position) FROM {{ parsed }}"
        " WHERE record.pid_v2[1] IS NULL OR record.publication_year IS NULL",
        parsed=parsed,
    )
    if bad:
        raise InputError(path, f"line {bad:,} is not an article with pid_v2 and publication_year")
    return parsed.select("unnest(record)")


def _completed(db: Database, articles: Relation) -> Relation:
    """oca-metrics writes nine keys, and normalises titles less than we do."""
    db.define(normal_title)
    completed = db.sql(
        """
        SELECT * EXCLUDE (article_id) REPLACE (
            as_set(collection) AS collection,
            as_set(pid_v2) AS pid_v2,
            normal_doi(doi) AS doi,
            as_set([normal_doi(doi)]) AS main_dois,
            as_set([normal_doi(d) FOR d IN list_append(map_values(doi_with_lang), doi)]) AS dois,
            as_set([nullif(normal_title(t), '') FOR t IN titles]) AS titles,
            as_set(issns_in(array_to_string(journal_issns, ' '))) AS journal_issns,
            flag(document_type IN {{ notices }}) AS is_notice,
            [{pid: pid, collection: as_set(collection)[1]} FOR pid IN as_set(pid_v2)] AS records,
            coalesce(joins, []) AS joins
        ), row_number() OVER (ORDER BY pid_v2, collection, hash(articles)) AS article_number
        FROM {{ articles }} AS articles
        """,
        articles=articles,
        notices=list(NOTICES),
    )
    return with_article_ids(db, db.store(completed))


def _with_labels(db: Database, articles: Relation) -> Relation:
    """Older files lack what links need of each record, so the article speaks for its records."""
    db.define(normal_title)
    records = db.sql(
        """
        SELECT article_id AS record_number, unnest(records, max_depth := 2), publication_year,
            titles, journal_issns, nullif(normal_title(journal_title), '') AS journal_name
        FROM {{ articles }}
        """,
        articles=articles,
    )
    return db.store(
        db.sql(
            """
            SELECT articles.* REPLACE (
                as_set(generic.titles) AS generic_titles,
                map({{ labels }}, {{ types }})[lower(document_type)] AS non_research_type,
                as_set([language]) AS languages
            )
            FROM {{ articles }} AS articles
            LEFT JOIN (
                SELECT record_number AS article_id, list(title) AS titles
                FROM {{ generic }} GROUP BY ALL
            ) AS generic USING (article_id)
            """,
            articles=articles,
            generic=generic_titles(db, db.store(records)),
            labels=list(NOT_RESEARCH),
            types=list(NOT_RESEARCH.values()),
        )
    )
