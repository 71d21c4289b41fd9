-- The journals that have another id now: each is gone under the old one, and is the only one to
-- have become a journal that is new.
WITH gone AS (FROM {{ old }} ANTI JOIN {{ new }} USING (journal_id)),
came AS (FROM {{ new }} ANTI JOIN {{ old }} USING (journal_id)),
pairs AS (
    SELECT gone.journal_id AS old_id, came.journal_id AS new_id
    FROM gone JOIN came USING (journal_issn)
    UNION
    SELECT source_id, identities.journal_id
    FROM {{ identities }} AS identities
    WHERE source_id IN (SELECT journal_id FROM gone) AND identities.journal_id IN (SELECT journal_id FROM came)
)
FROM pairs
QUALIFY count(*) OVER (PARTITION BY old_id) = 1 AND count(*) OVER (PARTITION BY new_id) = 1
