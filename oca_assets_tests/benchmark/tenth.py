"""A tenth of OpenAlex, as slim works in Parquet, with all of SciELO's size."""

from oca_assets_tests.benchmark import slim
from oca_assets_tests.benchmark.authors import write_authors
from oca_assets_tests.benchmark.corpora import inputs_of, new_home, written_once
from oca_assets_tests.benchmark.measure import report, run_watching_the_disk, size_of
from oca_assets_tests.benchmark.teams import WITH_TEAMS

YEARS = range(2018, 2026)
_WORKS_IN_A_FILE = 400_000  # as in the snapshot

# The works of a year fall by a twentieth with each year back, so 2018 to 2025 hold a third of them.
# Every file has all years, as a file of one updated_date has. Half are articles in journals.
_FACTS = """
CREATE MACRO draw(n, salt) AS (hash(n * 64 + salt) % 1000003 + 1) / 1000004;
CREATE MACRO year_of(n) AS 2026 - floor(-ln(draw(n, 0)) * 21)::INTEGER;
CREATE MACRO facts(first, last, journals) AS TABLE
SELECT range AS n, year_of(n) AS year,
    floor(draw(n, 1) ** 2 * journals)::INTEGER AS journal, hash(n * 64 + 2) % 10 AS kind,
    (journal * 7 + floor(draw(n, 3) ** 2 * 60)::INTEGER) % 4516 AS topic,
    0.25 / draw(n, 4) ** 0.7 AS rate
FROM range(first, last);
"""
_WORKS = """
SELECT
    n, journal, kind, year, NULL AS authorships,
    'https://openalex.org/W' || n AS id, 'https://doi.org/10.5555/' || n AS doi, title_of(n) AS title,
    CASE WHEN kind < 6 THEN 'article' WHEN kind < 8 THEN 'book-chapter' ELSE 'dataset' END AS type,
    'en' AS language, year AS publication_year, TIMESTAMP '2026-06-01' AS updated_date,
    struct_insert(
        node('T', topic), score := 0.9::FLOAT, subfield := node('subfields/', topic // 18),
        field := node('fields/', topic // 174), domain := node('domains/', topic // 1130)
    ) AS primary_topic,
    {source: struct_insert(
        node('S', journal), type := if(kind < 5, 'journal', 'repository'),
        issn_l := lpad((journal // 10000)::VARCHAR, 4, '0') || '-' || lpad((journal % 10000)::VARCHAR, 4, '0')
    )} AS primary_location,
    [primary_location] AS locations,
    [entry FOR entry IN [
        {year: y::INTEGER, cited_by_count: floor(-ln(draw(n, y - 2000)) * rate)::INTEGER}
        FOR y IN range(greatest(year, 2012), 2027)
    ] IF entry.cited_by_count > 0] AS counts_by_year,
    coalesce(list_sum([entry.cited_by_count FOR entry IN counts_by_year]), 0)::INTEGER AS cited_by_count
FROM facts($first, $last, $journals)
"""  # noqa: E501
_PLAIN = f"SELECT * EXCLUDE (n, journal, kind, year, authorships) FROM ({_WORKS})"
# As in a release, there are 6.5 references for each work. An article in a journal draws 26 works,
# the lower numbers more often, and cites those not later.
_WITH_GROUPS = f"""
SELECT * EXCLUDE (kind, year) FROM (
    SELECT {WITH_TEAMS}, [
        'https://openalex.org/W' || cited
        FOR cited IN [floor(draw(n, 32 + k) ** 2 * $works)::BIGINT FOR k IN range(if(kind < 5, 26, 0))]
        IF year_of(cited) <= year
    ] AS referenced_works
    FROM ({_WORKS})
)
"""  # noqa: E501
# A tenth stand in two collections. One in 25 has a DOI that OpenAlex lacks, and is found by title.
_RECORDS = """
SELECT unnest(record(
    'S' || n, collection, year, '10.5555/' || if(n % 25 = 0, 'lost-', '') || n, title_of(n), journal
))
FROM (
    SELECT n, year, journal, unnest(if(n % 10 = 3, ['scl', 'spa'], ['scl'])) AS collection
    FROM facts(0, $works, $journals) WHERE kind < 5 AND year >= 1998 AND journal % 13 = 7
    ORDER BY journal, n, collection LIMIT $records
)
"""


def write_tenth(out, works, with_groups=False):
    connection, journals = slim._connect(), works // 2000
    connection.execute(_FACTS)
    (out / "openalex/works").mkdir(parents=True)
    query = _WITH_GROUPS if with_groups else _PLAIN
    if with_groups:  # As in a release, there is an author for every four works.
        write_authors(out / "openalex/authors", works // 4)
    for part, first in enumerate(range(0, works, _WORKS_IN_A_FILE)):
        connection.execute(
            f"COPY ({query}) TO $path (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1)",
            {
                "first": first,
                "last": min(works, first + _WORKS_IN_A_FILE),
                "journals": journals,
                "path": str(out / f"openalex/works/part_{part:04d}.parquet"),
            }
            | ({"works": works, "labs": works // 64} if with_groups else {}),
        )
    connection.execute(
        f"COPY ({_RECORDS}) TO $path (FORMAT json)",
        {
            "works": works,
            "journals": journals,
            "records": works * 3 // 100,
            "path": str(out / "articles.jsonl"),
        },
    )


def _run(work, works, *groups):
    corpus = work / "".join((f"tenth-{works}", *groups))
    home = new_home(written_once(corpus, write_tenth, works, bool(groups)))
    run, _, on_disk = run_watching_the_disk(home, *inputs_of(corpus, YEARS), *groups)
    sizes = ", ".join(f"{name} {size_of(home / name) / 1e9:.2f} GB" for name in ("cache", "tables"))
    detail = f"{run.cpu_seconds:.0f} s of the processor; {sizes}; at most {on_disk:.1f} GB on disk"
    report(" ".join((f"{works:,} works in Parquet", *groups)), run, "completes in 4 GB", detail)
    return run


def tenth(work):
    small, large = (_run(work, works) for works in (5_000_000, 50_000_000))
    growth = f"{large.seconds / small.seconds:.1f} × the time"
    report("from a hundredth to a tenth", growth, "at most 10 ×")
    print(large.output)


def tenth_with_groups(work):
    print(_run(work, 50_000_000, "--observatory", "--citations", "--entities").output)
