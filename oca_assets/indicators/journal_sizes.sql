-- A journal's works in one year ("The reference set" in docs/method.md): those of its rows, and the
-- countable ones that linking left out or moved. So a subset that has them all has as many as the
-- release, even if only one of the two runs had SciELO's records.
WITH in_rows AS (
    SELECT publication_year, journal_id, unnest(all_work_ids) AS work_id FROM {{ merged }}
),
counted AS (
    SELECT publication_year, journal_id, count(*) AS works_count
    FROM (FROM in_rows UNION SELECT publication_year, journal_id, work_id FROM {{ works }})
    WHERE journal_id IS NOT NULL
    GROUP BY ALL
)
FROM counted LEFT JOIN (
    SELECT publication_year, journal_id, latest(journal_title, updated_at) AS journal_title,
        any_value(journal_other_ids) AS other_ids
    FROM {{ merged }} GROUP BY ALL
) USING (publication_year, journal_id)
