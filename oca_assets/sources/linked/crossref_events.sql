SELECT
    position,
    normal_doi(record.obj_id) AS doi,
    record.source_id AS mention_source,
    record.id AS record_key,
    record.updated_date AS updated,
    coalesce(record.updated = 'deleted' OR record.action = 'delete', false) AS is_deleted,
    CASE
        WHEN record IS NULL THEN 'not valid JSON in UTF-8'
        WHEN record.id IS NULL OR record.source_id IS NULL THEN 'id or source_id is missing'
        WHEN doi IS NULL THEN 'obj_id is not a DOI'
    END AS rejection
FROM {{ records }}
