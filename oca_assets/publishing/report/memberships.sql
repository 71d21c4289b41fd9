-- Each journal's collections and country in each year, for all the lists. The scores' collections
-- hold. In a year without scores the same rule decides, and a year that was not built is as the last.
WITH covered AS (
    SELECT journal_key, publication_year,
        nullif(array_to_string(as_set(flatten(list(split(scielo_collection, ';')))), ';'), '') AS of_articles
    FROM {{ coverage }} GROUP BY ALL
),
workbook AS (
    SELECT journal_id AS journal_key, publication_year,
        listed_flag(is_scielo, is_of_one_year) AS is_scielo,
        listed_flag(scielo_active_valid, is_of_one_year) AS is_active,
        max(scielo_collection_acronym) AS acronyms
    FROM {{ listed }} GROUP BY journal_id, publication_year
),

scored AS (
    SELECT journal_id AS journal_key, publication_year, max(scielo_collection) AS of_scores,
        max(journal_country) AS journal_country
    FROM {{ scores }} GROUP BY ALL
)
SELECT position, year,
    coalesce(of_scores, collections_in_year(is_scielo, is_active, acronyms, of_articles)) AS collections,
    country_code(coalesce(journal_country, country)) AS country
FROM (
    SELECT position, journal_key, country, year, least(year, {{ last_built }}) AS publication_year
    FROM {{ directory }}, unnest({{ years }}) AS years (year) WHERE has_page
)
LEFT JOIN scored USING (journal_key, publication_year)
LEFT JOIN covered USING (journal_key, publication_year)
LEFT JOIN workbook USING (journal_key, publication_year)
