-- "Patterns to look at" in docs/citations.md: the pairs that reach the minimum count and the first
-- share, and the groups' edges, each with the numerator of the recipient's `impact_2y`.
WITH received AS MATERIALIZED (
    SELECT citing_year, cited_journal_number, sum(links_2y)::BIGINT AS recipient_links_2y
    FROM {{ pairs }} GROUP BY ALL
)
SELECT 'pair' AS pattern, citing_year, citing_journal_number, cited_journal_number, links_2y,
    recipient_links_2y
FROM {{ pairs }} JOIN received USING (citing_year, cited_journal_number)
WHERE citing_journal_number <> cited_journal_number
    AND links_2y >= {{ min_links }}
    AND 100 * links_2y >= {{ min_impact_pct }} * recipient_links_2y
UNION ALL BY NAME
SELECT 'group' AS pattern, * EXCLUDE (donor, recipient, component, first_member),
    dense_rank() OVER (PARTITION BY citing_year ORDER BY first_member) AS group_number
FROM (
    SELECT *, min(least(donor, recipient)) OVER (PARTITION BY citing_year, component) AS first_member
    FROM {{ edges }}
)
JOIN (SELECT index AS donor, journal_number AS citing_journal_number FROM {{ journals }}) USING (donor)
JOIN (SELECT index AS recipient, journal_number AS cited_journal_number FROM {{ journals }})
    USING (recipient)
JOIN received USING (citing_year, cited_journal_number)
