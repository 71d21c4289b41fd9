"""Slim records whose citation counts are those of their references, generated in SQL.

Every work has 25 references, one by each rule. A rule shuffles the works of a year within blocks,
and sends each run of `pile` of them to one work. So a work's citations follow from its own place,
and no references have to be counted.
"""

from oca_assets_tests.benchmark import slim

YEARS = range(2018, 2026)
REFERENCES_EACH = 25

# The journals lie side by side in a year, so a small block is a few journals that cite each other.
_BLOCKS = (250, 25, 250, 1, 25)
_PILES = (1, 1, 2, 1, 5, 1, 2, 10, 1, 20, 4, 100)
_LAGS = (1, 2, 3, 1, 2, 4, 0, 5, 3, 6, 7)
_STEPS = (7919, 104729, 1299709)  # primes, so that a shuffle leaves no work out
_MACROS = """
CREATE MACRO number_of(place, year) AS 2000000000 + (place * 8 + year - 2018) * 101;
CREATE MACRO place_of(number) AS (number - 2000000000) // 101 // 8;
CREATE MACRO cited_place(place, block, step, shift, pile) AS
    place // block * block + (place * step + shift) % block // pile * pile;
"""


def _columns(yearly):
    rules = [
        (yearly // _BLOCKS[n % 5], _STEPS[n % 3], n * 997, _PILES[n % 12], _LAGS[n % 11])
        for n in range(REFERENCES_EACH)
    ]
    assert all(block % pile == 0 for block, _, _, pile, _ in rules), "take multiples of 200,000"
    cited = [
        f"number_of(cited_place(place, {block}, {step}, {shift}, {pile}), greatest(year - {lag}, 2018))"  # noqa: E501
        for block, step, shift, pile, lag in rules
    ]
    counts = [
        f"{{year: {citing}, cited_by_count: "
        + " + ".join(
            f"if(year = {max(citing - lag, YEARS[0])} AND place % {pile} = 0, {pile}, 0)"
            for *_, pile, lag in rules
        )
        + "}"
        for citing in YEARS
    ]
    return f"""
        ['https://openalex.org/W' || n FOR n IN [{", ".join(cited)}]] AS referenced_works,
        [entry FOR entry IN [{", ".join(counts)}] IF entry.cited_by_count > 0] AS counts_by_year,
        coalesce(list_sum([entry.cited_by_count FOR entry IN counts_by_year]), 0)::INTEGER AS cited_by_count
        """  # noqa: E501


def write_citing_corpus(out, works, form="json"):
    """A journal for every 100 articles of a year. One in 50 is in SciELO and partly bilingual."""
    connection, files, yearly = slim._connect(), max(4, works // 250_000), works // len(YEARS)
    connection.execute(_MACROS)
    connection.execute(
        f"""CREATE VIEW articles AS
        SELECT range // 8 AS place, 2018 + (range % 8)::INTEGER AS year,
            number_of(place, year) AS n,
            floor((place / {yearly}) ** 2 * {yearly // 100})::INTEGER AS journal
        FROM range({works})"""
    )
    name, options = {
        "json": ("gz", "FORMAT json, COMPRESSION gzip"),
        "parquet": ("parquet", "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 30720"),
    }[form]
    (out / "openalex").mkdir(parents=True)
    for part in range(files):
        connection.execute(
            f"""
            COPY (
                SELECT * EXCLUDE (place, year), {_columns(yearly)} FROM (
                    SELECT id, doi, title, type, language, publication_year, updated_date,
                        primary_topic, primary_location, locations,
                        place_of(id[23:]::BIGINT) AS place, publication_year AS year
                    FROM ({slim._WORKS})
                )
            ) TO $path ({options})
            """,
            {
                "files": files,
                "part": part,
                "works": works,
                "path": str(out / f"openalex/part_{part:04d}.{name}"),
            },
        )
    connection.execute(
        """
        COPY (
            SELECT unnest(record('S' || lead, if(n = lead, 'scl', 'spa'), year, '10.5555/' || n, title_of(lead), journal))
            FROM (SELECT *, number_of(place - (place % 4 = 1)::INTEGER, year) AS lead FROM articles)
            WHERE journal % 50 = 7
        ) TO ? (FORMAT json)
        """,  # noqa: E501
        [str(out / "articles.jsonl")],
    )
