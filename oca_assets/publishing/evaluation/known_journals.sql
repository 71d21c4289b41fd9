-- A row for each journal that the home knows of. `journal_key` is as in `coverage`. Its `standing` is
-- 0 with scores in the period, 1 with other articles in it, and more with none.
WITH scored AS MATERIALIZED (
    SELECT journal_id AS journal_key, publication_year AS year, any_value(journal_title) AS title,
        any_value(journal_issns) AS issns, any_value(journal_country) AS country,
        split(any_value(scielo_collection), ';') AS collections
    FROM {{ metrics }} GROUP BY journal_id, publication_year
),

mentions AS (
    SELECT *, journal_key AS journal_id, 0 AS standing FROM scored
    UNION ALL BY NAME
    -- The scores' collections hold, since they follow the workbook.
    SELECT journal_key, journal_id, publication_year AS year, journal_title AS title,
        journal_issns AS issns, split(scielo_collection, ';') AS collections, 1 AS standing
    FROM {{ coverage }} AS covered
    ANTI JOIN scored ON scored.journal_key = covered.journal_key AND scored.year = publication_year
    UNION ALL BY NAME
    SELECT DISTINCT scielo_journal_key(scielo_journal_id, scielo_issns, scielo_journal_title) AS journal_key,
        scielo_journal_id AS journal_id, scielo_year AS year, scielo_journal_title AS title,
        scielo_issns AS issns, scielo_country AS country, 2 AS standing
    FROM {{ links }} WHERE moved_to IS NULL
    UNION ALL BY NAME
    SELECT journal_id AS journal_key, journal_id, source_id, journal.title AS title,
        journal.issns AS issns, first_year, last_year, 3 AS standing
    FROM {{ identities }} WHERE journal_id IS NOT NULL
),

journals AS (
    SELECT journal_key, min(journal_id) AS journal_id, min(standing) AS standing,
        arg_min(COLUMNS(['title', 'country']), (standing, -year, title, country)),
        as_set(flatten(list(issns))) AS journal_issns,
        as_set(list(source_id) || list(journal_id)) AS ids,
        as_set(flatten(list(collections))) AS collections,
        least(min(year), min(first_year)) AS first_article_year,
        greatest(max(year), max(last_year)) AS last_article_year,
        as_set(list(year)) AS article_years,
        as_set(list(year) FILTER (standing = 0)) AS scored_years
    FROM mentions GROUP BY journal_key
)

SELECT * EXCLUDE (article_years, scored_years),
    [y FOR y IN {{ years }}::INTEGER[] IF y NOT IN article_years] AS years_without_articles,
    [y FOR y IN {{ years }}::INTEGER[] IF y IN article_years AND y NOT IN scored_years] AS uncounted_years
FROM journals
