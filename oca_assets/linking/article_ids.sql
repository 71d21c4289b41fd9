-- scielo:<lowest PID>, with the collection where two would collide, and a number if they still do.
WITH named AS (
    SELECT
        article_number,
        concat_ws(':', 'scielo', records[1].pid,
            if(count(*) OVER (PARTITION BY records[1].pid) > 1, records[1].collection, NULL)) AS name
    FROM {{ articles }}
),
ids AS (
    SELECT
        article_number,
        concat_ws(':', name, nullif(row_number() OVER (PARTITION BY name ORDER BY article_number), 1))
            AS article_id
    FROM named
)
SELECT * EXCLUDE (article_number) FROM ids JOIN {{ articles }} USING (article_number)
