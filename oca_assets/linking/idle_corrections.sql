-- The corrections that the links do not bear out, and why.
SELECT "row", action, pid, CASE
    WHEN action = 'same_journal' THEN CASE
        WHEN named_journal_id IS NULL THEN 'S' || number || ' is not a journal in the snapshot'
        WHEN other_journal_id IS NULL THEN 'S' || other_number || ' is not a journal in the snapshot'
    END
    WHEN len(article_ids) = 0 THEN pid || ' is not in the dump'
    WHEN action IN ('join', 'separate') THEN CASE
        WHEN len(other_article_ids) = 0 THEN other_pid || ' is not in the dump'
        WHEN action = 'join' AND len(as_set(article_ids || other_article_ids)) > 1
            THEN 'a separate entry keeps them apart'
        WHEN action = 'separate' AND len(as_set(article_ids || other_article_ids)) = 1
            THEN 'both name the same record'
    END
    WHEN len(article_ids) > 1 THEN pid || ' names several articles; write PID:collection'
    WHEN action = 'link'
        AND NOT list_contains([w.work_id FOR w IN works], openalex_url('W', number))
        THEN 'W' || number || ' is not a live work, or another entry decides it'
    WHEN action = 'unlink'
        AND NOT list_contains([w.work_id FOR w IN lost_works], openalex_url('W', number))
        THEN 'the article has no claim on W' || number
    WHEN action = 'set_journal' AND (scielo_journal_id = named_journal_id) IS NOT true
        THEN 'S' || number || ' is not a journal in the snapshot, or another entry sets another'
    WHEN action = 'set_journal' AND reason IS NOT NULL THEN 'the article is unmatched: ' || reason
END AS problem
FROM {{ entries }} LEFT JOIN {{ links }} USING (article_id)
LEFT JOIN (SELECT source_number AS number, journal_id AS named_journal_id FROM {{ identities }})
    USING (number)
LEFT JOIN (SELECT source_number AS other_number, journal_id AS other_journal_id FROM {{ identities }})
    USING (other_number)
WHERE problem IS NOT NULL
ORDER BY "row"
