-- One record for each key: the latest, and of equals the same one whatever the order of the files.
WITH usable AS NOT MATERIALIZED (
    SELECT * EXCLUDE (file_id, position, rejection) FROM {{ records }} WHERE rejection IS NULL
),
repeated AS MATERIALIZED (SELECT record_key FROM usable GROUP BY record_key HAVING count(*) > 1)
FROM usable ANTI JOIN repeated USING (record_key)
UNION ALL
FROM usable SEMI JOIN repeated USING (record_key)
QUALIFY row_number() OVER (
    PARTITION BY record_key ORDER BY is_deleted DESC, updated DESC NULLS LAST, hash(usable)
) = 1
