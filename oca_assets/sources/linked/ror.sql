SELECT
    position,
    ror_url(record.id) AS ror,
    ror AS record_key,
    record.admin.last_modified.date AS updated,
    false AS is_deleted,
    [n.value FOR n IN record.names IF list_contains(n.types, 'ror_display')][1] AS name,
    upper(record.locations[1].geonames_details.country_code) AS country_code,
    as_set([ror_url(r.id) FOR r IN record.relationships IF lower(r.type) = 'parent']) AS parents,
    -- An inactive record names successors too, but what it published while it existed stays its own.
    as_set([
        ror_url(r.id) FOR r IN record.relationships
        IF lower(r.type) = 'successor' AND lower(record.status) = 'withdrawn'
    ]) AS successors,
    as_set(flatten([
        [doi_url('10.13039/' || id) FOR id IN ids."all"]
        FOR ids IN record.external_ids IF lower(ids.type) = 'fundref'
    ])) AS funder_dois,
    as_set(flatten([ids."all" FOR ids IN record.external_ids IF lower(ids.type) = 'grid'])) AS grid_ids,
    CASE
        WHEN record IS NULL THEN 'not valid JSON in UTF-8'
        WHEN ror IS NULL THEN 'id is not a ROR id'
        WHEN name IS NULL THEN 'it has no display name; use the dump in schema v2'
    END AS rejection
FROM {{ records }}
