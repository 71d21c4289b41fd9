-- The entities that get a page: of each kind, those with the most outputs.
WITH largest AS (
    SELECT entity_type, entity_id, nullif(arg_max(entity_name, publication_year), entity_id) AS name,
        max(ror) AS ror, sum(outputs_count)::BIGINT AS total
    FROM {{ metrics }} WHERE entity_type IN {{ folders | list }}
    GROUP BY entity_type, entity_id
    QUALIFY row_number() OVER (PARTITION BY entity_type ORDER BY total DESC, entity_id) <= {{ most }}
),
other_names AS (
    SELECT id AS entity_id, as_set(display_name_acronyms) || as_set(display_name_alternatives) AS aliases
    FROM {{ institutions }}
    UNION ALL SELECT id, alternate_titles FROM {{ funders }}
    UNION ALL SELECT id, alternate_titles FROM {{ publishers }}
)
SELECT largest.*, country_code AS country, child, as_set(other_names.aliases) AS aliases,
    map({{ folders | list }}, {{ folders.values() | list }})[entity_type] || '/' || page_name(entity_id) AS path
FROM largest
LEFT JOIN {{ organisations }} USING (entity_type, entity_id)
LEFT JOIN other_names USING (entity_id)
