-- Some works, and why the other results do not count each of them for the same subject.
WITH counted AS (
    SELECT work_id AS lead_id, publication_year AS year, journal_id, journal_title,
        {{ (level ~ '_id') | name }} AS category, unnest(coalesce(all_work_ids, [work_id])) AS work_id
    FROM {{ merged }}
)
SELECT
    work_id,
    any_value(works.publication_year) AS publication_year,
    any_value(normalised_score(citations, mean)) AS score,
    any_value(citations)::BIGINT AS citations,
    min(CASE
        WHEN lead_id <> work_id THEN 'a version of ' || parse_filename(lead_id)
        WHEN year NOT IN {{ years }} THEN 'dated ' || year
        WHEN lead_id IS NULL THEN CASE uncounted.reason
            WHEN 'type' THEN concat('of the type ', uncounted.type)
            WHEN 'expansion_pack' THEN 'in the expansion pack'
            ELSE coalesce(uncounted.reason, 'not among the counted works')
        END
        WHEN counted.journal_id IS NULL THEN 'without a journal'
        WHEN category IS NULL THEN 'without a ' || {{ level }}
        WHEN {{ is_journal }} THEN concat('in ', journal_title, ' (', parse_filename(counted.journal_id), ')')
        ELSE 'not credited to it'
    END) AS why
FROM {{ works }} AS works
LEFT JOIN counted USING (work_id)
LEFT JOIN {{ uncounted }} AS uncounted ON work_number = openalex_number('W', work_id)
GROUP BY work_id
