-- The live work that each key names: by its id or that of one merged into it, by its own DOI, or else
-- by that of one of its locations.
WITH numbers AS (
    SELECT key, coalesce(survivor, key::BIGINT) AS work_number
    FROM (FROM {{ keys }} WHERE kind = 'work') LEFT JOIN {{ survivors }} AS merges ON merges.work_number = key::BIGINT
),
names AS MATERIALIZED (
    SELECT 'work' AS kind, key, work_number, 0 AS rank FROM numbers
    {% if 'doi' in kinds %}
    UNION ALL
    SELECT 'doi', key, work_number, rank
    FROM (
        SELECT doi AS key, work_number, 0 AS rank FROM {{ scan }}
        UNION ALL
        SELECT unnest(location_dois), work_number, 1 FROM {{ scan }}
    )
    WHERE key IN (SELECT key FROM {{ keys }} WHERE kind = 'doi')
    {% endif %}
)
SELECT kind, key, openalex_url('W', work_number) AS work_id, publication_year, title,
    coalesce(if(reason = 'type', concat('type: ', coalesce(type, 'unknown')), reason), if(len(journals) > 0, NULL, 'no_journal'))
        AS reason
FROM (SELECT *, {% include "sources/openalex/uncounted_reason.sql" %} AS reason FROM {{ scan }} JOIN names USING (work_number))
QUALIFY row_number() OVER (PARTITION BY kind, key ORDER BY rank, reason IS NOT NULL, citations_total DESC, work_number) = 1
