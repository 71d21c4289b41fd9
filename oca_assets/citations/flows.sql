-- "Links" in docs/citations.md: their sums by journal and year at both ends.
SELECT citing_journal_number, cited_journal_number, citing_year, cited_year,
    count(*) AS links_count,
    count(nullif(cited_is_citable, false)) AS links_to_citable_count
FROM {{ links }}
GROUP BY ALL
