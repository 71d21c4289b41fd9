-- For each cited journal, those that cite it, itself included, with their `rank` from 1.
WITH pairs AS (
    SELECT cited_journal_id AS journal_id, citing_journal_id,
        sum(links_count)::BIGINT AS links_count,
        -- Those that count in `impact_2y`.
        sum(if(citing_year - cited_year IN (1, 2), links_to_citable_count, 0))::BIGINT AS links_2y
    FROM {{ flows }} GROUP BY ALL
)
SELECT pairs.*, journal.title AS citing_journal_title,
    count(*) OVER cited AS citing_journals_count,
    (sum(links_count) OVER cited)::BIGINT AS links_from_journals,
    row_number() OVER (cited ORDER BY links_count DESC, citing_journal_id) AS rank
FROM pairs LEFT JOIN {{ identities }} ON source_id = citing_journal_id
WINDOW cited AS (PARTITION BY pairs.journal_id)
{% if most %} QUALIFY rank <= {{ most }} {% endif %}
