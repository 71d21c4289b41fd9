-- An `accept` entry names a suggestion by its id, or else by all the cells that it has.
WITH entries AS (FROM {{ entries }} WHERE action = 'accept'),

suggested AS MATERIALIZED (FROM {{ suggested }})

SELECT "row", review_id FROM entries JOIN suggested USING (review_id)
UNION ALL
SELECT "row", suggested.review_id
FROM entries JOIN suggested ON split_part(entries.pid, ':', 1) = split_part(suggested.pid, ':', 1)
WHERE entries.review_id = ''
    AND entries.pid IN (suggested.pid, split_part(suggested.pid, ':', 1))
    AND entries.other_pid IN ('', suggested.other_pid, split_part(suggested.other_pid, ':', 1))
    AND number IN (0, openalex_number('W', work_id))
    AND other_number IN (0, openalex_number('S', journal_id))
    AND entries.kind IN ('', suggested.kind)
