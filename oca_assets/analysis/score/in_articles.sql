-- The SciELO article that each key names. Of several with one DOI, that which has the work.
WITH names AS (
    {% if 'doi' in kinds %}
    SELECT article_id, 'doi' AS kind, substr(unnest([w.doi FOR w IN works]), 17) AS key, 0 AS rank FROM {{ links }}
    UNION ALL
    SELECT article_id, 'doi', unnest(dois), 1 FROM {{ links }}
    UNION ALL
    {% endif %}
    {% if 'pid' in kinds %}
    SELECT article_id, 'pid' AS kind, upper(unnest(scielo_pid_v2)) AS key, 0 AS rank FROM {{ links }}
    UNION ALL
    {% endif %}
    SELECT article_id, 'work' AS kind, substr(unnest([w.work_id FOR w IN works]), 23) AS key, 0 AS rank
    FROM {{ links }} WHERE {{ 'work' in kinds }}
),
named AS MATERIALIZED (FROM names SEMI JOIN {{ keys }} USING (kind, key))
SELECT kind, key, work_id, coalesce(publication_year, scielo_year) AS publication_year,
    coalesce(combined.title, title) AS title,
    CASE
        WHEN reason IS NULL THEN NULL
        WHEN reason IN ('no_doi', 'not_in_openalex', 'doi_taken', 'no_journal') THEN reason
        WHEN counts_unless_retracted = 1 THEN 'retracted'
        ELSE concat('type: ', coalesce(non_research_type, combined.type, 'unknown'))
    END AS reason
FROM {{ links }} JOIN named USING (article_id)
QUALIFY row_number() OVER (PARTITION BY kind, key ORDER BY rank, reason IS NOT NULL, article_id) = 1
