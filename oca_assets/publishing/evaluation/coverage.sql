-- A journal's coverage over all the period's years and all its collections.
SELECT
    journal_key,
    any_value(journal_id) AS journal_id,
    arg_max(journal_title, (publication_year, journal_title)) AS scielo_title,
    min(journal_issns[1]) AS scielo_issn,
    sum(articles_count)::BIGINT AS scielo_articles_count,
    sum(found_count)::BIGINT AS scielo_found_count,
    sum(matched_count)::BIGINT AS scielo_matched_count,
    100 * sum(found_count) / sum(articles_count) AS coverage_pct
FROM {{ coverage }}
GROUP BY journal_key
