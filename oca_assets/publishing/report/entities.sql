-- The entities that get a page: of each kind, those with the most outputs.
WITH largest AS (
    SELECT entity_type, entity_id, coalesce(arg_max(entity_name, publication_year), entity_id) AS name,
        max(ror) AS ror
    FROM {{ metrics }} WHERE entity_type IN {{ folders | list }}
    GROUP BY entity_type, entity_id
    QUALIFY row_number() OVER (PARTITION BY entity_type ORDER BY sum(outputs_count) DESC, entity_id) <= {{ most }}
)
SELECT largest.*, country_code AS country,
    map({{ folders | list }}, {{ folders.values() | list }})[entity_type] || '/' || page_name(entity_id) AS path
FROM largest LEFT JOIN {{ organisations }} USING (entity_type, entity_id)
