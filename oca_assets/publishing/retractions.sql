-- The retracted articles that are left out, and would otherwise count for a journal and a year. The
-- versions of a SciELO article are one, which stands where linking puts it.
SELECT openalex_url('S', journal_number) AS journal_id, publication_year, count(*) AS retracted_count
FROM (
    SELECT combined.journal.number AS journal_number, combined.publication_year
    FROM {{ links }} WHERE is_retracted = 1 AND counts_unless_retracted = 1
    UNION ALL
    SELECT journal_number, publication_year
    FROM (FROM {{ works }} WHERE reason = 'retracted')
    ANTI JOIN (SELECT unnest([w.work_id FOR w IN works]) AS work_id FROM {{ links }} WHERE is_retracted = 1)
        ON work_id = openalex_url('W', work_number)
)
WHERE publication_year IN {{ years }}
GROUP BY ALL
