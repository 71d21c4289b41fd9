-- Each journal's other ids, and the ISSNs that OpenAlex and SciELO give it in any year. The merged
-- rows carry them, so that the indicators need nothing but those rows and the workbook.
SELECT
    journal_id,
    as_set(flatten(list(issns))) AS journal_issns,
    as_set(list(other_id)) AS journal_other_ids
FROM (
    SELECT journal_id, journal.issns, nullif(source_id, journal_id) AS other_id FROM {{ identities }}

    UNION ALL
    SELECT DISTINCT coalesce(scielo_journal_id, openalex_url('S', journal.number)), scielo_issns, NULL
    -- A correction moves an article, not its journal's ISSNs.
    FROM {{ links }} WHERE moved_to IS NULL
)
GROUP BY journal_id
