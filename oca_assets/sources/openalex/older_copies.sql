-- Every copy of a repeated id but the newest. Rejected copies take part: where the newest copy is
-- unusable, an old one must not stand in for it.
SELECT file_id, position, 'older copy' AS reason
FROM (
    SELECT {{ key | name }}, updated_at, citations_total, file_id, position,
        rejection IS NULL AS is_usable,
        -- Settles a tie within one file the same way whatever the order of its lines.
        hash({% for name in content %}{{ name | name }}, {% endfor %} 0) AS content,
        [{% for name in optional_content %}hash({{ name | name }}), {% endfor %}] AS optional_content
    FROM {{ copies }} SEMI JOIN {{ repeated }} USING ({{ key | name }})
)
JOIN {{ files }} USING (file_id)
QUALIFY is_usable AND row_number() OVER (
    PARTITION BY {{ key | name }}
    ORDER BY updated_at DESC NULLS LAST, is_usable DESC, citations_total DESC, file_order DESC,
        content, optional_content, position
) > 1
