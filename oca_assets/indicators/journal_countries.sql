-- The countries that each SciELO journal's own articles give it, in any year.
SELECT *, country_code(written) AS code
FROM (
    SELECT scielo_journal_key(scielo_journal_id, scielo_issns, scielo_journal_title) AS journal_key,
        scielo_country AS written, count(*) AS articles_count
    FROM {{ links }} WHERE moved_to IS NULL AND scielo_country IS NOT NULL GROUP BY ALL
)
WHERE code IN {{ codes }}
