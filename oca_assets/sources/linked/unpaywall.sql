SELECT
    position,
    normal_doi(record.doi) AS doi,
    doi AS record_key,
    record.updated,
    false AS is_deleted,
    {
        oa_status: lower(record.oa_status),
        is_oa: record.is_oa,
        best_is_publisher: coalesce(record.best_oa_location.host_type = 'publisher', false),
        best_has_licence: coalesce(record.best_oa_location.license <> '', false),
        has_repository_copy: coalesce(list_contains(
            [l.host_type FOR l IN list_append(record.oa_locations, record.best_oa_location)], 'repository'
        ), false)
    } AS access,
    record.journal_is_oa,
    CASE
        WHEN record IS NULL THEN 'not valid JSON in UTF-8'
        WHEN doi IS NULL THEN 'doi is not a DOI'
        WHEN record.is_oa IS NULL THEN 'is_oa is not true or false'
    END AS rejection
FROM {{ records }}
