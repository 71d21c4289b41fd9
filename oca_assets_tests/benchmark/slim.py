"""Millions of records with only the fields that are read, generated in SQL."""

import duckdb

from oca_assets_tests.benchmark.teams import TEAM_MACROS, WITH_TEAMS

_MACROS = """
CREATE MACRO uniform(n, salt) AS (hash(n || salt) % 1000003 + 1) / 1000004;
CREATE MACRO skewed(n, salt, size) AS floor(uniform(n, salt) ** 2 * size)::INTEGER;
CREATE MACRO node(prefix, n) AS {id: 'https://openalex.org/' || prefix || n, display_name: 'Synthetic ' || prefix || n};
CREATE MACRO issn(n) AS printf('%04d-%04d', n // 10000, n % 10000);
CREATE MACRO title_of(n) AS 'Synthetic study ' || md5(n::VARCHAR) || ' number ' || n;
CREATE MACRO institution(n) AS struct_insert(
    node('I', n), country_code := ['BR', 'US', 'CN', 'DE', 'IN', 'MX', 'ZA', 'JP'][1 + n % 8],
    lineage := ['https://openalex.org/I' || n, 'https://openalex.org/I' || (n - n % 8 * (n % 3 = 0)::INTEGER)]
);
CREATE MACRO record(pid, collection, year, doi, title, journal) AS {
    code: pid, collection: collection, publication_year: year::VARCHAR,
    article: {
        v237: [{_: doi}], v12: [{_: title}], v112: [{_: (year - 1) || '0' || (101 + hash(pid) % 28)}], v114: [{_: year || '0215'}],
        v10: [{s: 'Synthetic', k: if(hash(pid, i) % 2 = 0, '0000-0000-0000-0001', NULL)} FOR i IN range(1 + (hash(pid) % 8)::INTEGER)],
        v70: [
            {i: 'aff' || i, _: 'Synthetic University ' || floor(uniform(pid, i) ** 8 * 200000)::INTEGER, p: ['Brasil', 'BRAZIL', 'México', 'USA'][1 + (hash(i, pid) % 4)::INTEGER]}
            FOR i IN range(1 + (hash(pid) % 5)::INTEGER)
        ]
    },
    title: {v100: [{_: 'Revista ' || journal}], v310: [{_: 'BR'}], v400: [{_: issn(journal)}], v441: [{_: 'Health Sciences'}]}
};
"""  # noqa: E501

_WORKS = """
SELECT
    n, journal,
    'https://openalex.org/W' || n AS id, 'https://doi.org/10.5555/' || n AS doi, title_of(n) AS title,
    'article' AS type, 'en' AS language, year AS publication_year, '2026-06-01' AS updated_date,
    struct_insert(
        node('T', topic), score := 0.9, subfield := node('subfields/', topic // 18),
        field := node('fields/', topic // 174), domain := node('domains/', topic // 1130)
    ) AS primary_topic,
    {source: struct_insert(node('S', journal), type := 'journal', issn_l := issn(journal))} AS primary_location,
    [primary_location] AS locations,
    [entry FOR entry IN [
        {year: y, cited_by_count: floor(-ln(uniform(n, y)) * 0.4 / uniform(n, 'rate') ** 0.7)::INTEGER}
        FOR y IN range(year, 2027)
    ] IF entry.cited_by_count > 0] AS counts_by_year,
    coalesce(list_sum([entry.cited_by_count FOR entry IN counts_by_year]), 0) AS cited_by_count,
    [
        {author: node('A', person), institutions: [institution(skewed(person, 'at', 50000))]}
        FOR person IN [skewed(n, place, $works) FOR place IN range(1 + n % 7)]
    ] AS authorships
FROM (SELECT *, (journal * 7 + skewed(n, 'topic', 60)) % 4516 AS topic FROM articles WHERE n % $files = $part)
"""  # noqa: E501


def _connect():
    connection = duckdb.connect(config={"preserve_insertion_order": False})
    connection.execute(f"SET enable_progress_bar = false; {_MACROS} {TEAM_MACROS}")
    return connection


def write_slim_corpus(out, works, years, with_teams=False):
    """A journal for every 100 articles of a year; one in 50 is in SciELO."""
    connection, files = _connect(), max(4, works // 250_000)
    connection.execute(
        f"""CREATE VIEW articles AS SELECT range AS n, {years[0]} + (hash(n) % {len(years)})::INTEGER AS year,
            skewed(n, 'journal', {works // len(years) // 100}) AS journal FROM range({works})"""  # noqa: E501
    )
    query = f"SELECT {WITH_TEAMS if with_teams else '* EXCLUDE (n, journal)'} FROM ({_WORKS})"
    (out / "openalex").mkdir(parents=True)
    for part in range(files):
        connection.execute(
            f"COPY ({query}) TO $path (FORMAT json, COMPRESSION gzip)",
            {
                "files": files,
                "part": part,
                "works": works,
                "path": str(out / f"openalex/part_{part:04d}.gz"),
            }
            | ({"labs": works // 3} if with_teams else {}),
        )
    connection.execute(
        """COPY (SELECT unnest(record('S' || n, 'scl', year, '10.5555/' || (n + (n % 25 = 0)::INTEGER * 1e9::BIGINT), title_of(n), journal))
                 FROM articles WHERE journal % 50 = 7) TO ? (FORMAT json)""",  # noqa: E501
        [str(out / "articles.jsonl")],
    )


def write_dump(path, records):
    """A tenth are in two collections. One in 300 shares one title, and as many share one DOI."""
    _connect().execute(
        """
        COPY (
            SELECT unnest(record(
                'S' || n, if(n = range, 'scl', 'spa'), if(n % 300 = 1, 2020, 2000 + n % 25),
                if(n % 300 = 2, '10.5555/shared', '10.5555/' || n),
                if(n % 300 = 1, title_of(0), if(n % 300 = 2, title_of(2), title_of(n + 1000))),
                if(n % 300 = 1, 1, n % 2000)
            ))
            FROM (SELECT range, range - (range % 10 = 9)::INTEGER AS n FROM range($records))
        ) TO $path (FORMAT json)
        """,
        {"records": records, "path": str(path)},
    )


def write_ids(copies, deleted, ids, content):
    """Cached copies of `ids` works, a tenth of them twice, and a deleted list as long."""
    connection = _connect()
    rest = ", ".join(f"NULL::{kind} AS {name}" for name, kind in content.items())
    connection.execute(
        f"""
        COPY (
            SELECT * REPLACE (
                (range % {ids}) * 7919 % 4000000007 AS work_number, range % 11 AS citations_total,
                TIMESTAMP '2026-01-01' + to_days((range // {ids})::INTEGER) AS updated_at
            ), range // {ids} AS file_id, range AS position, NULL::VARCHAR AS rejection
            FROM range({ids + ids // 10}), (SELECT {rest})
        ) TO ? (FORMAT parquet)
        """,
        [str(copies)],
    )
    connection.execute(
        f"""
        COPY (
            SELECT 'https://openalex.org/W' || (range + {ids - ids // 20}) * 7919 % 4000000007 AS work_id,
                '2026-09-01' AS deleted_date
            FROM range({ids})
        ) TO ? (FORMAT csv)
        """,  # noqa: E501
        [str(deleted)],
    )
