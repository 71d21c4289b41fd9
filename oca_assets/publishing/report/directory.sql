-- A row for each journal that any table names, with all its titles, ISSNs and ids. Those that have
-- a page come first, and then the others that have scores. `journal_key` is as in `coverage`, since a journal need not be in OpenAlex.
WITH scored AS MATERIALIZED (
    SELECT journal_id AS journal_key,
        {{ all }} OR max(is_scielo) = max(max(is_scielo)) OVER () AS is_listed,
        as_set(list(DISTINCT publication_year)) AS years,
        -- As the latest year that says anything describes it.
        arg_max(journal_issn, publication_year) AS issn_l,
        arg_max(journal_publisher, publication_year) AS publisher,
        arg_max(journal_country, publication_year) AS country,
        arg_max(scielo_collection, publication_year) AS collections,
        nullif(max(publication_year) FILTER (is_scielo = 1), max(publication_year)) AS left_scielo_after
    FROM {{ scores }} GROUP BY journal_id
),
covered AS (
    SELECT journal_key, as_set(list(publication_year)) AS scielo_years,
        array_to_string(as_set(flatten(list(split(scielo_collection, ';')))), ';') AS collections
    FROM {{ coverage }} GROUP BY journal_key
),
in_scielo AS MATERIALIZED (
    SELECT DISTINCT scielo_journal_key(scielo_journal_id, scielo_issns, scielo_journal_title) AS journal_key,
        scielo_journal_title, scielo_issns, scielo_journal_id, scielo_year, scielo_country
    FROM {{ article_links }} WHERE moved_to IS NULL
),
partial AS (
    SELECT journal_id AS journal_key, as_set(list(publication_year)) AS partial_years
    FROM {{ partial }} GROUP BY journal_id
),
countries AS (
    SELECT journal_key, arg_max(scielo_country, (scielo_year, scielo_country)) AS scielo_country
    FROM in_scielo GROUP BY journal_key
),
by_source AS (
    SELECT journal_id AS source_id, journal_title AS title, journal_issns AS issns
    FROM {{ journals }} WHERE journal_id IS NOT NULL
    UNION ALL
    SELECT source_id, journal.title, journal.issns FROM {{ journal_identities }} WHERE journal_id IS NOT NULL
    UNION ALL
    SELECT id, unnest([display_name, abbreviated_title] || coalesce(alternate_titles, [])), issn
    FROM {{ openalex_sources }} WHERE type = 'journal'
),
-- The title with the lowest `precedence` is the one shown.
mentions AS (
    SELECT DISTINCT journal_id AS journal_key, journal_title AS title,
        list_append(journal_issns, journal_issn) AS issns, journal_id AS id, [0, -publication_year] AS precedence
    FROM {{ scores }}
    UNION ALL
    SELECT journal_key, journal_title, journal_issns, journal_id, [1, -publication_year] FROM {{ coverage }}
    UNION ALL
    SELECT journal_key, scielo_journal_title, scielo_issns, scielo_journal_id, [2, -scielo_year]
    FROM in_scielo
    UNION ALL
    SELECT coalesce(journal_id, source_id), title, issns, source_id, [3, -len(title)]
    FROM by_source LEFT JOIN {{ journal_identities }} USING (source_id)
),
names AS (
    SELECT journal_key, arg_min(title, (precedence, title)) AS first_title,
        as_set(list(DISTINCT title)) AS titles,
        as_set(flatten(list(DISTINCT issns))) AS all_issns,
        as_set(list(DISTINCT without_openalex_url(id))) AS ids
    FROM mentions GROUP BY journal_key
)
SELECT
    journal_key,
    if(len(ids) > 0, journal_key, NULL) AS journal_id,
    coalesce(is_listed, false) AS is_listed,
    coalesce(is_listed, false) OR scielo_years IS NOT NULL AS has_page,
    page_name(journal_key) AS page,
    row_number() OVER (ORDER BY has_page DESC, scored.years IS NULL AND NOT has_page, page) - 1 AS position,
    coalesce(first_title, all_issns[1], ids[1], '?') AS title,
    list_filter(titles, lambda each: each <> first_title) AS other_titles,
    list_filter([issn_l], lambda each: each IS NOT NULL)
        || list_filter(all_issns, lambda each: each IS DISTINCT FROM issn_l) AS issns,
    ids, publisher, coalesce(country, scielo_country) AS country, left_scielo_after,
    coalesce(scored.collections, nullif(covered.collections, '')) AS collections,
    coalesce(years, []) AS years,
    coalesce(scielo_years, []) AS scielo_years,
    coalesce(partial_years, []) AS partial_years,
    CASE
        WHEN NOT scored.is_listed THEN 'outside_scielo'
        WHEN {{ is_fetched }} AND NOT has_page THEN 'not_fetched'
    END AS left_out
FROM names
LEFT JOIN scored USING (journal_key)
LEFT JOIN covered USING (journal_key)
LEFT JOIN countries USING (journal_key)
LEFT JOIN partial USING (journal_key)
