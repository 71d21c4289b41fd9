-- The links from outputs of `years` to one journal. As in `journal_citation_flows`, a cited output
-- needs a year.
SELECT citing_year, citing_id, citing_journal_id, journal.title AS citing_journal_title, cited_id,
    cited_year, references_count,
    cited_is_citable AND citing_year - cited_year IN (1, 2) AS is_in_impact_2y
FROM {{ links }} LEFT JOIN {{ identities }} ON source_number = citing_journal_number
WHERE cited_journal_number = {{ number }} AND citing_year IN {{ years }} AND cited_year IS NOT NULL
