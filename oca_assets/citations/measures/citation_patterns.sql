-- "Patterns to look at" in docs/citations.md. `candidates` has the pairs that reach the first share
-- and the minimum count, and the groups' edges.
WITH of_any_age AS (
    SELECT citing_year, citing_journal_number, cited_journal_number, count(*) AS links_of_any_age
    FROM {{ links }}
    SEMI JOIN {{ candidates }} USING (citing_year, citing_journal_number, cited_journal_number)
    WHERE cited_is_citable
    GROUP BY ALL
)
SELECT candidates.*,
    openalex_url('S', citing_journal_number) AS donor_journal_id,
    donor.journal_title AS donor_journal_title,
    openalex_url('S', cited_journal_number) AS recipient_journal_id,
    recipient.journal_title AS recipient_journal_title,
    100 * links_2y / recipient_links_2y AS impact_share_pct,
    100 * links_2y / links_of_any_age AS recent_share_pct,
    {% include "citations/measures/completeness.sql" %}
FROM {{ candidates }} AS candidates
JOIN of_any_age USING (citing_year, citing_journal_number, cited_journal_number)
LEFT JOIN {{ titles }} AS donor ON donor.journal_number = citing_journal_number
LEFT JOIN {{ titles }} AS recipient ON recipient.journal_number = cited_journal_number
WHERE pattern = 'group' OR 100 * links_2y >= {{ min_recent_pct }} * links_of_any_age
